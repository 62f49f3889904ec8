/* related.c: the tables that one table may join, without a look at the rest of a large folder. */
#include "base/naming.h"
#include "host/catalog/servers/connection.h"
#include "host/catalog/set.h"

enum { SMALL_PROJECT_FILES = 100, MOST_NAMED = 24 };

static void add(GPtrArray *related, const SmewTable *other, const SmewTable *table)
{
    gboolean is_itself = other != NULL && g_strcmp0(other->path, table->path) == 0 &&
                         g_str_equal(other->title, table->title);
    if (other != NULL && other->origin == SMEW_ORIGIN_FILES && !is_itself &&
        !g_ptr_array_find(related, other, NULL))
        g_ptr_array_add(related, (gpointer)other);
}

static void add_declared(SmewTables *tables, const SmewTable *table, GPtrArray *related)
{
    for (guint i = 0; i < tables->shelf.tables->len; i++) {
        const SmewTable *other = tables->shelf.tables->pdata[i];
        if (other->listed && g_strcmp0(other->path, table->path) == 0)
            add(related, other, table);
    }
    if (table->ini == NULL)
        return;
    json_object_object_foreach (table->ini, key, value) {
        const char *target = json_object_get_string(value);
        g_autofree char *name = g_strndup(target, strcspn(target, "."));
        if (g_str_has_prefix(key, "references.") && strchr(target, '.') != NULL)
            add(related, smew_tables_peek(tables, NULL, NULL, name), table);
    }
}

/* Tries the names that the column's words give: customer_id leads to customers and dim_customer. */
static void add_named_by(SmewTables *tables, const char *column, const SmewTable *table,
                         GPtrArray *related)
{
    static const char *const starts[] = {"", "dim_", "tbl_"}, *const endings[] = {"", "s", "es"};
    g_auto(GStrv) words = smew_naming_words(column);
    guint count = g_strv_length(words);
    if (count > 1 && smew_naming_is_key((const char *const *)words))
        g_clear_pointer(&words[--count], g_free);
    for (guint first = 0; first < count; first++) {
        g_autofree char *noun = g_strjoinv("_", words + first);
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        for (size_t i = 0; i < G_N_ELEMENTS(starts) * G_N_ELEMENTS(endings); i++)
            g_ptr_array_add(names, g_strconcat(starts[i / G_N_ELEMENTS(endings)], noun,
                                               endings[i % G_N_ELEMENTS(endings)], NULL));
        if (g_str_has_suffix(noun, "y"))
            g_ptr_array_add(names, g_strdup_printf("%.*sies", (int)strlen(noun) - 1, noun));
        for (guint i = 0; i < names->len && related->len < MOST_NAMED; i++) {
            const SmewNamed *named =
                g_hash_table_lookup(tables->shelf.plan->by_name, names->pdata[i]);
            if (named != NULL && (!named->group || named->group->files->len <= SMALL_PROJECT_FILES))
                add(related, smew_tables_get(tables, named->name), table);
        }
    }
}

/* A server's own keys, and those of tables.ini, are all that is known of its joins. */
static void add_referenced(SmewTables *tables, const SmewTable *table, GPtrArray *related)
{
    const GPtrArray *listed = smew_tables_list(tables);
    for (guint i = 0; i < listed->len; i++) {
        SmewTable *other = listed->pdata[i];
        gboolean is_meant = other->entry != table->entry && table->ini != NULL &&
                            strstr(smew_json_print(table->ini), other->name) != NULL;
        SMEW_JSON_EACH (key, smew_json_get(smew_connection_facts(table), "references"))
            is_meant |=
                other->entry != table->entry && smew_connection_is_target(other, table, key);
        if (is_meant)
            g_ptr_array_add(related, other);
    }
}

GPtrArray *smew_tables_related(SmewTables *tables, const SmewTable *table, json_object *columns)
{
    GPtrArray *related = g_ptr_array_new();
    smew_tables_plan(tables);
    if (table->origin == SMEW_ORIGIN_CONNECTION) {
        add_referenced(tables, table, related);
        return related;
    }
    if (tables->shelf.found->len <= SMALL_PROJECT_FILES) {
        const GPtrArray *listed = smew_tables_list_local(tables);
        for (guint i = 0; i < listed->len; i++)
            add(related, listed->pdata[i], table);
        return related;
    }
    SMEW_JSON_EACH (column, columns)
        if (smew_json_text(column, "name") != NULL)
            add_named_by(tables, smew_json_text(column, "name"), table, related);
    add_declared(tables, table, related);
    return related;
}
