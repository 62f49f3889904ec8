/* routes.c: tables that a call names itself, whatever is connected. */
#include "base/naming.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/inspect.h"
#include "host/catalog/set.h"

enum { PARTS_NAMED = 20 };

/* The tables of a file that are not excluded, owned; never empty. */
static GPtrArray *tables_in(SmewShelf *shelf, const SmewFound *found, GError **error)
{
    g_autofree char *name = smew_names_from(found->stem);
    g_autoptr(GPtrArray) whole = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    g_ptr_array_add(whole, smew_shelf_table_of(shelf, found, NULL, name));
    if (whole->pdata[0] == NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_REFUSED,
                              "%s is excluded by _smew/tables.ini.", found->label);
    if (!found->format->has_parts)
        return g_steal_pointer(&whole);

    g_autoptr(json_object) outcomes = smew_inspect(&shelf->access, whole, FALSE);
    json_object *failure = smew_json_get(smew_json_at(outcomes, 0), "error");
    json_object *parts = smew_json_get(smew_json_at(outcomes, 0), "parts");
    g_autoptr(GPtrArray) inside = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free);
    SMEW_JSON_EACH (entry, parts) {
        const char *part = smew_json_text(entry, "name"), *schema = smew_json_text(entry, "schema");
        g_autofree char *inner = smew_names_from(part ? part : "");
        g_autofree char *title =
            g_strjoin("_", name, smew_json_length(parts) > 1 ? inner : NULL, NULL);
        SmewTable *table = part ? smew_shelf_table_of(shelf, found, part, title) : NULL;
        if (table == NULL)
            continue;
        table->schema = schema && !g_str_equal(schema, "main") ? g_strdup(schema) : NULL;
        g_ptr_array_add(inside, table);
    }
    if (failure != NULL)
        smew_error_from_json(failure, error);
    else if (inside->len == 0)
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s holds no table.", found->label);
    return inside->len > 0 ? g_steal_pointer(&inside) : NULL;
}

/* The index of `part`, as spelled or else as a table's name; -1 if it has none. */
static int index_of(const GPtrArray *inside, const char *part)
{
    g_autofree char *wanted = smew_names_from(g_str_has_prefix(part, "main.") ? part + 5 : part);
    int near = -1;
    for (int i = (int)inside->len - 1; i >= 0; i--) {
        const SmewTable *table = inside->pdata[i];
        g_autofree char *name = smew_names_from(table->part ? table->part : table->title);
        if (g_strcmp0(table->part, part) == 0)
            return i;
        near = g_str_equal(name, wanted) || g_str_equal(table->title, wanted) ? i : near;
    }
    return near;
}

static SmewTable *choose(const GPtrArray *inside, const char *part, const char *label,
                         GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < inside->len; i++) {
        const SmewTable *table = inside->pdata[i];
        g_ptr_array_add(names, table->part ? table->part : table->title);
    }
    g_autofree char *all = smew_text_list(names, PARTS_NAMED);
    int index = part ? index_of(inside, part) : 0;
    if (index < 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN,
                              "%s has no sheet or table \"%s\". It has: %s.", label, part, all);
    SmewTable *table = smew_table_copy(inside->pdata[index]);
    if (part == NULL && inside->len > 1)
        smew_notes_add(table->notes, "other_tables",
                       "Only the first sheet or table of %s, \"%s\", was read. It has: %s. Choose "
                       "one with `table`.",
                       label, table->part, all);
    g_clear_pointer(&table->schema, g_free);
    return table;
}

/* A folder is one table when its files merge; `part` picks among several. */
static GPtrArray *tables_under(const SmewAccess *access, const char *folder, const char *part,
                               json_object *options, GError **error)
{
    g_autoptr(SmewTables) set = smew_tables_new(access);
    if (!smew_tables_add_path(set, folder, NULL, options, error))
        return NULL;
    const SmewTable *table = smew_tables_find(set, part ? part : "data", error);
    if (table != NULL && table->view_sql != NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN,
                              "%s is a saved view. Connect %s, and use data_query.", part, folder);
    GPtrArray *one = table ? g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free) : NULL;
    if (one != NULL)
        g_ptr_array_add(one, smew_table_copy(table));
    return one;
}

gboolean smew_tables_add_one(SmewTables *tables, const char *path, const char *part,
                             const char *name, json_object *options, GError **error)
{
    g_autoptr(SmewFound) file = NULL;
    g_autofree char *real = smew_tables_locate(tables, path, NULL, &file, error);
    if (real == NULL)
        return FALSE;
    g_autoptr(json_object) source = json_object_new_object();
    smew_json_set(source, "options", json_object_get(options));
    if (file != NULL)
        file->source = source;
    g_autoptr(GPtrArray) inside =
        file ? tables_in(&tables->shelf, file, error)
             : tables_under(&tables->shelf.access, real, part, options, error);
    gboolean has_parts = file != NULL && file->format->has_parts;
    SmewTable *table =
        inside ? choose(inside, has_parts ? part : NULL, file ? file->label : path, error) : NULL;
    if (table == NULL)
        return FALSE;
    smew_table_rename(table, name);
    smew_shelf_put(&tables->shelf, table)->listed = TRUE;
    return TRUE;
}

gboolean smew_tables_attach(SmewTables *tables, const char *alias, const char *path, GError **error)
{
    g_autofree char *lower = g_ascii_strdown(alias, -1);
    if (*alias == '\0' || g_str_has_prefix(lower, "smew_file_") ||
        smew_naming_has((const char *[]){lower, NULL},
                        " system temp memory main information_schema pg_catalog "))
        return smew_fail(error, SMEW_ERROR_INPUT, "\"%s\" cannot be an alias. Choose another.",
                         alias);
    g_autoptr(SmewFound) file = NULL;
    g_autofree char *real = smew_tables_locate(tables, path, ".sqlite", &file, error);
    if (real != NULL && (file == NULL || !file->format->has_parts))
        return smew_fail(error, SMEW_ERROR_INPUT, "%s is not a DuckDB or SQLite file.", path);
    g_autoptr(GPtrArray) inside = real ? tables_in(&tables->shelf, file, error) : NULL;
    for (guint i = 0; inside != NULL && i < inside->len; i++) {
        SmewTable *table = g_steal_pointer(&inside->pdata[i]);
        size_t skip = table->schema ? strlen(table->schema) + 1 : 0;
        smew_table_rename(table, table->part + MIN(skip, strlen(table->part)));
        table->database = g_strdup(alias);
        smew_shelf_put(&tables->shelf, table);
    }
    return inside != NULL;
}

void smew_tables_add_alias(SmewTables *tables, const char *name, const SmewTable *table)
{
    SmewTable *alias = smew_table_copy(table);
    smew_table_rename(alias, name);
    smew_shelf_put(&tables->shelf, alias)->listed = FALSE;
}

void smew_tables_add_view(SmewTables *tables, const char *name, const char *sql)
{
    smew_tables_shelve(tables, name); /* so that no table comes to hide it later */
    SmewTable *view = smew_table_new_query(name, SMEW_ORIGIN_VIEW, sql);
    smew_shelf_put(&tables->shelf, view)->listed = FALSE;
}
