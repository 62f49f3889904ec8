#include "doors/mcp/request.h"

#include "base/error.h"
#include "base/text.h"

enum { MAX_DEPTH = 128, MAX_FAULT_BYTES = 4000 };

const char *const smew_mcp_legacy_versions[] = {"2025-11-25", "2025-06-18", "2025-03-26",
                                                "2024-11-05", NULL};

G_DEFINE_QUARK(smew_mcp_error, smew_mcp_error)

gboolean smew_mcp_fail(GError **error, SmewMcpFault fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(SMEW_MCP_ERROR, fault, format, arguments));
    va_end(arguments);
    return FALSE;
}

void smew_mcp_request_clear(SmewMcpRequest *request)
{
    json_object_put(request->message);
}

static json_object *meta_of(const SmewMcpRequest *request)
{
    return smew_json_get(request->params, "_meta");
}

/* Of an id or a progress token. */
static gboolean is_handle(json_object *value)
{
    return json_object_is_type(value, json_type_string) ||
           json_object_is_type(value, json_type_int);
}

static gboolean has(json_object *object, const char *key)
{
    return json_object_object_get_ex(object, key, NULL);
}

static gboolean read_envelope(SmewMcpRequest *request, GError **error)
{
    json_object *message = request->message;
    if (json_object_is_type(message, json_type_array))
        return smew_mcp_fail(error, SMEW_MCP_INVALID_REQUEST,
                             "Batches are not taken. Send one message at a time.");
    if (!has(message, "method") && (has(message, "result") || has(message, "error"))) {
        request->method = "";
        return TRUE;
    }
    if (is_handle(smew_json_get(message, "id")))
        request->id = smew_json_get(message, "id");
    else if (has(message, "id"))
        return smew_mcp_fail(error, SMEW_MCP_INVALID_REQUEST, "An id is a string or an integer.");

    request->method = smew_json_text(message, "method");
    if (!smew_json_is(message, "jsonrpc", "2.0") || request->method == NULL)
        return smew_mcp_fail(error, SMEW_MCP_INVALID_REQUEST,
                             "A message needs \"jsonrpc\": \"2.0\" and a method.");
    request->params = smew_json_get(message, "params");
    request->version = smew_json_text(meta_of(request), SMEW_MCP_META("protocolVersion"));
    return request->params == NULL || request->id == NULL ||
           json_object_is_type(request->params, json_type_object) ||
           smew_mcp_fail(error, SMEW_MCP_INVALID_PARAMS, "params must be an object.");
}

gboolean smew_mcp_request_parse(SmewMcpRequest *request, const char *text, size_t length,
                                GError **error)
{
    /* json-c lets overlong forms and surrogates through, and an id is sent back as it came. */
    if (!g_utf8_validate_len(text, length, NULL))
        return smew_mcp_fail(error, SMEW_MCP_PARSE_ERROR, "The message is not UTF-8 text.");
    g_autoptr(GError) why = NULL;
    request->message = smew_json_parse(text, length, MAX_DEPTH, &why);
    if (request->message == NULL)
        return smew_mcp_fail(error, SMEW_MCP_PARSE_ERROR, "%s", why->message);
    return read_envelope(request, error);
}

gboolean smew_mcp_request_check_meta(const SmewMcpRequest *request, GError **error)
{
    json_object *capabilities =
        smew_json_get(meta_of(request), SMEW_MCP_META("clientCapabilities"));
    return (request->version != NULL && json_object_is_type(capabilities, json_type_object)) ||
           smew_mcp_fail(error, SMEW_MCP_INVALID_PARAMS, "params._meta needs %s and %s.",
                         SMEW_MCP_META("protocolVersion"), SMEW_MCP_META("clientCapabilities"));
}

static json_object *envelope(void)
{
    json_object *message = json_object_new_object();
    smew_json_set_text(message, "jsonrpc", "2.0");
    return message;
}

static json_object *answer(const SmewMcpRequest *request, const char *key, json_object *value)
{
    json_object *message = envelope();
    smew_json_set(message, "id", json_object_get(request->id));
    smew_json_set(message, key, value);
    return message;
}

json_object *smew_mcp_response(const SmewMcpRequest *request, json_object *result)
{
    return answer(request, "result", result);
}

json_object *smew_mcp_refusal(const SmewMcpRequest *request, const GError *error)
{
    int code = error->domain == SMEW_MCP_ERROR ? error->code : SMEW_MCP_INTERNAL_ERROR;
    gboolean is_missing = code == SMEW_MCP_UNKNOWN_RESOURCE;
    g_autofree char *message = smew_text_shorten(error->message, MAX_FAULT_BYTES);
    json_object *fault = json_object_new_object();
    smew_json_set_int(fault, "code",
                      is_missing && request->version ? SMEW_MCP_INVALID_PARAMS : code);
    smew_json_set_text(fault, "message", message);
    if (is_missing) {
        json_object *data = smew_json_set(fault, "data", json_object_new_object());
        smew_json_set_text(data, "uri", smew_json_text(request->params, "uri"));
    } else if (code == SMEW_MCP_UNSUPPORTED_VERSION) {
        json_object *data = smew_json_set(fault, "data", json_object_new_object());
        smew_json_push_text(smew_json_set(data, "supported", json_object_new_array()),
                            SMEW_MCP_VERSION);
        smew_json_set_text(data, "requested", request->version);
    }
    return answer(request, "error", fault);
}

gboolean smew_mcp_wants_progress(const SmewMcpRequest *request)
{
    return is_handle(smew_json_get(meta_of(request), "progressToken"));
}

json_object *smew_mcp_progress(SmewMcpRequest *request, const char *activity, double fraction)
{
    if (!smew_mcp_wants_progress(request))
        return NULL;
    json_object *token = smew_json_get(meta_of(request), "progressToken");
    g_autoptr(GString) text = g_string_new(activity ? activity : "Working");
    if (fraction >= 0)
        g_string_append_printf(text, " (%.0f%%)", 100 * MIN(fraction, 1));

    json_object *message = envelope();
    smew_json_set_text(message, "method", "notifications/progress");
    json_object *params = smew_json_set(message, "params", json_object_new_object());
    smew_json_set(params, "progressToken", json_object_get(token));
    /* It must always rise, and the fraction starts again with each activity. */
    smew_json_set_int(params, "progress", ++request->reports);
    smew_json_set_text(params, "message", text->str);
    return message;
}
