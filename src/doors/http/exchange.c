/* exchange.c: the request's side of an exchange, and its call. */
#include "doors/http/exchange.h"

#include "base/error.h"
#include "os/files.h"
#include <sys/eventfd.h>
#include <sys/socket.h>

enum { MAX_CALLS = 32, DEFAULT_MAX_BODY = 1 << 20, MAX_DEPTH = 128 };

static int calls_under_way;

static void pass_progress(const char *activity, double fraction, gpointer data)
{
    SmewExchange *exchange = data;
    if (exchange->report != NULL)
        exchange->report(activity, fraction, exchange->report_data);
}

SmewExchange *smew_exchange_new(SmewApp *app, const char *method, const char *path)
{
    SmewExchange *exchange = g_new(SmewExchange, 1);
    *exchange = (SmewExchange){.method = g_strdup(method),
                               .path = g_strdup(path),
                               .request_headers =
                                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                               .body = g_string_new(NULL),
                               .headers = g_ptr_array_new_with_free_func(g_free),
                               .answered = eventfd(0, EFD_CLOEXEC),
                               .pieces = {-1, -1},
                               .app = app,
                               .call = smew_app_begin(app, smew_task_new(pass_progress, exchange))};
    if (exchange->answered < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, exchange->pieces) != 0)
        g_clear_pointer(&exchange, smew_exchange_free);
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
    g_free(exchange->method);
    g_free(exchange->path);
    g_hash_table_unref(exchange->request_headers);
    g_ptr_array_unref(exchange->headers);
    g_bytes_unref(exchange->whole);
    smew_fd_close(exchange->answered);
    smew_fd_close(exchange->pieces[0]);
    smew_fd_close(exchange->pieces[1]);
    g_free(exchange);
}

gboolean smew_exchange_allows(SmewExchange *exchange, guint64 bytes)
{
    size_t limit = exchange->route->max_body ? exchange->route->max_body : DEFAULT_MAX_BODY;
    return bytes <= limit ||
           smew_exchange_refuse(exchange, 413, "input/invalid",
                                "The body is larger than this route's %zu bytes.", limit);
}

void smew_exchange_take(SmewExchange *exchange, const char *bytes, size_t length)
{
    if (exchange->status == 0 && smew_exchange_allows(exchange, exchange->body->len + length))
        g_string_append_len(exchange->body, bytes, (gssize)length);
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
    return exchange->path;
}

const char *smew_http_rest(const SmewExchange *exchange)
{
    return smew_http_path(exchange) + strcspn(exchange->route->path, "*");
}

const char *smew_http_header(const SmewExchange *exchange, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(exchange->request_headers, lower);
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

SmewApp *smew_http_app(const SmewExchange *exchange)
{
    return exchange->app;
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
