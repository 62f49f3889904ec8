#include "host/ask/model/refusal.h"

enum { MAX_DEPTH = 32, MAX_WRAPPINGS = 8 };

static json_object *first_of(json_object *value)
{
    return json_object_is_type(value, json_type_array) ? smew_json_at(value, 0) : value;
}

json_object *smew_refusal_problem(json_object *body)
{
    body = first_of(body);
    json_object *holders[] = {body, smew_json_get(body, "response"),
                              smew_json_at(smew_json_get(body, "choices"), 0)};
    for (size_t i = 0; i < G_N_ELEMENTS(holders); i++)
        if (smew_json_get(holders[i], "error") != NULL)
            return smew_json_get(holders[i], "error");
    gboolean is_flat = smew_json_is(body, "type", "error") || smew_json_is(body, "object", "error");
    return is_flat ? body : NULL;
}

static char *reason_in(json_object *value, int depth)
{
    static const char *const members[] = {"error", "message", "detail", "msg"};
    value = first_of(value);
    if (depth == MAX_WRAPPINGS || value == NULL)
        return NULL;
    if (json_object_is_type(value, json_type_string)) {
        /* A proxy passes on the body that it got, as text. */
        const char *text = json_object_get_string(value);
        g_autoptr(json_object) inner = smew_json_parse(text, -1, MAX_DEPTH, NULL);
        char *reason = reason_in(inner, depth + 1);
        return reason ? reason : *text ? g_strdup(text) : NULL;
    }
    g_autofree char *reason = NULL;
    /* Beside a flat `message`, a text under `error` is only the status's name. */
    size_t first = smew_json_text(value, "error") && smew_json_text(value, "message");
    for (size_t i = first; i < G_N_ELEMENTS(members) && reason == NULL; i++)
        reason = reason_in(smew_json_get(value, members[i]), depth + 1);
    g_autofree char *cause =
        reason_in(smew_json_get(smew_json_get(value, "metadata"), "raw"), depth + 1);
    return reason && cause ? g_strconcat(reason, ": ", cause, NULL)
                           : g_strdup(reason ? reason : cause);
}

char *smew_refusal_reason(json_object *body)
{
    char *reason = reason_in(body, 0);
    return reason ? reason : reason_in(smew_refusal_problem(body), 0);
}

gboolean smew_refusal_names(json_object *body, const char *member)
{
    g_autofree char *escaped = g_regex_escape_string(member, -1);
    g_autofree char *word = g_strdup_printf("\\b%s\\b", escaped);
    return body != NULL && g_regex_match_simple(word, smew_json_print(body), G_REGEX_RAW, 0);
}
