/* tool.c: runs a tool, once its arguments fit its definition. */
#include "host/registry/tool.h"

#include "base/text.h"
#include <math.h>

static gboolean check_object(const SmewParam *params, json_object *object, const char *place,
                             GError **error);

static gboolean check_choice(const SmewParam *param, const char *text, const char *place,
                             GError **error)
{
    if (param->choices == NULL || g_strv_contains(param->choices, text))
        return TRUE;
    g_autofree char *choices = g_strjoinv(", ", (char **)param->choices);
    return smew_fail(error, SMEW_ERROR_INPUT, "%s must be one of: %s.", place, choices);
}

static gboolean is_whole(json_object *value, gint64 min)
{
    double number = json_object_get_double(value);
    return (json_object_is_type(value, json_type_int) ||
            (json_object_is_type(value, json_type_double) && number == floor(number))) &&
           number >= (double)min;
}

static gboolean check_value(const SmewParam *param, json_object *value, const char *place,
                            GError **error)
{
    json_type type = json_object_get_type(value);
    if (type == json_type_string &&
        strlen(json_object_get_string(value)) != (size_t)json_object_get_string_len(value))
        return smew_fail(error, SMEW_ERROR_INPUT, "%s must not hold a NUL character.", place);
    switch (param->type) {
    case SMEW_PARAM_TEXT:
        return type == json_type_string
                   ? check_choice(param, json_object_get_string(value), place, error)
                   : smew_fail(error, SMEW_ERROR_INPUT, "%s must be text.", place);
    case SMEW_PARAM_INT:
        return is_whole(value, param->min) ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be a whole number, at least %ld.", place,
                         param->min);
    case SMEW_PARAM_BOOL:
        return type == json_type_boolean ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be true or false.", place);
    case SMEW_PARAM_OBJECT:
        if (type != json_type_object)
            return smew_fail(error, SMEW_ERROR_INPUT, "%s must be an object.", place);
        return param->members == NULL || check_object(param->members, value, place, error);
    case SMEW_PARAM_OBJECTS:
        SMEW_JSON_EACH (item, value) {
            g_autofree char *inner = g_strdup_printf("%s[%zu]", place, item_index);
            const SmewParam one = {.type = SMEW_PARAM_OBJECT, .members = param->members};
            if (!check_value(&one, item, inner, error))
                return FALSE;
        }
        return type == json_type_array ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be an array of objects.", place);
    default:
        return type == json_type_object || type == json_type_string ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be an object, or its JSON text.", place);
    }
}

static gboolean check_names(const SmewParam *params, json_object *object, const char *place,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SmewParam *param = params; param && param->name; param++)
        g_ptr_array_add(names, (gpointer)param->name);
    json_object_object_foreach (object, key, value) {
        if (value == NULL || g_ptr_array_find_with_equal_func(names, key, g_str_equal, NULL))
            continue;
        g_autofree char *known = smew_text_list(names, names->len);
        return smew_fail(error, SMEW_ERROR_INPUT, "%s has no argument \"%s\". It takes %s.", place,
                         key, *known ? known : "none");
    }
    return TRUE;
}

static gboolean check_object(const SmewParam *params, json_object *object, const char *place,
                             GError **error)
{
    if (!check_names(params, object, place, error))
        return FALSE;
    for (const SmewParam *param = params; param && param->name; param++) {
        json_object *value = smew_json_get(object, param->name);
        g_autofree char *inner = g_strconcat(place, ".", param->name, NULL);
        if (value == NULL && param->required)
            return smew_fail(error, SMEW_ERROR_INPUT, "%s needs \"%s\". %s", place, param->name,
                             param->help ? param->help : "");
        if (value != NULL && !check_value(param, value, inner, error))
            return FALSE;
    }
    return TRUE;
}

json_object *smew_tool_run(const SmewTool *tool, SmewCall *call, json_object *arguments,
                           GError **error)
{
    g_autoptr(json_object) given =
        arguments ? json_object_get(arguments) : json_object_new_object();
    if (!json_object_is_type(given, json_type_object))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The arguments of %s must be an object.",
                              tool->name);
    if (!check_object(tool->params, given, tool->name, error))
        return NULL;
    const SmewTool *outer = call->tool;
    call->tool = tool;
    json_object *reply = tool->run(call, given, error);
    call->tool = outer;
    if (reply != NULL)
        smew_notes_of(reply);
    return reply;
}

void smew_call_attach(SmewCall *call, const char *mime_type, GBytes *bytes)
{
    if (call->attachments == NULL)
        return;
    SmewAttachment *attachment = g_new(SmewAttachment, 1);
    *attachment = (SmewAttachment){g_strdup(mime_type), g_bytes_ref(bytes)};
    g_ptr_array_add(call->attachments, attachment);
}

void smew_attachment_free(SmewAttachment *attachment)
{
    g_free(attachment->mime_type);
    g_bytes_unref(attachment->bytes);
    g_free(attachment);
}

gint64 smew_call_budget(const SmewCall *call)
{
    return call->for_person ? 0 : call->access.settings->reply_bytes;
}
