/* client.h: what a remote engine gives: one file in engines/, and a row in jobs.c.
 * A worker holds one connection, so a client keeps its state in its own file. */
#pragma once
#include "remote-worker/outlet.h"

typedef struct {
    const char *engine, *title;
    /* What a query may call besides standard SQL: lower case, with a space around each. */
    const char *functions;
    /* `login` lasts as long as the worker. */
    gboolean (*log_in)(const SmewLogin *login, SmewServer *server, GError **error);
    /* These give the lists of protocol/remote.h, owned. */
    json_object *(*list)(GError **error);
    json_object *(*describe)(const SmewDescribeJob *job, GError **error);
    /* Writes the rows to `outlet`, and gives the columns. */
    json_object *(*fetch)(const SmewFetchJob *job, SmewOutlet *outlet, GError **error);
} SmewClient;

extern const SmewClient smew_client_postgresql, smew_client_trino;

/* For a server that does not answer a new connection. */
#define SMEW_CONNECT_SECONDS 5
