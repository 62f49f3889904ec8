/* sources.c: a source is stored as the record that smew_tables_add_source() takes, under its path.
 * `order` keeps the first of two sources in possession of a name that both want. */
#include "base/formats.h"
#include "host/cache/cache.h"
#include "host/catalog/opened.h"
#include "host/catalog/project.h"
#include "host/catalog/reading.h"
#include "os/files.h"

#define KIND "source"

static int by_order(const void *a, const void *b)
{
    gint64 left = smew_json_int(*(json_object *const *)a, "order", 0);
    gint64 right = smew_json_int(*(json_object *const *)b, "order", 0);
    return (left > right) - (left < right);
}

json_object *smew_catalog_sources(SmewCatalog *catalog, GError **error)
{
    g_autoptr(json_object) stored = smew_state_list(catalog->state, KIND, NULL, error);
    g_autoptr(json_object) remembered = json_object_new_array();
    SMEW_JSON_EACH (row, stored)
        if (smew_json_text(smew_json_get(row, "body"), "path") != NULL)
            smew_json_push(remembered, json_object_get(smew_json_get(row, "body")));
    json_object_array_sort(remembered, by_order);
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    json_object *records = smew_json_copy(catalog->paths);
    SMEW_JSON_EACH (record, remembered)
        smew_json_push(records, json_object_get(record));
    return records;
}

static json_object *list_records(SmewCatalog *catalog, GError **error)
{
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_object) records = smew_catalog_sources(catalog, &failure);
    if (failure == NULL)
        return g_steal_pointer(&records);
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

/* With NULL, removes it, and for this run the PATH that leads there. */
static gboolean store(SmewCatalog *catalog, const char *path, json_object *record, GError **error)
{
    if (record != NULL)
        return smew_state_put(catalog->state, KIND, path, record, error);
    if (!smew_state_remove(catalog->state, KIND, path, error))
        return FALSE;
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&catalog->lock);
    for (size_t i = smew_json_length(catalog->paths); i-- > 0;)
        if (smew_json_is(smew_json_at(catalog->paths, i), "path", path))
            json_object_array_del_idx(catalog->paths, i, 1);
    return TRUE;
}

gboolean smew_catalog_connect(SmewCatalog *catalog, const char *real, const char *name,
                              json_object *options, GError **error)
{
    g_autoptr(json_object) earlier = smew_state_get(catalog->state, KIND, real, NULL);
    g_autoptr(json_object) record = json_object_new_object();
    smew_json_set(record, "path", json_object_new_string(real));
    smew_json_set_text(record, "name", name ? name : smew_json_text(earlier, "name"));
    json_object *keys = smew_json_set(record, "options", json_object_new_object());
    smew_reading_overlay(keys, smew_json_get(earlier, "options"));
    smew_reading_overlay(keys, options);
    smew_json_set_int(record, "order", smew_json_int(earlier, "order", g_get_real_time()));
    return store(catalog, real, record, error);
}

static void forget_snapshots(const SmewAccess *access, const SmewTable *table)
{
    g_autofree char *identity = smew_opened_identity(table);
    smew_cache_forget(access->settings->cache_dir, identity, NULL);
}

/* Takes one file, or with `part` one table of it, out of every source that holds it. */
static gboolean leave_out(SmewCatalog *catalog, json_object *records, const char *file,
                          const char *part, GError **error)
{
    SMEW_JSON_EACH (record, records) {
        const char *path = smew_json_text(record, "path");
        g_autofree char *real = realpath(path, NULL);
        if (real == NULL || !smew_files_within(file, real))
            continue;
        if (smew_json_get(record, "without") == NULL)
            smew_json_set(record, "without", json_object_new_array());
        json_object *left =
            smew_json_push(smew_json_get(record, "without"), json_object_new_object());
        smew_json_set(left, "path", json_object_new_string(file));
        smew_json_set_text(left, "part", part);
        gboolean is_all = part == NULL && g_str_equal(file, real);
        g_autofree char *id = g_strdup(is_all ? path : real);
        json_object_object_del(record, "given");
        smew_json_set(record, "path", json_object_new_string(id));
        if (!store(catalog, id, is_all ? NULL : record, error))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    SmewCatalog *catalog;
    const GPtrArray *files; /* of SmewTableFile */
    const char *part;
} Departure;

/* Reads the records itself, so that no other change comes between the read and the write. */
static gboolean depart(G_GNUC_UNUSED SmewState *state, gpointer data, GError **error)
{
    const Departure *departure = data;
    SmewCatalog *catalog = departure->catalog;
    g_autoptr(json_object) records = list_records(catalog, error);
    for (guint i = 0; records != NULL && i < departure->files->len; i++) {
        const SmewTableFile *file = departure->files->pdata[i];
        if (!leave_out(catalog, records, file->path, departure->part, error))
            return FALSE;
    }
    return records != NULL;
}

static gboolean disconnect_table(SmewCatalog *catalog, SmewTables *tables, const SmewTable *table,
                                 GError **error)
{
    if (table->origin == SMEW_ORIGIN_STEP)
        return smew_catalog_forget_step(catalog, table->title, SMEW_FOR_GOOD, error);
    if (table->origin == SMEW_ORIGIN_VIEW)
        return smew_fail(error, SMEW_ERROR_INPUT, "%s is a saved view. It goes when %s is removed.",
                         table->name, table->path);
    const GPtrArray *listed = smew_tables_list(tables);
    guint in_its_file = 0;
    for (guint i = 0; i < listed->len; i++)
        in_its_file += g_strcmp0(((SmewTable *)listed->pdata[i])->path, table->path) == 0;
    Departure departure = {catalog, table->files, in_its_file > 1 ? table->part : NULL};
    if (!smew_state_transact(catalog->state, depart, &departure, error))
        return FALSE;
    forget_snapshots(smew_tables_access(tables), table);
    return TRUE;
}

/* A PATH such as "." and a later connect of the same folder are two records of one source. */
static gboolean disconnect_path(SmewCatalog *catalog, SmewTables *tables, json_object *records,
                                const char *path, GError **error)
{
    g_autofree char *real = smew_files_resolve(path);
    const GPtrArray *listed = smew_tables_list(tables);
    for (guint i = 0; i < listed->len; i++)
        if (((SmewTable *)listed->pdata[i])->path != NULL &&
            smew_files_within(((SmewTable *)listed->pdata[i])->path, real))
            forget_snapshots(smew_tables_access(tables), listed->pdata[i]);
    SMEW_JSON_EACH (record, records) {
        const char *stored = smew_json_text(record, "path");
        g_autofree char *leads_to = smew_files_resolve(stored);
        if (g_str_equal(leads_to, real) && !store(catalog, stored, NULL, error))
            return FALSE;
    }
    return TRUE;
}

gboolean smew_catalog_disconnect(SmewCatalog *catalog, const SmewAccess *access, const char *source,
                                 GError **error)
{
    g_autoptr(json_object) records = list_records(catalog, error);
    g_autoptr(SmewTables) tables = records ? smew_catalog_tables(catalog, access, error) : NULL;
    if (tables == NULL)
        return FALSE;
    smew_engine_retire(access->engine); /* they hold copies */
    g_autoptr(GError) unknown = NULL;
    const SmewTable *table = smew_tables_find(tables, source, &unknown);
    if (table != NULL)
        return disconnect_table(catalog, tables, table, error);

    g_autofree char *real = NULL, *expanded = smew_files_expand(source);
    smew_fd_close(smew_fence_open(access->fence, source, &real, NULL));
    SMEW_JSON_EACH (record, records) {
        const char *path = smew_json_text(record, "path");
        g_autofree char *stem = NULL, *leads_to = smew_files_resolve(path);
        smew_format_of(path, &stem);
        /* By its name too, as a file that is gone or damaged has no table. */
        gboolean is_named = smew_json_is(record, "name", source) ||
                            (stem != NULL && g_ascii_strcasecmp(stem, source) == 0);
        if (smew_fence_covers(access->fence, path) || smew_json_bool(record, "given"))
            if (is_named || g_str_equal(path, expanded) || g_strcmp0(leads_to, real) == 0)
                return disconnect_path(catalog, tables, records, path, error);
    }
    g_propagate_error(error, g_steal_pointer(&unknown));
    return FALSE;
}
