/* lookup.c: from a name as a query spells it to a table. */
#include "base/text.h"
#include "host/catalog/servers/servers.h"
#include "host/catalog/set.h"

enum { CHOICES_NAMED = 8 };

static gboolean is(const char *name, const char *word)
{
    return g_ascii_strcasecmp(name, word) == 0;
}

static SmewTable *fail_ambiguous(const char *name, const GPtrArray *meant, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < meant->len; i++)
        g_ptr_array_add(names, ((SmewTable *)meant->pdata[i])->name);
    g_autofree char *list = smew_text_list(names, CHOICES_NAMED);
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN,
                          "More than one table is called \"%s\". Name one of: %s.", name, list);
}

/* The engine knows a table by one name, so each other spelling gets a table of its own. */
SmewTable *smew_tables_find(SmewTables *tables, const char *name, GError **error)
{
    SmewTable *table = smew_tables_get(tables, name);
    if (table != NULL)
        return table;
    /* A path is never a name, however like one it looks. */
    g_autofree char *key = strpbrk(name, "./") ? g_utf8_strdown(name, -1) : smew_names_from(name);
    table = is(key, name) ? NULL : smew_tables_get(tables, key);
    if (table != NULL && table->origin != SMEW_ORIGIN_STEP)
        return smew_shelf_alias(&tables->shelf, table, name);

    g_autoptr(GPtrArray) meant = *key ? smew_tables_meant_by(tables, key) : g_ptr_array_new();
    if (meant->len == 1 && is(((SmewTable *)meant->pdata[0])->name, name))
        return meant->pdata[0];
    if (meant->len == 1)
        return smew_shelf_alias(&tables->shelf, meant->pdata[0], name);
    return meant->len > 1 ? fail_ambiguous(name, meant, error)
                          : smew_tables_fail_unknown(tables, name, error);
}

SmewTable *smew_tables_resolve(SmewTables *tables, const char *database, const char *schema,
                               const char *name, GError **error)
{
    if (*database == '\0' ? *schema == '\0' || is(schema, "main") || is(schema, "memory")
                          : is(database, "memory") && is(schema, "main"))
        return smew_tables_find(tables, name, error);
    SmewTable *table = *database == '\0' ? smew_shelf_get(&tables->shelf, schema, NULL, name)
                                         : smew_shelf_get(&tables->shelf, database, schema, name);
    table = table ? table : smew_servers_resolve(tables, database, schema, name);
    g_autofree char *spelled = g_strjoin(".", database, schema, name, NULL);
    return table ? table : smew_tables_fail_unknown(tables, spelled + (*database == '\0'), error);
}

SmewTable *smew_tables_peek(SmewTables *tables, const char *database, const char *schema,
                            const char *name)
{
    return smew_tables_resolve(tables, database ? database : "", schema ? schema : "", name, NULL);
}
