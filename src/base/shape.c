#include "base/shape.h"

#include "base/text.h"
#include <math.h>

static gboolean check_text(const SmewShape *field, json_object *value, const char *place,
                           GError **error)
{
    const char *text = json_object_get_string(value);
    if (strlen(text) != (size_t)json_object_get_string_len(value))
        return smew_fail(error, SMEW_ERROR_INPUT, "%s must not hold a NUL character.", place);
    if (field->choices == NULL || g_strv_contains(field->choices, text))
        return TRUE;
    g_autofree char *choices = g_strjoinv(", ", (char **)field->choices);
    return smew_fail(error, SMEW_ERROR_INPUT, "%s must be one of: %s.", place, choices);
}

static gboolean is_whole(json_object *value, gint64 min)
{
    double number = json_object_get_double(value);
    return (json_object_is_type(value, json_type_int) ||
            (json_object_is_type(value, json_type_double) && number == floor(number))) &&
           number >= (double)min;
}

static gboolean check_value(const SmewShape *field, SmewShapeUse use, json_object *value,
                            const char *place, GError **error)
{
    json_type type = json_object_get_type(value);
    switch (field->type) {
    case SMEW_FIELD_TEXT:
        return type == json_type_string
                   ? check_text(field, value, place, error)
                   : smew_fail(error, SMEW_ERROR_INPUT, "%s must be text.", place);
    case SMEW_FIELD_INT:
        return is_whole(value, field->min) ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be a whole number, at least %ld.", place,
                         field->min);
    case SMEW_FIELD_BOOL:
        return type == json_type_boolean ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be true or false.", place);
    case SMEW_FIELD_OBJECT:
        if (type != json_type_object)
            return smew_fail(error, SMEW_ERROR_INPUT, "%s must be an object.", place);
        return field->members == NULL || smew_shape_check(field->members, use, value, place, error);
    case SMEW_FIELD_OBJECT_OR_TEXT:
        if (type == json_type_string)
            return check_text(field, value, place, error);
        return type == json_type_object ||
               smew_fail(error, SMEW_ERROR_INPUT, "%s must be an object, or its JSON text.", place);
    default:
        return TRUE;
    }
}

gboolean smew_shape_check_member(const SmewShape *field, SmewShapeUse use, json_object *value,
                                 const char *place, GError **error)
{
    if (value == NULL)
        return !field->required || smew_fail(error, SMEW_ERROR_INPUT, "%s needs \"%s\". %s", place,
                                             field->name, field->help ? field->help : "");
    g_autofree char *inner = g_strconcat(place, ".", field->name, NULL);
    if (!field->is_list)
        return check_value(field, use, value, inner, error);
    for (size_t i = 0; field->type != SMEW_FIELD_ANY && i < smew_json_length(value); i++) {
        g_autofree char *item = g_strdup_printf("%s[%zu]", inner, i);
        if (!check_value(field, use, smew_json_at(value, i), item, error))
            return FALSE;
    }
    return json_object_is_type(value, json_type_array) ||
           smew_fail(error, SMEW_ERROR_INPUT, "%s must be an array%s.", inner,
                     field->type == SMEW_FIELD_OBJECT ? " of objects" : "");
}

static gboolean check_names(const SmewShape *fields, json_object *object, const char *place,
                            GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const SmewShape *field = fields; field && field->name; field++)
        g_ptr_array_add(names, (gpointer)field->name);
    json_object_object_foreach (object, key, value) {
        if (value == NULL || g_ptr_array_find_with_equal_func(names, key, g_str_equal, NULL))
            continue;
        g_autofree char *known = smew_text_list(names, names->len);
        return smew_fail(error, SMEW_ERROR_INPUT, "%s has no argument \"%s\". It takes %s.", place,
                         key, *known ? known : "none");
    }
    return TRUE;
}

gboolean smew_shape_check(const SmewShape *fields, SmewShapeUse use, json_object *object,
                          const char *place, GError **error)
{
    if (use == SMEW_SHAPE_ARGUMENTS && !check_names(fields, object, place, error))
        return FALSE;
    for (const SmewShape *field = fields; field && field->name; field++)
        if (!smew_shape_check_member(field, use, smew_json_get(object, field->name), place, error))
            return FALSE;
    return TRUE;
}

static json_object *typed(const char *type)
{
    json_object *schema = json_object_new_object();
    smew_json_set_text(schema, "type", type);
    return schema;
}

static json_object *value_schema(const SmewShape *field, SmewShapeUse use)
{
    static const char *const types[] = {"string", "integer", "boolean", "object"};
    if (field->members != NULL)
        return smew_shape_schema(field->members, use);
    json_object *schema =
        field->type <= SMEW_FIELD_OBJECT ? typed(types[field->type]) : json_object_new_object();
    if (field->type == SMEW_FIELD_INT && field->min > 0)
        smew_json_set_int(schema, "minimum", field->min);
    if (field->type == SMEW_FIELD_OBJECT_OR_TEXT) {
        json_object *either = smew_json_set(schema, "anyOf", json_object_new_array());
        smew_json_push(either, typed("object"));
        smew_json_push(either, typed("string"));
    }
    if (field->choices != NULL) {
        json_object *choices = smew_json_set(schema, "enum", json_object_new_array());
        for (const char *const *choice = field->choices; *choice; choice++)
            smew_json_push_text(choices, *choice);
    }
    return schema;
}

static json_object *field_schema(const SmewShape *field, SmewShapeUse use)
{
    json_object *schema = field->is_list ? typed("array") : value_schema(field, use);
    if (field->is_list && field->type != SMEW_FIELD_ANY)
        smew_json_set(schema, "items", value_schema(field, use));
    if (field->nullable) {
        json_object *types = json_object_new_array();
        smew_json_push_text(types, smew_json_text(schema, "type"));
        smew_json_push_text(types, "null");
        smew_json_set(schema, "type", types);
    }
    if (field->help != NULL)
        smew_json_set_text(schema, "description", field->help);
    return schema;
}

json_object *smew_shape_schema(const SmewShape *fields, SmewShapeUse use)
{
    json_object *schema = typed("object");
    json_object *properties = smew_json_set(schema, "properties", json_object_new_object());
    g_autoptr(json_object) required = json_object_new_array();
    for (const SmewShape *field = fields; field && field->name; field++) {
        smew_json_set(properties, field->name, field_schema(field, use));
        if (field->required)
            smew_json_push_text(required, field->name);
    }
    if (use == SMEW_SHAPE_REPLY)
        return schema; /* reply_bytes may leave any member out */
    if (smew_json_length(required) > 0)
        smew_json_set(schema, "required", g_steal_pointer(&required));
    return schema;
}
