/* reply.c: the reply's side of an exchange. */
#include "base/error.h"
#include "doors/http/exchange.h"

void smew_http_add_header(SmewExchange *exchange, const char *name, const char *value)
{
    g_autofree char *one_line = g_strdelimit(g_strdup(value), "\r\n", ' ');
    g_string_append_printf(exchange->headers, "\r\n%s: %s", name, one_line);
}

static gboolean put(SmewExchange *exchange, const void *bytes, size_t length)
{
    if (!exchange->write_failed && length > 0)
        exchange->write_failed = mg_write(exchange->connection, bytes, length) != (ssize_t)length;
    return !exchange->write_failed;
}

static gboolean put_body(SmewExchange *exchange, const void *bytes, size_t length)
{
    return g_str_equal(exchange->info->request_method, "HEAD") || put(exchange, bytes, length);
}

static void put_head(SmewExchange *exchange, int status, const char *content_type)
{
    if (content_type != NULL)
        smew_http_add_header(exchange, "Content-Type", content_type);
    if (strcasestr(exchange->headers->str, "\nCache-Control:") == NULL)
        smew_http_add_header(exchange, "Cache-Control", "no-store");
    smew_http_add_header(exchange, "X-Content-Type-Options", "nosniff");
    smew_http_add_header(exchange, "Referrer-Policy", "no-referrer");
    /* An idle connection would hold one of civetweb's threads, and on loopback a new one is cheap.
     */
    smew_http_add_header(exchange, "Connection", "close");
    g_autofree char *head =
        g_strdup_printf("HTTP/1.1 %d %s%s\r\n\r\n", status, mg_get_response_code_text(NULL, status),
                        exchange->headers->str);
    exchange->has_answered = TRUE;
    put(exchange, head, strlen(head));
}

void smew_http_send(SmewExchange *exchange, int status, const char *content_type, const void *body,
                    size_t length)
{
    if (exchange->has_answered) {
        /* Without its last chunk, the client knows that a reply in pieces is not whole. */
        exchange->write_failed = TRUE;
        return;
    }
    if (status != 204 && status != 304)
        g_string_append_printf(exchange->headers, "\r\nContent-Length: %zu", length);
    put_head(exchange, status, content_type);
    put_body(exchange, body, length);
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
    if (!exchange->has_answered) {
        exchange->is_chunked = !g_str_equal(exchange->info->http_version, "1.0");
        if (exchange->is_chunked)
            smew_http_add_header(exchange, "Transfer-Encoding", "chunked");
        put_head(exchange, 200, content_type);
    }
    /* An empty chunk would end the reply. */
    if (!exchange->is_chunked || length == 0)
        return put_body(exchange, bytes, length);
    g_autoptr(GString) chunk = g_string_sized_new(length + 32);
    g_string_printf(chunk, "%zx\r\n", length);
    g_string_append(g_string_append_len(chunk, bytes, length), "\r\n");
    return put_body(exchange, chunk->str, chunk->len);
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
    return exchange->has_answered;
}

void smew_exchange_finish(SmewExchange *exchange)
{
    static const char last_chunk[] = "0\r\n\r\n";
    if (!exchange->has_answered)
        smew_http_send(exchange, 204, NULL, "", 0);
    else if (exchange->is_chunked)
        put_body(exchange, last_chunk, strlen(last_chunk));
}
