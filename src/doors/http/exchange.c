/* exchange.c: the request's side of an exchange, and its call. */
#include "doors/http/exchange.h"

#include "base/error.h"

enum { MAX_CALLS = 32, DEFAULT_MAX_BODY = 1 << 20, MAX_DEPTH = 128 };

static int calls_under_way;

static void pass_progress(const char *activity, double fraction, gpointer data)
{
    SmewExchange *exchange = data;
    if (exchange->report != NULL)
        exchange->report(activity, fraction, exchange->report_data);
}

SmewExchange *smew_exchange_new(struct mg_connection *connection, SmewApp *app, const char *token)
{
    SmewExchange *exchange = g_new(SmewExchange, 1);
    *exchange = (SmewExchange){.connection = connection,
                               .info = mg_get_request_info(connection),
                               .token = token,
                               .body = g_string_new(NULL),
                               .headers = g_string_new(NULL),
                               .call = smew_app_begin(app, smew_task_new(pass_progress, exchange))};
    return exchange;
}

void smew_exchange_free(SmewExchange *exchange)
{
    SmewTask *task = exchange->call->access.task;
    smew_call_end(exchange->call);
    smew_task_free(task);
    if (exchange->is_admitted)
        g_atomic_int_add(&calls_under_way, -1);
    g_string_free(exchange->body, TRUE);
    g_string_free(exchange->headers, TRUE);
    g_free(exchange);
}

gboolean smew_exchange_read_body(SmewExchange *exchange)
{
    size_t limit = exchange->route->max_body ? exchange->route->max_body : DEFAULT_MAX_BODY;
    long long declared = exchange->info->content_length;
    gboolean fits = declared <= (long long)limit;
    if (fits && smew_http_header(exchange, "Expect") != NULL)
        mg_printf(exchange->connection, "HTTP/1.1 100 Continue\r\n\r\n");

    char block[1 << 14];
    int length = 0;
    while (fits && (length = mg_read(exchange->connection, block, sizeof block)) > 0)
        fits = g_string_append_len(exchange->body, block, length)->len <= limit;
    if (!fits)
        return smew_exchange_refuse(exchange, 413, "input/invalid",
                                    "The body is larger than this route's %zu bytes.", limit);
    return (length == 0 && (long long)exchange->body->len >= declared) ||
           smew_exchange_refuse(exchange, 400, "input/invalid", "The body stops short.");
}

gboolean smew_http_admit(SmewExchange *exchange)
{
    exchange->is_admitted = g_atomic_int_add(&calls_under_way, 1) < MAX_CALLS;
    if (exchange->is_admitted)
        return TRUE;
    g_atomic_int_add(&calls_under_way, -1);
    smew_http_add_header(exchange, "Retry-After", "1");
    return smew_exchange_refuse(exchange, 429, "http/busy",
                                "%d calls are under way. Try again in a moment.", MAX_CALLS);
}

const char *smew_http_path(const SmewExchange *exchange)
{
    return exchange->info->local_uri;
}

const char *smew_http_rest(const SmewExchange *exchange)
{
    return smew_http_path(exchange) + strcspn(exchange->route->path, "*");
}

const char *smew_http_header(const SmewExchange *exchange, const char *name)
{
    return mg_get_header(exchange->connection, name);
}

const GString *smew_http_body(const SmewExchange *exchange)
{
    return exchange->body;
}

json_object *smew_http_json(const SmewExchange *exchange, GError **error)
{
    const GString *body = exchange->body;
    if (!g_utf8_validate_len(body->str, body->len, NULL))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The body is not UTF-8 text.");
    g_autoptr(json_object) json = smew_json_parse(body->str, body->len, MAX_DEPTH, error);
    if (json_object_is_type(json, json_type_array))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The body must be a JSON object.");
    return g_steal_pointer(&json);
}

SmewCall *smew_http_call(SmewExchange *exchange)
{
    return exchange->call;
}

void smew_http_outlive_client(SmewExchange *exchange)
{
    g_atomic_int_set(&exchange->outlives_client, TRUE);
}

void smew_http_on_progress(SmewExchange *exchange, SmewProgressFunc report, gpointer data)
{
    exchange->report = report;
    exchange->report_data = data;
}
