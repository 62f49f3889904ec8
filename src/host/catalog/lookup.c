/* lookup.c: from a name in a query to a table, or to the reason why there is none. */
#include "base/notes.h"
#include "base/text.h"
#include "host/catalog/set.h"

enum { NEAREST_NAMED = 8 };
#define NONE_CONNECTED                                                                             \
    "No table is connected: name a data file or folder, as a PATH or with data_connect."

static gboolean is(const char *name, const char *word)
{
    return g_ascii_strcasecmp(name, word) == 0;
}

/* Names the first data file that was passed over, of those that would be called `name` (NULL: any).
 */
static void append_passed_over(GString *out, const SmewTables *tables, const char *name)
{
    SMEW_JSON_EACH (entry, tables->shelf.skipped) {
        const char *path = smew_json_text(entry, "path");
        g_autofree char *stem = NULL;
        g_autofree char *would_be = smew_format_of(path, &stem) ? smew_names_from(stem) : NULL;
        if (would_be != NULL && (name == NULL || is(name, would_be))) {
            g_string_append_printf(out, " %s was passed over. %s", path,
                                   smew_json_text(entry, "reason"));
            return;
        }
    }
}

void smew_tables_note_missing(SmewTables *tables, json_object *notes)
{
    gboolean is_empty = smew_tables_list(tables)->len == 0;
    for (guint i = 0; i < tables->found->len; i++) {
        const char *name = ((SmewFound *)tables->found->pdata[i])->name;
        const GError *failure = g_hash_table_lookup(tables->shelf.failures, name);
        if (failure != NULL)
            smew_notes_add(notes, "source_unreadable", "%s cannot be read. %s", name,
                           failure->message);
    }
    if (!is_empty || smew_tables_unreadable(tables) != NULL)
        return;
    g_autoptr(GString) message = g_string_new(NONE_CONNECTED);
    append_passed_over(message, tables, NULL);
    smew_notes_add(notes, "no_sources", "%s", message->str);
}

static SmewTable *fail_unknown(SmewTables *tables, const char *spelled, GError **error)
{
    if (error == NULL)
        return NULL;
    const GPtrArray *listed = smew_tables_list(tables);
    if (listed->len == 0 && tables->unavailable != NULL)
        return smew_fail_null(error, tables->unavailable->code, "%s", tables->unavailable->message);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < listed->len; i++) {
        const SmewTable *table = listed->pdata[i];
        g_ptr_array_add(names,
                        !table->database ? g_strdup(table->name)
                        : table->schema
                            ? g_strjoin(".", table->database, table->schema, table->name, NULL)
                            : g_strjoin(".", table->database, table->name, NULL));
    }
    g_autoptr(GPtrArray) nearest = smew_text_nearest(spelled, names, NEAREST_NAMED);
    g_autofree char *list = smew_text_list(nearest, NEAREST_NAMED);
    g_autoptr(GString) advice = g_string_new(NULL);
    if (names->len == 0)
        g_string_append(advice, NONE_CONNECTED);
    else if (names->len <= NEAREST_NAMED)
        g_string_printf(advice, "The tables are: %s.", list);
    else
        g_string_printf(advice, "The nearest of the %u tables are: %s.", names->len, list);
    append_passed_over(advice, tables, names->len > 0 ? spelled : NULL);
    SMEW_JSON_EACH (note, tables->notes)
        g_string_append_printf(advice, " %s", smew_json_text(note, "message"));
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNKNOWN, "There is no table \"%s\". %s", spelled,
                          advice->str);
}

static SmewTable *alias_lone_table(SmewTables *tables)
{
    const GPtrArray *listed = smew_tables_list(tables);
    const SmewTable *lone = NULL;
    for (guint i = 0; i < listed->len; i++) {
        const SmewTable *table = listed->pdata[i];
        if (table->view_sql == NULL && lone != NULL)
            return NULL;
        lone = table->view_sql == NULL ? table : lone;
    }
    if (lone == NULL || lone->database != NULL)
        return NULL;
    SmewTable *alias = smew_table_copy(lone);
    smew_table_rename(alias, "data");
    alias->listed = FALSE;
    return smew_shelf_put(&tables->shelf, alias);
}

SmewTable *smew_tables_find(SmewTables *tables, const char *name, GError **error)
{
    smew_tables_shelve(tables, name);
    SmewTable *table = smew_shelf_get(&tables->shelf, NULL, NULL, name);
    if (table == NULL && is(name, "data"))
        table = alias_lone_table(tables);
    if (table != NULL)
        return table;

    GHashTableIter each;
    gpointer base = NULL, failure = NULL;
    g_hash_table_iter_init(&each, tables->shelf.failures);
    while (g_hash_table_iter_next(&each, &base, &failure)) {
        size_t length = strlen(base);
        if ((is(name, "data") && tables->found->len == 1) ||
            (g_ascii_strncasecmp(name, base, length) == 0 && strchr("_", name[length]) != NULL)) {
            g_propagate_error(error, g_error_copy(failure));
            return NULL;
        }
    }
    return fail_unknown(tables, name, error);
}

/* A capital beyond ASCII is another name to the engine, so it gets a table of that spelling. */
static SmewTable *find_as_spelled(SmewTables *tables, const char *name, GError **error)
{
    g_autofree char *lower = g_utf8_strdown(name, -1);
    if (is(name, lower) || smew_shelf_get(&tables->shelf, NULL, NULL, name) != NULL)
        return smew_tables_find(tables, name, error);
    const SmewTable *table = smew_tables_find(tables, lower, error);
    SmewTable *alias = table ? smew_table_copy(table) : NULL;
    if (alias == NULL)
        return NULL;
    smew_table_rename(alias, name);
    alias->listed = FALSE;
    return smew_shelf_put(&tables->shelf, alias);
}

SmewTable *smew_tables_resolve(SmewTables *tables, const char *database, const char *schema,
                               const char *name, GError **error)
{
    if (*database == '\0' ? *schema == '\0' || is(schema, "main") || is(schema, "memory")
                          : is(database, "memory") && is(schema, "main"))
        return find_as_spelled(tables, name, error);
    SmewTable *table = *database == '\0' ? smew_shelf_get(&tables->shelf, schema, NULL, name)
                                         : smew_shelf_get(&tables->shelf, database, schema, name);
    g_autofree char *spelled = g_strjoin(".", database, schema, name, NULL);
    return table ? table : fail_unknown(tables, spelled + (*database == '\0'), error);
}

SmewTable *smew_tables_peek(SmewTables *tables, const char *database, const char *schema,
                            const char *name)
{
    return smew_tables_resolve(tables, database ? database : "", schema ? schema : "", name, NULL);
}
