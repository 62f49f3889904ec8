/* exchange.h: the inside of one request and its reply, for the files of this folder. */
#pragma once
#include "doors/http/route.h"

struct SmewExchange {
    char *method, *path;
    GHashTable *request_headers; /* by their names in lower case */
    const SmewRoute *route;
    GString *body;
    SmewApp *app;
    SmewCall *call;
    SmewProgressFunc report;
    gpointer report_data;
    int outlives_client; /* atomic */
    gboolean is_admitted;

    /* The reply. Once `answered` is readable, only `pieces` and `is_broken` change. */
    int status;            /* 0 until then */
    GPtrArray *headers;    /* a name, its value, the next name… */
    GBytes *whole;         /* the body; NULL for one in pieces */
    int answered;          /* an eventfd */
    int pieces[2];         /* the server reads the first; the handler writes the second */
    _Atomic int is_broken; /* the pieces are not the whole reply */
};

/* Begins its call. NULL when the system has no descriptor to spare. */
SmewExchange *smew_exchange_new(SmewApp *app, const char *method, const char *path);
void smew_exchange_free(SmewExchange *exchange);

/* Finds its route among `parts`, and checks Host, Origin, the token and the declared size. FALSE
 * when that has answered it. */
gboolean smew_exchange_guard(SmewExchange *exchange, const SmewRoute *const *parts,
                             const char *token);

/* Adds to the body, or answers that it is too large. */
void smew_exchange_take(SmewExchange *exchange, const char *bytes, size_t length);

/* FALSE, having answered, when a body of this size is past the route's limit. */
gboolean smew_exchange_allows(SmewExchange *exchange, guint64 bytes);

/* Answers {error: {code, message}} under `status`, and returns FALSE. */
gboolean smew_exchange_refuse(SmewExchange *exchange, int status, const char *code,
                              const char *format, ...) G_GNUC_PRINTF(4, 5);

/* Ends the reply, whatever the handler left of it. */
void smew_exchange_finish(SmewExchange *exchange);
