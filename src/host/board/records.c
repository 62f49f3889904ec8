#include "host/board/records.h"

#include "base/text.h"

enum { MAX_TITLE_BYTES = 200 };

json_object *smew_record_get(SmewState *state, const char *kind, const char *id, GError **error)
{
    GError *cause = NULL;
    json_object *record = id != NULL ? smew_state_get(state, kind, id, &cause) : NULL;
    if (record != NULL)
        smew_json_set_text(record, "id", id);
    else if (cause != NULL)
        g_propagate_error(error, cause);
    else
        smew_fail(error, SMEW_ERROR_INPUT, "There is no such %s. It may have been removed.", kind);
    return record;
}

json_object *smew_record_list(SmewState *state, const char *kind, GError **error)
{
    g_autoptr(json_object) entries = smew_state_list(state, kind, NULL, error);
    if (entries == NULL)
        return NULL;
    json_object *records = json_object_new_array();
    SMEW_JSON_EACH (entry, entries) {
        json_object *body = json_object_get(smew_json_get(entry, "body"));
        smew_json_set_text(smew_json_push(records, body), "id", smew_json_text(entry, "id"));
        smew_json_set_int(body, "updated", smew_json_int(entry, "updated", 0));
    }
    return records;
}

json_object *smew_record_put(SmewState *state, const char *kind, const char *id,
                             json_object *record, GError **error)
{
    return smew_state_put(state, kind, id, record, error) ? json_object_get(record) : NULL;
}

void smew_record_set_title(json_object *record, const char *title)
{
    g_autofree char *heading = smew_text_shorten(title, MAX_TITLE_BYTES);
    smew_json_set_text(record, "title", g_strstrip(g_strdelimit(heading, "\r\n\t", ' ')));
}

gboolean smew_record_remove_all(SmewState *state, const char *kind, GError **error)
{
    static const char *const few_members[] = {"title", NULL};
    g_autoptr(json_object) entries = smew_state_list(state, kind, few_members, error);
    SMEW_JSON_EACH (entry, entries)
        if (!smew_state_remove(state, kind, smew_json_text(entry, "id"), error))
            return FALSE;
    return entries != NULL;
}

void smew_record_take(json_object *record, json_object *from, const char *key)
{
    json_object *value = NULL;
    if (json_object_object_get_ex(from, key, &value))
        smew_json_set(record, key, json_object_get(value));
}
