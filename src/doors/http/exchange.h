/* exchange.h: the inside of one request and its reply, for the files of this folder. */
#pragma once
#include "doors/http/route.h"

#include <civetweb.h>

struct SmewExchange {
    struct mg_connection *connection;
    const struct mg_request_info *info;
    const char *token; /* the server's */
    const SmewRoute *route;
    GString *body;
    SmewCall *call;
    SmewProgressFunc report;
    gpointer report_data;
    int outlives_client; /* atomic */
    gboolean is_admitted;

    GString *headers;
    gboolean has_answered, is_chunked, write_failed;
};

/* Begins its call. `token` is borrowed. */
SmewExchange *smew_exchange_new(struct mg_connection *connection, SmewApp *app, const char *token);
void smew_exchange_free(SmewExchange *exchange);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewExchange, smew_exchange_free)

/* Finds the route and checks Host, Origin and the token. FALSE when that has answered it. */
gboolean smew_exchange_guard(SmewExchange *exchange);

/* FALSE, having answered, when the body is too large or stops short. */
gboolean smew_exchange_read_body(SmewExchange *exchange);

/* Answers {error: {code, message}} under `status`, and returns FALSE. */
gboolean smew_exchange_refuse(SmewExchange *exchange, int status, const char *code,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Ends the reply, whatever the handler left of it. */
void smew_exchange_finish(SmewExchange *exchange);
