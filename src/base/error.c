#include "base/error.h"

G_DEFINE_QUARK(smew - error, smew_error)

static const char *const codes[] = {
    [SMEW_ERROR_INPUT] = "input/invalid",
    [SMEW_ERROR_SOURCE_REFUSED] = "source/refused",
    [SMEW_ERROR_SOURCE_UNKNOWN] = "source/unknown",
    [SMEW_ERROR_SOURCE_UNREADABLE] = "source/unreadable",
    [SMEW_ERROR_QUERY_REFUSED] = "query/refused",
    [SMEW_ERROR_QUERY_FAILED] = "query/failed",
    [SMEW_ERROR_QUERY_TIMEOUT] = "query/timeout",
    [SMEW_ERROR_QUERY_MEMORY] = "query/memory",
    [SMEW_ERROR_QUERY_CRASHED] = "query/crashed",
    [SMEW_ERROR_CANCELLED] = "query/cancelled",
    [SMEW_ERROR_CHART] = "chart/invalid",
    [SMEW_ERROR_WRITE_REFUSED] = "write/refused",
    [SMEW_ERROR_WRITE_FAILED] = "write/failed",
    [SMEW_ERROR_SERVICE_MISSING] = "service/missing",
    [SMEW_ERROR_MODEL] = "model/failed",
    [SMEW_ERROR_STATE] = "state/failed",
    [SMEW_ERROR_SYNTAX] = "query/refused",
    [SMEW_ERROR_NOT_A_QUERY] = "query/refused",
    [SMEW_ERROR_ENGINE_BROKEN] = "query/crashed",
    [SMEW_ERROR_ENGINE_DAMAGED] = "query/failed",
    [SMEW_ERROR_NO_TABLE] = "query/failed",
    [SMEW_ERROR_LOCKED_DOWN] = "query/failed",
    [SMEW_ERROR_DISK_FULL] = "write/failed",
    [SMEW_ERROR_LOCKED] = "write/failed",
};

gboolean smew_fail(GError **error, SmewErrorCode code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A message may quote a file's bytes, and it travels as JSON. */
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_set_error_literal(error, SMEW_ERROR, code, valid);
    return FALSE;
}

const char *smew_error_code(const GError *error)
{
    return codes[error->domain == SMEW_ERROR ? error->code : SMEW_ERROR_QUERY_FAILED];
}

json_object *smew_error_to_json(const GError *error)
{
    json_object *json = json_object_new_object();
    smew_json_set_text(json, "code", smew_error_code(error));
    smew_json_set_text(json, "message", error->message);
    return json;
}

gboolean smew_error_from_json(json_object *json, GError **error)
{
    SmewErrorCode code = SMEW_ERROR_QUERY_FAILED;
    for (size_t i = 0; i <= SMEW_ERROR_STATE; i++)
        if (smew_json_is(json, "code", codes[i]))
            code = i;
    const char *message = smew_json_text(json, "message");
    return smew_fail(error, code, "%s", message ? message : "The call failed.");
}
