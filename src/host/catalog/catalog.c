#include "base/notes.h"
#include "host/catalog/project.h"
#include "host/catalog/servers/servers.h"
#include "host/catalog/set.h"

SmewCatalog *smew_catalog_new(SmewState *state, const char *const *paths, json_object *options)
{
    SmewCatalog *catalog = g_new0(SmewCatalog, 1);
    catalog->state = state;
    catalog->spare = smew_spare_new();
    g_rec_mutex_init(&catalog->lock);
    catalog->options = options ? smew_json_copy(options) : json_object_new_object();
    catalog->steps = json_object_new_object();
    catalog->paths = json_object_new_array();
    for (; *paths != NULL; paths++) {
        json_object *record = smew_json_push(catalog->paths, json_object_new_object());
        smew_json_set(record, "path", json_object_new_string(*paths));
        smew_json_set_bool(record, "given", TRUE);
    }
    return catalog;
}

void smew_catalog_free(SmewCatalog *catalog)
{
    if (catalog == NULL)
        return;
    smew_spare_free(catalog->spare);
    g_strfreev(catalog->addresses);
    g_strfreev(catalog->ruling);
    json_object_put(catalog->options);
    json_object_put(catalog->paths);
    json_object_put(catalog->steps);
    g_rec_mutex_clear(&catalog->lock);
    g_free(catalog);
}

void smew_catalog_name_path(SmewCatalog *catalog, const char *path, const char *name)
{
    SMEW_JSON_EACH (record, catalog->paths)
        if (smew_json_is(record, "path", path))
            smew_json_set_text(record, "name", name);
}

void smew_catalog_set_servers(SmewCatalog *catalog, GStrv addresses, GStrv ruling)
{
    catalog->addresses = g_strdupv(addresses);
    catalog->ruling = g_strdupv(ruling);
}

json_object *smew_catalog_options(SmewCatalog *catalog)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    return smew_json_copy(catalog->options);
}

SmewTables *smew_catalog_tables(SmewCatalog *catalog, const SmewAccess *access, GError **error)
{
    g_autoptr(GError) forgotten = NULL;
    g_autoptr(json_object) records = smew_catalog_sources(catalog, &forgotten);
    gboolean has_servers = (catalog->addresses && *catalog->addresses) ||
                           (access->settings->connections && *access->settings->connections);
    if (forgotten != NULL && smew_json_length(records) == 0 && !has_servers) {
        g_propagate_error(error, g_steal_pointer(&forgotten));
        return NULL;
    }
    for (size_t i = smew_json_length(records); i-- > 0;)
        if (!smew_json_bool(smew_json_at(records, i), "given") &&
            !smew_fence_covers(access->fence, smew_json_text(smew_json_at(records, i), "path")))
            json_object_array_del_idx(records, i, 1);
    SmewTables *tables = smew_spare_tables(catalog->spare, access, records);
    if (forgotten != NULL)
        smew_notes_add(smew_tables_notes(tables), "state_unreadable",
                       "This project's connects, corrections and steps are missing. %s",
                       forgotten->message);
    g_autoptr(json_object) options = smew_catalog_options(catalog);
    smew_tables_set_defaults(tables, options);
    smew_servers_add(tables, (const char *const *)catalog->addresses,
                     (const char *const *)catalog->ruling);
    tables->shelf.corrections = smew_catalog_corrections(catalog);
    g_autoptr(json_object) steps = smew_catalog_steps(catalog, NULL);
    SMEW_JSON_EACH (step, steps)
        smew_tables_add_step(tables, smew_json_text(step, "name"), smew_json_text(step, "sql"),
                             smew_json_int(step, "made_at", 0));
    return tables;
}
