/* corrections.c: reading keys for one table, stored as {path, keys} under the table's `identity`.
 */
#include "host/catalog/project.h"
#include "host/catalog/reading.h"
#include "os/files.h"

#define KIND "correction"

static gboolean store(SmewCatalog *catalog, const char *id, const char *path, json_object *keys,
                      GError **error)
{
    if (json_object_object_length(keys) == 0)
        return smew_state_remove(catalog->state, KIND, id, error);
    g_autoptr(json_object) record = json_object_new_object();
    smew_json_set(record, "path", json_object_new_string(path));
    smew_json_set(record, "keys", json_object_get(keys));
    return smew_state_put(catalog->state, KIND, id, record, error);
}

gboolean smew_catalog_correct(SmewCatalog *catalog, const SmewTable *table, json_object *keys,
                              GError **error)
{
    if (table->identity == NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "%s is not read from a file.", table->name);
    g_autoptr(json_object) checked = smew_reading_from_json(keys, error);
    return checked != NULL && store(catalog, table->identity, table->path, checked, error);
}

json_object *smew_catalog_correction(SmewCatalog *catalog, const SmewTable *table)
{
    g_autoptr(json_object) record =
        table->identity ? smew_state_get(catalog->state, KIND, table->identity, NULL) : NULL;
    json_object *keys = json_object_new_object();
    smew_reading_overlay(keys, smew_json_get(record, "keys"));
    return keys;
}

json_object *smew_catalog_corrections(SmewCatalog *catalog)
{
    g_autoptr(json_object) rows = smew_state_list(catalog->state, KIND, NULL, NULL);
    json_object *all = smew_json_length(rows) > 0 ? json_object_new_object() : NULL;
    SMEW_JSON_EACH (row, rows)
        smew_json_set(all, smew_json_text(row, "id"),
                      json_object_get(smew_json_get(smew_json_get(row, "body"), "keys")));
    return all;
}

gboolean smew_catalog_overrule(SmewCatalog *catalog, const SmewConnect *connect, GError **error)
{
    g_autoptr(json_object) rows = smew_state_list(catalog->state, KIND, NULL, error);
    g_autofree char *ending = g_strconcat("\n", connect->part, NULL);
    SMEW_JSON_EACH (row, connect->name == NULL ? rows : NULL) {
        const char *path = smew_json_text(smew_json_get(row, "body"), "path");
        const char *id = smew_json_text(row, "id");
        json_object *keys = smew_json_get(smew_json_get(row, "body"), "keys");
        if (path == NULL || keys == NULL || !smew_files_within(path, connect->path) ||
            (connect->part != NULL && !g_str_has_suffix(id, ending)))
            continue;
        json_object_object_foreach (connect->options, key, value) {
            (void)value;
            json_object_object_del(keys, key);
        }
        if (!store(catalog, id, path, keys, error))
            return FALSE;
    }
    return rows != NULL;
}
