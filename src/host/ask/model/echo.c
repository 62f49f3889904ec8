#include "host/ask/model/echo.h"

static gboolean is_standard(const char *name)
{
    static const char *const standard[] = {"role",          "content", "refusal", "tool_calls",
                                           "function",      "index",   "id",      "type",
                                           "function_call", NULL};
    return g_strv_contains(standard, name);
}

static gboolean is_object(json_object *value)
{
    return json_object_is_type(value, json_type_object);
}

void smew_echo_gather(json_object *gathered, json_object *piece)
{
    if (!is_object(piece))
        return;
    json_object_object_foreach (piece, name, value) {
        if (value == NULL || is_standard(name))
            continue;
        json_object *pieces = smew_json_get(gathered, name);
        smew_json_push(pieces ? pieces : smew_json_set(gathered, name, json_object_new_array()),
                       json_object_get(value));
    }
}

static json_object *joined_text(json_object *pieces)
{
    g_autoptr(GString) text = g_string_new(NULL);
    SMEW_JSON_EACH (piece, pieces)
        if (json_object_is_type(piece, json_type_string))
            g_string_append(text, json_object_get_string(piece));
    return json_object_new_string(text->str);
}

static json_object *joined(json_object *pieces)
{
    json_object *last = smew_json_at(pieces, smew_json_length(pieces) - 1);
    if (json_object_is_type(last, json_type_string))
        return joined_text(pieces);
    if (!json_object_is_type(last, json_type_array))
        return json_object_get(last);
    json_object *list = json_object_new_array();
    SMEW_JSON_EACH (piece, pieces)
        SMEW_JSON_EACH (item, piece)
            smew_json_push(list, json_object_get(item));
    return list;
}

json_object *smew_echo_whole(json_object *gathered)
{
    json_object *whole = json_object_new_object();
    json_object_object_foreach (gathered, name, pieces)
        smew_json_set(whole, name, joined(pieces));
    return whole;
}

void smew_echo_return(json_object *target, json_object *whole, json_object *refused)
{
    if (!is_object(whole))
        return;
    json_object_object_foreach (whole, name, value)
        if (!is_standard(name) && smew_json_get(refused, name) == NULL)
            smew_json_set(target, name, json_object_get(value));
}
