/* reply.c: the reply's side of an exchange. */
#include "base/error.h"
#include "doors/http/exchange.h"
#include "os/files.h"
#include <sys/eventfd.h>
#include <sys/socket.h>

void smew_http_add_header(SmewExchange *exchange, const char *name, const char *value)
{
    if (exchange->status != 0)
        return;
    g_ptr_array_add(exchange->headers, g_strdup(name));
    g_ptr_array_add(exchange->headers, g_strdelimit(g_strdup(value), "\r\n", ' '));
}

static void put_head(SmewExchange *exchange, int status, const char *content_type)
{
    if (content_type != NULL)
        smew_http_add_header(exchange, "Content-Type", content_type);
    if (!g_ptr_array_find_with_equal_func(exchange->headers, "Cache-Control", g_str_equal, NULL))
        smew_http_add_header(exchange, "Cache-Control", "no-store");
    smew_http_add_header(exchange, "X-Content-Type-Options", "nosniff");
    smew_http_add_header(exchange, "Referrer-Policy", "no-referrer");
    /* An idle connection would hold a thread, and on loopback a new one is cheap. */
    smew_http_add_header(exchange, "Connection", "close");
    exchange->status = status;
    eventfd_write(exchange->answered, 1);
}

void smew_http_send(SmewExchange *exchange, int status, const char *content_type, const void *body,
                    size_t length)
{
    if (exchange->status != 0) {
        exchange->is_broken = TRUE;
        return;
    }
    exchange->whole = g_bytes_new(body, length);
    put_head(exchange, status, content_type);
}

void smew_http_send_json(SmewExchange *exchange, int status, json_object *body)
{
    const char *text = smew_json_print(body);
    smew_http_send(exchange, status, "application/json", text, strlen(text));
}

gboolean smew_exchange_refuse(SmewExchange *exchange, int status, const char *code,
                              const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(json_object) body = json_object_new_object();
    json_object *failure = smew_json_set(body, "error", json_object_new_object());
    smew_json_set_text(failure, "code", code);
    smew_json_set_text(failure, "message", message);
    smew_http_send_json(exchange, status, body);
    return FALSE;
}

static int status_of(const GError *error)
{
    switch (error->domain == SMEW_ERROR ? error->code : SMEW_ERROR_STATE) {
    case SMEW_ERROR_INPUT:
        return 400;
    case SMEW_ERROR_SOURCE_REFUSED:
    case SMEW_ERROR_WRITE_REFUSED:
        return 403;
    case SMEW_ERROR_SOURCE_UNKNOWN:
        return 404;
    case SMEW_ERROR_QUERY_CRASHED:
    case SMEW_ERROR_WRITE_FAILED:
    case SMEW_ERROR_DISK_FULL:
    case SMEW_ERROR_LOCKED:
    case SMEW_ERROR_STATE:
        return 500;
    case SMEW_ERROR_MODEL:
        return 502;
    case SMEW_ERROR_SERVICE_MISSING:
    case SMEW_ERROR_CANCELLED:
        return 503;
    default:
        return 422;
    }
}

void smew_http_send_error(SmewExchange *exchange, const GError *error)
{
    smew_exchange_refuse(exchange, status_of(error), smew_error_code(error), "%s", error->message);
}

gboolean smew_http_send_piece(SmewExchange *exchange, const char *content_type, const void *bytes,
                              size_t length)
{
    if (exchange->status == 0)
        put_head(exchange, 200, content_type);
    if (!exchange->is_broken && !smew_fd_write(exchange->pieces[1], bytes, length))
        exchange->is_broken = TRUE;
    return !exchange->is_broken;
}

gboolean smew_http_send_event(SmewExchange *exchange, const char *name, json_object *data)
{
    g_autoptr(GString) event = g_string_new(NULL);
    if (name != NULL)
        g_string_printf(event, "event: %s\n", name);
    g_string_append_printf(event, "data: %s\n\n", smew_json_print(data));
    return smew_http_send_piece(exchange, "text/event-stream", event->str, event->len);
}

gboolean smew_http_has_answered(const SmewExchange *exchange)
{
    return exchange->status != 0;
}

void smew_exchange_finish(SmewExchange *exchange)
{
    if (exchange->status == 0)
        smew_http_send(exchange, 204, NULL, "", 0);
    shutdown(exchange->pieces[1], SHUT_WR);
}
