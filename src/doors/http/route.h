/* route.h: what `smew serve` answers. A part lists its routes in one array that ends with {0}, and
 * doors/cli/commands/serve.c lists the parts. A handler runs on the request's own thread, and may
 * block.
 *
 * Before it runs, the server has checked Host, Origin, the token and the limits, has answered any
 * CORS preflight, and has read the body. Clients send `Authorization: Bearer TOKEN`. The link that
 * `serve` prints is /#token=TOKEN, which a page reads from location.hash. There is no cookie. */
#pragma once
#include "host/app/app.h"

/* One request and its reply. */
typedef struct SmewExchange SmewExchange;

typedef struct {
    const char *method; /* "GET" answers HEAD too */
    const char *path;   /* exact; or, ending in '*', a prefix */
    void (*handle)(SmewExchange *exchange);
    gboolean is_public;    /* needs no token, so it must give only what is built into the program */
    gboolean cross_origin; /* allowed_origins may call it; otherwise only the server's own pages */
    size_t max_body;       /* in bytes; 0 for 1 MiB */
    gboolean admits_itself; /* it counts as a call only after its own smew_http_admit() */
} SmewRoute;

/* The request. All borrowed until the handler returns; NULL when absent. */
const char *smew_http_path(const SmewExchange *exchange); /* decoded */
const char *smew_http_rest(const SmewExchange *exchange); /* what the '*' matched */
const char *smew_http_header(const SmewExchange *exchange, const char *name);
const GString *smew_http_body(const SmewExchange *exchange);

/* The body as a JSON object, owned by the caller. Fails with SMEW_ERROR_INPUT. */
json_object *smew_http_json(const SmewExchange *exchange, GError **error);

/* This request's call, borrowed. Its task is cancelled as soon as the client goes away or the
 * server stops. */
SmewCall *smew_http_call(SmewExchange *exchange);

/* The server's app, borrowed. */
SmewApp *smew_http_app(const SmewExchange *exchange);

/* From now on, only the server's stop cancels the call. */
void smew_http_outlive_client(SmewExchange *exchange);

/* Passes the call's progress to `report`, which may be NULL. */
void smew_http_on_progress(SmewExchange *exchange, SmewProgressFunc report, gpointer data);

/* Counts the request among the calls under way. FALSE, having answered 429, when they are many. */
gboolean smew_http_admit(SmewExchange *exchange);

/* Adds a header to the reply to come, such as Content-Security-Policy. Every reply has
 * X-Content-Type-Options and Referrer-Policy, and `Cache-Control: no-store` unless one is added. */
void smew_http_add_header(SmewExchange *exchange, const char *name, const char *value);

/* Answer once, with one of these. Each borrows its arguments. */
void smew_http_send(SmewExchange *exchange, int status, const char *content_type, const void *body,
                    size_t length);
void smew_http_send_json(SmewExchange *exchange, int status, json_object *body);
/* {error: {code, message}}, under the status that fits the code. */
void smew_http_send_error(SmewExchange *exchange, const GError *error);

/* Or answer in pieces, until the handler returns. The first piece sends status 200 and the headers.
 * Each gives FALSE once the client has gone. `name` may be NULL, for an event with data alone. */
gboolean smew_http_send_event(SmewExchange *exchange, const char *name, json_object *data);
gboolean smew_http_send_piece(SmewExchange *exchange, const char *content_type, const void *bytes,
                              size_t length);

/* Whether any of the reply has been sent. */
gboolean smew_http_has_answered(const SmewExchange *exchange);
