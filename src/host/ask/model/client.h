/* client.h: HTTP requests over libcurl, which is loaded on first use. It follows no redirect, so
 * a key goes only to the address that it was given for. A client belongs to one thread. */
#pragma once
#include "base/error.h"
#include "os/task.h"

typedef struct SmewClient SmewClient;

/* Takes more of a 2xx response. FALSE, with `error`, ends the exchange. */
typedef gboolean (*SmewBodyFunc)(const char *bytes, size_t length, gpointer data, GError **error);

/* All borrowed. */
typedef struct {
    const char *url;
    gboolean is_local;          /* never through a proxy */
    const char *const *headers; /* "Name: value"; ends with NULL */
    const char *body;           /* NULL for a GET */
    gint64 timeout_s;           /* the longest silence */
    SmewTask *task;
    SmewBodyFunc on_body; /* NULL keeps the body in the response */
    gpointer data;
} SmewClientRequest;

typedef struct {
    long status;         /* 0 when none came */
    GHashTable *headers; /* by lower-case name */
    GString *body;       /* the start of what `on_body` did not take */
    gboolean is_final;   /* a time-out, a bad certificate or a cancellation: not worth a retry */
} SmewClientResponse;

void smew_client_response_clear(SmewClientResponse *response);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewClientResponse, smew_client_response_clear)

/* Keeps its connection between requests. Fails with SMEW_ERROR_SERVICE_MISSING. */
SmewClient *smew_client_new(GError **error);
void smew_client_free(SmewClient *client);

/* Fills a zeroed `response`, also on failure. Any status is a success. Fails with the error of
 * `on_body`, SMEW_ERROR_CANCELLED or SMEW_ERROR_MODEL. */
gboolean smew_client_send(SmewClient *client, const SmewClientRequest *request,
                          SmewClientResponse *response, GError **error);

/* The wait that the response asks for, in milliseconds; negative if it names none. */
gint64 smew_client_retry_after(const SmewClientResponse *response);
