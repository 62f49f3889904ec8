/* disconnect.c: takes a table or a source out of the project, and its values out of the cache. */
#include "host/catalog/project.h"
#include "host/catalog/set.h"
#include "os/files.h"

typedef struct {
    SmewCatalog *catalog;
    const SmewTable *table;
    GPtrArray *files; /* of SmewTableFile, borrowed */
    const char *part; /* NULL for all of each file */
} Departure;

/* Takes the files out of one source; or removes the source, if it is nothing but them. */
static gboolean leave_out(const Departure *departure, json_object *record, GError **error)
{
    const char *real = smew_json_text(record, "real");
    gboolean is_changed = FALSE;
    for (guint i = 0; i < departure->files->len; i++) {
        const SmewTableFile *file = departure->files->pdata[i];
        if (!smew_files_within(file->path, real))
            continue;
        if (g_str_equal(file->path, real) && file->member == NULL &&
            (departure->part == NULL || smew_json_is(record, "part", departure->part)))
            return smew_catalog_remove(departure->catalog, record, error);
        if (smew_json_get(record, "without") == NULL)
            smew_json_set(record, "without", json_object_new_array());
        json_object *left =
            smew_json_push(smew_json_get(record, "without"), json_object_new_object());
        smew_json_set(left, "path", json_object_new_string(file->path));
        smew_json_set_text(left, "member", file->member);
        smew_json_set_text(left, "part", departure->part);
        is_changed = TRUE;
    }
    return !is_changed || smew_catalog_connect(departure->catalog, record, error);
}

/* Reads the records itself, so that no other change comes between the read and the write. */
static gboolean depart(G_GNUC_UNUSED SmewState *state, gpointer data, GError **error)
{
    const Departure *departure = data;
    g_autoptr(GError) failure = NULL;
    g_autoptr(json_object) records = smew_catalog_sources(departure->catalog, &failure);
    SMEW_JSON_EACH (record, records)
        if (failure == NULL &&
            g_strcmp0(smew_json_text(record, "name"), departure->table->connected_as) == 0)
            leave_out(departure, record, &failure);
    if (failure == NULL)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static gboolean shares_its_file(const SmewTables *tables, const SmewTable *table)
{
    for (guint i = 0; i < tables->shelf.tables->len; i++) {
        const SmewTable *other = tables->shelf.tables->pdata[i];
        if (g_strcmp0(other->path, table->path) == 0 && g_strcmp0(other->part, table->part) != 0 &&
            g_strcmp0(other->connected_as, table->connected_as) == 0)
            return TRUE;
    }
    return FALSE;
}

static gboolean disconnect_table(SmewCatalog *catalog, SmewTables *tables, const SmewTable *table,
                                 GError **error)
{
    if (table->origin == SMEW_ORIGIN_VIEW)
        return smew_fail(error, SMEW_ERROR_INPUT, "%s is a saved view. It goes when %s is removed.",
                         table->name, table->path);
    if (table->origin == SMEW_ORIGIN_STEP)
        return smew_catalog_forget_step(catalog, table->title, SMEW_FOR_GOOD, error);
    g_autoptr(GPtrArray) files = g_ptr_array_new();
    g_ptr_array_extend(files, table->files, NULL, NULL);
    /* Or the older versions of a table would take its place. */
    for (guint i = 0;
         table->merged && table->members->len > table->files->len && i < table->members->len; i++) {
        const SmewTable *member = smew_tables_get(tables, table->members->pdata[i]);
        if (member != NULL)
            g_ptr_array_extend(files, member->files, NULL, NULL);
    }
    Departure departure = {catalog, table, files,
                           shares_its_file(tables, table) ? table->part : NULL};
    return smew_state_transact(catalog->state, depart, &departure, error);
}

/* By its name too, as a file that is gone or damaged has no table. */
static gboolean is_meant(json_object *record, const char *source, const char *real)
{
    const char *path = smew_json_text(record, "path");
    g_autofree char *stem = NULL, *expanded = smew_files_expand(source);
    smew_format_of(path, &stem);
    return smew_json_is(record, "name", source) || g_str_equal(path, expanded) ||
           (real != NULL && smew_json_is(record, "real", real)) ||
           (stem && !smew_json_text(record, "name") && g_ascii_strcasecmp(stem, source) == 0);
}

/* Sets `is_any` if it knows such a source. */
static gboolean disconnect_source(SmewCatalog *catalog, const SmewAccess *access,
                                  const char *source, gboolean *is_any, GError **error)
{
    g_autofree char *real = NULL;
    smew_fd_close(smew_fence_open(access->fence, source, &real, NULL));
    g_autoptr(json_object) records = smew_catalog_sources(catalog, NULL);
    SMEW_JSON_EACH (record, records) {
        const char *path = smew_json_text(record, "real");
        if (!(smew_json_bool(record, "given") || smew_fence_covers(access->fence, path)) ||
            !is_meant(record, source, real))
            continue;
        if (!smew_catalog_remove(catalog, record, error))
            return FALSE;
        smew_access_forget(access, path);
        *is_any = TRUE;
    }
    return TRUE;
}

gboolean smew_catalog_disconnect(SmewCatalog *catalog, const SmewAccess *access, const char *source,
                                 GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(catalog, access, error);
    if (tables == NULL)
        return FALSE;
    g_autoptr(GError) unknown = NULL;
    const SmewTable *table = smew_tables_find(tables, source, &unknown);
    if (table != NULL && table->origin == SMEW_ORIGIN_CONNECTION)
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "%s is a connection's table, which only the operator can take away: with "
                         "exclude in _smew/tables.ini.",
                         table->name);
    if (table != NULL) {
        if (!disconnect_table(catalog, tables, table, error))
            return FALSE;
        if (table->path != NULL)
            smew_access_forget(access, table->path);
        return TRUE;
    }
    gboolean is_any = FALSE;
    if (!disconnect_source(catalog, access, source, &is_any, error))
        return FALSE;
    if (!is_any)
        g_propagate_error(error, g_steal_pointer(&unknown));
    return is_any;
}
