/* http.c: MCP's Streamable HTTP transport. Each POST holds one message, and is answered with JSON,
 * or with an event stream once there is progress to report. */
#include "doors/http/route.h"
#include "doors/mcp/flights.h"
#include "doors/mcp/methods.h"

#define SESSION_HEADER "Mcp-Session-Id"
#define EVENT_STREAM "text/event-stream"

static SmewMcpFlights flights;

typedef struct {
    SmewExchange *exchange;
    SmewMcpRequest *request;
} Reporter;

static gboolean is_legacy_version(const char *header)
{
    return header == NULL || g_strv_contains(smew_mcp_legacy_versions, header);
}

static gboolean check_header(SmewExchange *exchange, const char *name, const char *expected,
                             GError **error)
{
    static const char opening[] = "=?base64?", closing[] = "?=";
    g_autofree char *value = g_strdup(smew_http_header(exchange, name));
    size_t length = value ? strlen(g_strstrip(value)) : 0;
    const char *text = value;
    if (length > strlen(opening) + strlen(closing) + 1 && g_str_has_prefix(value, opening) &&
        g_str_has_suffix(value, closing)) {
        value[length - strlen(closing)] = '\0';
        text = (char *)g_base64_decode_inplace(value + strlen(opening), &length);
    }
    return (text && expected && length == strlen(expected) && !memcmp(text, expected, length)) ||
           smew_mcp_fail(error, SMEW_MCP_HEADER_MISMATCH,
                         "The %s header is missing, or differs from the body.", name);
}

static const SmewMcpMethod *find_method(SmewExchange *exchange, const SmewMcpRequest *request,
                                        GError **error)
{
    const char *version = smew_http_header(exchange, "MCP-Protocol-Version");
    if (request->version == NULL && g_strcmp0(version, SMEW_MCP_VERSION) != 0) {
        if (is_legacy_version(version) || g_str_equal(request->method, "initialize"))
            return smew_mcp_method_find(request, error);
        return smew_mcp_fail_null(error, SMEW_MCP_INVALID_REQUEST,
                                  "Unsupported MCP-Protocol-Version: %s", version);
    }
    if (!smew_mcp_request_check_meta(request, error) ||
        !check_header(exchange, "MCP-Protocol-Version", request->version, error))
        return NULL;
    /* An unknown version may have other headers, so it is refused for its version. */
    if (g_strcmp0(request->version, SMEW_MCP_VERSION) == 0 &&
        !check_header(exchange, "Mcp-Method", request->method, error))
        return NULL;
    const SmewMcpMethod *method = smew_mcp_method_find(request, error);
    const char *subject =
        method && method->subject ? smew_json_text(request->params, method->subject) : NULL;
    return subject == NULL || check_header(exchange, "Mcp-Name", subject, error) ? method : NULL;
}

static void refuse(SmewExchange *exchange, const SmewMcpRequest *request, const GError *error)
{
    g_autoptr(json_object) refusal = smew_mcp_refusal(request, error);
    /* To a legacy client, 404 says that its session has ended. */
    int unknown_method = request->version != NULL ? 404 : 200;
    smew_http_send_json(exchange, error->code == SMEW_MCP_UNKNOWN_METHOD ? unknown_method : 400,
                        refusal);
}

static void send_progress(const char *activity, double fraction, gpointer data)
{
    Reporter *reporter = data;
    g_autoptr(json_object) report = smew_mcp_progress(reporter->request, activity, fraction);
    if (report != NULL)
        smew_http_send_event(reporter->exchange, "message", report);
}

/* A legacy client that hangs up has not cancelled. It cannot come back for the answer either, so
 * only a call that changes something has reason to go on. */
static gboolean outlives_client(const SmewCall *call, const SmewMcpRequest *request)
{
    const char *name = smew_json_text(request->params, "name");
    const SmewTool *tool = name ? smew_registry_tool(call->registry, name, NULL) : NULL;
    return request->version == NULL && tool != NULL && tool->effect != SMEW_EFFECT_READS;
}

static void answer(SmewExchange *exchange, const SmewMcpMethod *method, SmewMcpRequest *request)
{
    SmewCall *call = smew_http_call(exchange);
    const char *accepted = smew_http_header(exchange, "Accept");
    Reporter reporter = {exchange, request};
    if (accepted != NULL && strstr(accepted, EVENT_STREAM) != NULL)
        smew_http_on_progress(exchange, send_progress, &reporter);
    if (outlives_client(call, request))
        smew_http_outlive_client(exchange);
    if (g_str_equal(method->name, "initialize")) {
        /* Nothing is stored under it. It only tells whose call a cancellation means. */
        g_autofree char *session = g_uuid_string_random();
        smew_http_add_header(exchange, SESSION_HEADER, session);
    }

    const char *client =
        request->version != NULL ? "\nmodern" : smew_http_header(exchange, SESSION_HEADER);
    SmewMcpFlight *flight = smew_mcp_flight_begin(&flights, client, request, call->access.task);
    g_autoptr(json_object) response = smew_mcp_answer(method, request, call);
    smew_http_on_progress(exchange, NULL, NULL);
    if (!smew_mcp_flight_end(&flights, flight))
        smew_http_send_piece(exchange, EVENT_STREAM, "", 0);
    else if (smew_http_has_answered(exchange))
        smew_http_send_event(exchange, "message", response);
    else
        smew_http_send_json(exchange, 200, response);
}

static void handle(SmewExchange *exchange)
{
    const GString *body = smew_http_body(exchange);
    g_auto(SmewMcpRequest) request = {0};
    g_autoptr(GError) error = NULL;
    if (smew_mcp_request_parse(&request, body->str, body->len, &error) && request.id == NULL) {
        smew_mcp_flights_notify(&flights, smew_http_header(exchange, SESSION_HEADER), &request);
        smew_http_send(exchange, 202, NULL, "", 0);
        return;
    }
    const SmewMcpMethod *method = error ? NULL : find_method(exchange, &request, &error);
    if (method == NULL)
        refuse(exchange, &request, error);
    else if (!method->is_slow || smew_http_admit(exchange))
        answer(exchange, method, &request);
}

const SmewRoute smew_mcp_routes[] = {
    {.method = "POST",
     .path = "/mcp",
     .handle = handle,
     .cross_origin = TRUE,
     .admits_itself = TRUE,
     .max_body = SMEW_MCP_MAX_MESSAGE_BYTES},
    {0},
};
