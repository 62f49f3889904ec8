#include "protocol/message.h"

#define EACH_MEMBER(member, layout)                                                                \
    for (const SmewMember *(member) = (layout)->members; (member)->field.name != NULL; (member)++)
#define AT(type) G_STRUCT_MEMBER(type, message, member->offset)

const SmewLayout SmewNothing_layout = {sizeof(SmewNothing), (const SmewMember[]){{.offset = 0}}};
SMEW_DEFINE_MESSAGE(SmewSql, SMEW_PAYLOAD(SmewSql, sql));
SMEW_DEFINE_MESSAGE(SmewFailure, SMEW_MEMBER(SmewFailure, code, INT),
                    SMEW_NEEDED_TEXT(SmewFailure, message));

static void *item_at(const SmewLayout *layout, const GArray *items, size_t index)
{
    return items->data + index * layout->size;
}

static json_object *pack_items(const SmewLayout *layout, const GArray *items)
{
    json_object *list = json_object_new_array();
    for (guint i = 0; items != NULL && i < items->len; i++)
        smew_json_push(list, smew_message_pack(layout, item_at(layout, items, i), NULL));
    return list;
}

json_object *smew_message_pack(const SmewLayout *layout, const void *message, const char **payload)
{
    json_object *json = json_object_new_object();
    EACH_MEMBER (member, layout) {
        const char *name = member->field.name;
        switch (member->storage) {
        case SMEW_AS_TEXT:
            smew_json_set_text(json, name, AT(char *));
            break;
        case SMEW_AS_INT:
            smew_json_set_int(json, name, AT(gint64));
            break;
        case SMEW_AS_BOOL:
            smew_json_set_bool(json, name, AT(gboolean));
            break;
        case SMEW_AS_CHOICE:
            smew_json_set_text(json, name, member->field.choices[AT(int)]);
            break;
        case SMEW_AS_JSON:
            smew_json_set(json, name, json_object_get(AT(json_object *)));
            break;
        case SMEW_AS_PAYLOAD:
            if (payload != NULL)
                *payload = AT(char *);
            break;
        case SMEW_AS_STRUCT:
            smew_json_set(json, name, smew_message_pack(member->layout, &AT(char), payload));
            break;
        case SMEW_AS_ARRAY:
            smew_json_set(json, name, pack_items(member->layout, AT(GArray *)));
        }
    }
    return json;
}

static gboolean unpack_items(const SmewLayout *layout, json_object *list, GArray **items,
                             GError **error)
{
    *items = g_array_set_size(g_array_new(FALSE, TRUE, layout->size), smew_json_length(list));
    SMEW_JSON_EACH (item, list)
        if (!smew_message_unpack(layout, item, NULL, item_at(layout, *items, item_index), error))
            return FALSE;
    return TRUE;
}

gboolean smew_message_unpack(const SmewLayout *layout, json_object *json, const char *payload,
                             void *message, GError **error)
{
    EACH_MEMBER (member, layout) {
        json_object *value = smew_json_get(json, member->field.name);
        if (!smew_shape_check_member(&member->field, SMEW_SHAPE_REPLY, value, "message", error))
            return FALSE;
        switch (member->storage) {
        case SMEW_AS_TEXT:
            AT(char *) = g_strdup(json_object_get_string(value));
            break;
        case SMEW_AS_INT:
            AT(gint64) = json_object_get_int64(value);
            break;
        case SMEW_AS_BOOL:
            AT(gboolean) = json_object_get_boolean(value);
            break;
        case SMEW_AS_CHOICE:
            while (!g_str_equal(member->field.choices[AT(int)], json_object_get_string(value)))
                AT(int)++;
            break;
        case SMEW_AS_JSON:
            AT(json_object *) = json_object_get(value);
            break;
        case SMEW_AS_PAYLOAD:
            AT(char *) = g_strdup(payload ? payload : "");
            break;
        case SMEW_AS_STRUCT:
            if (!smew_message_unpack(member->layout, value, payload, &AT(char), error))
                return FALSE;
            break;
        case SMEW_AS_ARRAY:
            if (!unpack_items(member->layout, value, &AT(GArray *), error))
                return FALSE;
        }
    }
    return TRUE;
}

static void free_items(const SmewLayout *layout, GArray *items)
{
    for (guint i = 0; i < items->len; i++)
        smew_message_clear(layout, item_at(layout, items, i));
    g_array_unref(items);
}

void smew_message_clear(const SmewLayout *layout, void *message)
{
    EACH_MEMBER (member, layout) {
        if (member->storage == SMEW_AS_TEXT || member->storage == SMEW_AS_PAYLOAD)
            g_free(AT(char *));
        if (member->storage == SMEW_AS_JSON)
            json_object_put(AT(json_object *));
        if (member->storage == SMEW_AS_STRUCT)
            smew_message_clear(member->layout, &AT(char));
        if (member->storage == SMEW_AS_ARRAY && AT(GArray *) != NULL)
            free_items(member->layout, AT(GArray *));
    }
    memset(message, 0, layout->size);
}
