#include "doors/console/narrow.h"

#include "host/ask/scope.h"

/* An alias, such as `data` for a lone table, has the title of what it stands for. */
static json_object *scope_of(json_object *scopes, const SmewTable *table)
{
    SMEW_JSON_EACH (scope, scopes)
        if (smew_json_is(scope, "table", table->listed ? table->name : table->title))
            return scope;
    return NULL;
}

/* Points a scope, and each semi-join in it, at copies of its tables that no view will hide. */
static gboolean read_whole_tables(SmewTables *tables, json_object *source, GError **error)
{
    const char *name = smew_json_text(source, "table");
    if (name == NULL)
        return TRUE;
    const SmewTable *table = smew_tables_find(tables, name, error);
    if (table == NULL)
        return FALSE;
    /* No table's own name has a space. */
    g_autofree char *alias = g_strconcat("all ", table->name, NULL);
    smew_tables_add_alias(tables, alias, table);
    smew_json_set_text(source, "table", alias);
    SMEW_JSON_EACH (clause, smew_json_get(source, "clauses"))
        if (!read_whole_tables(tables, clause, error))
            return FALSE;
    return TRUE;
}

gboolean smew_narrow(SmewTables *tables, const GPtrArray *read, json_object *scopes, char **words,
                     GError **error)
{
    g_autoptr(json_object) views = json_object_new_object();
    g_autoptr(GString) said = g_string_new(NULL);
    for (guint i = 0; i < read->len; i++) {
        const SmewTable *table = read->pdata[i];
        json_object *scope = scope_of(scopes, table);
        if (scope == NULL)
            continue;
        /* The words come from the names that the reader knows. */
        g_autofree char *filter = NULL;
        g_autofree char *checked = smew_scope_sql(tables, scope, &filter, error);
        g_autoptr(json_object) over_whole = smew_json_copy(scope);
        if (checked == NULL || !read_whole_tables(tables, over_whole, error))
            return FALSE;
        g_autofree char *sql = smew_scope_sql(tables, over_whole, NULL, error);
        if (sql == NULL)
            return FALSE;
        smew_json_set_text(views, table->name, sql);
        if (filter != NULL)
            g_string_append_printf(said, "%s%s", said->len > 0 ? "; " : "", filter);
    }
    json_object_object_foreach (views, name, view)
        smew_tables_add_view(tables, name, json_object_get_string(view));
    if (said->len > 0)
        *words = g_strdup(said->str);
    return TRUE;
}
