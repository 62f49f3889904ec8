#include "host/catalog/make/shelf.h"

static void free_source(gpointer data)
{
    SmewSource *source = data;
    g_free(source->path);
    g_free(source->name);
    g_free(source->part);
    json_object_put(source->options);
    json_object_put(source->without);
    g_free(source);
}

void smew_shelf_init(SmewShelf *shelf, const SmewAccess *access)
{
    *shelf = (SmewShelf){
        .access = *access,
        .knowledge = smew_knowledge_new(access->fence),
        .ruled = g_ptr_array_new_with_free_func(g_free),
        .sources = g_ptr_array_new_with_free_func(free_source),
        .found = g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
        .strays = g_ptr_array_new_with_free_func((GDestroyNotify)smew_found_free),
        .tables = g_ptr_array_new_with_free_func((GDestroyNotify)smew_table_free),
        .by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .failures =
            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_error_free),
        .skipped = json_object_new_array(),
    };
}

void smew_shelf_clear(SmewShelf *shelf)
{
    g_hash_table_unref(shelf->by_name);
    g_hash_table_unref(shelf->failures);
    smew_plan_free(shelf->plan);
    GPtrArray *lists[] = {shelf->tables, shelf->found, shelf->strays, shelf->sources, shelf->ruled};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    smew_knowledge_free(shelf->knowledge);
    json_object_put(shelf->defaults);
    json_object_put(shelf->corrections);
    json_object_put(shelf->skipped);
}

static void unmake_groups(const GPtrArray *groups)
{
    for (guint i = 0; i < groups->len; i++) {
        SmewGroup *group = groups->pdata[i];
        group->is_made = group->has_table = FALSE;
    }
}

void smew_shelf_empty(SmewShelf *shelf, size_t skipped)
{
    g_hash_table_remove_all(shelf->by_name);
    g_hash_table_remove_all(shelf->failures);
    g_ptr_array_set_size(shelf->tables, 0);
    g_clear_pointer(&shelf->defaults, json_object_put);
    g_clear_pointer(&shelf->corrections, json_object_put);
    json_object_array_del_idx(shelf->skipped, skipped, smew_json_length(shelf->skipped) - skipped);
    for (guint i = 0; i < shelf->found->len; i++) {
        SmewFound *found = shelf->found->pdata[i];
        g_clear_pointer(&found->tables, g_ptr_array_unref);
        found->has_further = FALSE;
        found->holder = NULL;
    }
    if (shelf->plan != NULL) {
        unmake_groups(shelf->plan->series);
        unmake_groups(shelf->plan->families);
    }
}

gboolean smew_shelf_reopen(SmewShelf *shelf, const SmewAccess *access)
{
    shelf->access = *access;
    smew_knowledge_free(shelf->knowledge);
    shelf->knowledge = smew_knowledge_new(access->fence);
    for (guint i = 0; i < shelf->ruled->len; i++)
        smew_knowledge_visit(shelf->knowledge, shelf->ruled->pdata[i]);
    return smew_knowledge_is_sound(shelf->knowledge);
}

void smew_shelf_visit(SmewShelf *shelf, const char *path)
{
    g_ptr_array_add(shelf->ruled, g_strdup(path));
    smew_knowledge_visit(shelf->knowledge, path);
}

/* The engine, too, folds only ASCII letters. */
static char *key_of(const char *database, const char *schema, const char *name)
{
    g_autofree char *sql = smew_table_sql(
        &(SmewTable){.database = (char *)database, .schema = (char *)schema, .name = (char *)name});
    return g_ascii_strdown(sql, -1);
}

SmewTable *smew_shelf_get(const SmewShelf *shelf, const char *database, const char *schema,
                          const char *name)
{
    g_autofree char *key = key_of(database, schema, name);
    return g_hash_table_lookup(shelf->by_name, key);
}

SmewTable *smew_shelf_put(SmewShelf *shelf, SmewTable *table)
{
    SmewTable *hidden = smew_shelf_get(shelf, table->database, table->schema, table->name);
    if (hidden != NULL)
        hidden->listed = FALSE;
    g_ptr_array_add(shelf->tables, table);
    g_hash_table_insert(shelf->by_name, key_of(table->database, table->schema, table->name), table);
    return table;
}

SmewTable *smew_shelf_alias(SmewShelf *shelf, const SmewTable *table, const char *name)
{
    SmewTable *alias = smew_table_copy(table);
    smew_table_rename(alias, name);
    alias->listed = FALSE;
    return smew_shelf_put(shelf, alias);
}

gboolean smew_shelf_is_taken(const SmewShelf *shelf, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return smew_plan_has(shelf->plan, lower) || smew_shelf_get(shelf, NULL, NULL, name) != NULL;
}

gboolean smew_shelf_claim(SmewShelf *shelf, SmewTable *table, const char *wanted)
{
    g_autofree char *name = g_strdup(wanted);
    guint number = 1;
    while (smew_shelf_is_taken(shelf, name)) {
        g_free(name);
        name = g_strdup_printf("%s_%u", wanted, ++number);
    }
    smew_table_rename(table, name);
    return number == 1;
}

void smew_shelf_fail(SmewShelf *shelf, const SmewFound *found, GError *error)
{
    smew_skipped_add(shelf->skipped, found->place, error->message);
    if (found->is_page)
        g_error_free(error);
    else
        g_hash_table_insert(shelf->failures, found->named.name, error);
}
