#include "host/catalog/table.h"

#include "base/error.h"
#include "base/text.h"

static void free_file(gpointer data)
{
    SmewTableFile *file = data;
    g_free(file->path);
    g_free(file->label);
    g_free(file->member);
    g_free(file->part);
    json_object_put(file->partition);
    g_free(file);
}

SmewTable *smew_table_new(const char *name, const char *kind)
{
    SmewTable *table = g_new(SmewTable, 1);
    *table = (SmewTable){.name = g_strdup(name),
                         .title = g_strdup(name),
                         .kind = kind,
                         .files = g_ptr_array_new_with_free_func(free_file),
                         .options = json_object_new_object(),
                         .notes = json_object_new_array(),
                         .listed = TRUE};
    return table;
}

SmewTable *smew_table_new_query(const char *name, SmewOrigin origin, const char *sql)
{
    SmewTable *table = smew_table_new(name, origin == SMEW_ORIGIN_STEP ? "step" : "view");
    table->origin = origin;
    table->view_sql = g_strdup(sql);
    return table;
}

SmewTable *smew_table_copy(const SmewTable *table)
{
    SmewTable *copy = g_memdup2(table, sizeof *table);
    char **texts[] = {&copy->name,     &copy->title,        &copy->database,
                      &copy->schema,   &copy->path,         &copy->part,
                      &copy->view_sql, &copy->connected_as, &copy->identity};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    copy->files = g_ptr_array_new_with_free_func(free_file);
    for (guint i = 0; i < table->files->len; i++)
        smew_table_add_file(copy, table->files->pdata[i]);
    copy->members = table->members ? g_ptr_array_ref(table->members) : NULL;
    copy->reads = NULL;
    copy->options = smew_json_copy(table->options);
    copy->notes = smew_json_copy(table->notes);
    json_object_get(copy->ini);
    json_object_get(copy->entry);
    json_object_get(copy->spellings);
    return copy;
}

void smew_table_free(SmewTable *table)
{
    if (table == NULL)
        return;
    g_free(table->name);
    g_free(table->title);
    g_free(table->database);
    g_free(table->schema);
    g_free(table->path);
    g_free(table->part);
    g_free(table->identity);
    g_free(table->connected_as);
    g_free(table->view_sql);
    g_ptr_array_unref(table->files);
    g_clear_pointer(&table->members, g_ptr_array_unref);
    g_clear_pointer(&table->reads, g_ptr_array_unref);
    json_object_put(table->options);
    json_object_put(table->ini);
    json_object_put(table->entry);
    json_object_put(table->spellings);
    json_object_put(table->notes);
    g_free(table);
}

void smew_table_rename(SmewTable *table, const char *name)
{
    g_autofree char *old = table->name;
    table->name = g_strdup(name);
}

void smew_table_add_file(SmewTable *table, const SmewTableFile *file)
{
    SmewTableFile *copy = g_new(SmewTableFile, 1);
    *copy = (SmewTableFile){.path = g_strdup(file->path),
                            .label = g_utf8_make_valid(file->label, -1),
                            .member = g_strdup(file->member),
                            .kind = file->kind,
                            .part = g_strdup(file->part),
                            .partition = json_object_get(file->partition)};
    g_ptr_array_add(table->files, copy);
}

gboolean smew_table_admit(const SmewTable *table, GError **error)
{
    return !table->hides_rows ||
           smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                     "%s holds rows that _smew/tables.ini excludes. The other tables of its file "
                     "have names of their own.",
                     table->name);
}

char *smew_table_sql(const SmewTable *table)
{
    g_autofree char *name = smew_sql_name(table->name);
    if (table->database == NULL)
        return g_steal_pointer(&name);
    g_autofree char *database = smew_sql_name(table->database);
    g_autofree char *schema = smew_sql_name(table->schema ? table->schema : "main");
    return g_strjoin(".", database, schema, name, NULL);
}

void smew_skipped_add(json_object *skipped, const char *path, const char *reason)
{
    json_object *entry = smew_json_push(skipped, json_object_new_object());
    smew_json_set_text(entry, "path", path);
    smew_json_set_text(entry, "reason", reason);
}
