/* routes.c: tables that a call names itself, whatever is connected. */
#include "base/naming.h"
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/make/files.h"
#include "host/catalog/set.h"

enum { PARTS_NAMED = 20 };

/* The index of `part`, as spelled or else as a table's name; -1 if it has none. */
static int index_of(const GPtrArray *inside, const char *part)
{
    g_autofree char *wanted = smew_names_from(g_str_has_prefix(part, "main.") ? part + 5 : part);
    int near = -1;
    for (int i = (int)inside->len - 1; i >= 0; i--) {
        const SmewTable *table = inside->pdata[i];
        const char *title = table->is_further && table->part ? strrchr(table->part, '/') : NULL;
        g_autofree char *name = smew_names_from(title         ? title
                                                : table->part ? table->part
                                                              : table->title);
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
    g_autoptr(json_object) record = json_object_new_object();
    smew_json_set(record, "path", json_object_new_string(folder));
    smew_tables_set_defaults(set, options);
    if (!smew_tables_add_record(set, record, error))
        return NULL;
    const SmewTable *table = smew_tables_find(set, part ? part : "data", error);
    if (table != NULL && table->view_sql != NULL)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN,
                              "%s is a saved view. Connect %s, and use data_query.", part, folder);
    GPtrArray *one = table ? g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free) : NULL;
    if (one == NULL)
        return NULL;
    g_ptr_array_add(one, smew_table_copy(table));
    smew_notes_merge(((SmewTable *)one->pdata[0])->notes, smew_tables_notes(set));
    return one;
}

/* The tables of a file that are not excluded, with the further ones if `part` may be among those.
 * Owned; never empty. */
static GPtrArray *tables_in(SmewTables *tables, SmewFound *file, const char *part,
                            json_object *options, GError **error)
{
    file->named.name = g_strdup(file->key);
    smew_tables_set_defaults(tables, options);
    GPtrArray *inside = smew_file_tables(&tables->shelf, file, error);
    if (inside != NULL && part != NULL && index_of(inside, part) < 0)
        g_ptr_array_extend_and_steal(inside,
                                     smew_file_further_tables(&tables->shelf, file, inside));
    smew_tables_set_defaults(tables, NULL);
    return inside;
}

gboolean smew_tables_add_one(SmewTables *tables, const char *path, const char *part,
                             const char *name, json_object *options, GError **error)
{
    g_autoptr(SmewFound) file = NULL;
    g_autofree char *real = smew_tables_locate(tables, path, NULL, &file, error);
    if (real == NULL)
        return FALSE;
    if (file != NULL && file->format->is_archive)
        g_clear_pointer(&file, smew_found_free);
    g_autoptr(GPtrArray) inside =
        file ? tables_in(tables, file, part, options, error)
             : tables_under(&tables->shelf.access, real, part, options, error);
    gboolean has_parts = file != NULL && (file->format->has_parts || (inside && inside->len > 1));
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
    g_autoptr(GPtrArray) inside = real ? tables_in(tables, file, NULL, NULL, error) : NULL;
    for (guint i = 0; inside != NULL && i < inside->len; i++) {
        SmewTable *table = g_steal_pointer(&inside->pdata[i]);
        size_t skip = table->schema ? strlen(table->schema) + 1 : 0;
        smew_table_rename(table, table->part + MIN(skip, strlen(table->part)));
        table->database = g_strdup(alias);
        smew_shelf_put(&tables->shelf, table);
    }
    return inside != NULL;
}

gboolean smew_tables_excludes(SmewTables *tables, const char *real, const char *part)
{
    SmewKnowledge *knowledge = tables->shelf.knowledge;
    g_autoptr(SmewFound) file = smew_found_new(real, real, "");
    g_autofree char *sheet = part ? smew_names_from(part) : NULL;
    smew_knowledge_visit(knowledge, real);
    g_autoptr(json_object) section =
        smew_knowledge_section(knowledge, file, &(SmewInner){sheet, NULL}, &(gboolean){FALSE});
    return smew_sections_exclude(section) || !smew_knowledge_admit(knowledge, real, NULL);
}

void smew_tables_add_view(SmewTables *tables, const char *name, const char *sql)
{
    smew_tables_get(tables, name); /* so that no table comes to hide it later */
    SmewTable *view = smew_table_new_query(name, SMEW_ORIGIN_VIEW, sql);
    smew_shelf_put(&tables->shelf, view)->listed = FALSE;
}
