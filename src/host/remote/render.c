#include "host/remote/render.h"

/* Steps that each read the last one twice would double it at every step. */
enum { MAX_TEXT_MIB = 8 };

SmewTable *smew_remote_spelled(SmewTables *tables, json_object *spelling)
{
    return smew_tables_peek(tables, smew_json_text(spelling, "database"),
                            smew_json_text(spelling, "schema"), smew_json_text(spelling, "name"));
}

static void add_names(json_object *all, json_object *more)
{
    SMEW_JSON_EACH (name, more) {
        gboolean is_new = TRUE;
        SMEW_JSON_EACH (known, all)
            is_new &= !json_object_equal(known, name);
        if (is_new)
            smew_json_push(all, json_object_get(name));
    }
}

typedef struct {
    SmewTables *tables;
    GHashTable *texts; /* of each view so far */
    SmewRendered *all;
    GError **error;
} Renderer;

static const char *text_of(const Renderer *renderer, const SmewTable *query);

/* What stands for `table` in a FROM; owned. */
static char *source_of(const Renderer *renderer, const SmewTable *table)
{
    if (table->view_sql == NULL)
        return smew_connection_table_sql(table);
    const char *text = text_of(renderer, table);
    return text ? g_strconcat("(", text, ")", NULL) : NULL;
}

static const char *text_of(const Renderer *renderer, const SmewTable *query)
{
    if (g_hash_table_contains(renderer->texts, query))
        return g_hash_table_lookup(renderer->texts, query);
    g_autoptr(json_object) named = smew_json_copy(query->spellings);
    size_t bytes = 0;
    SMEW_JSON_EACH (spelling, named) {
        const SmewTable *table = smew_remote_spelled(renderer->tables, spelling);
        g_autofree char *source = source_of(renderer, table);
        if (source == NULL)
            return NULL;
        if ((bytes += strlen(source)) > (size_t)MAX_TEXT_MIB << 20)
            return smew_fail_null(renderer->error, SMEW_ERROR_QUERY_REFUSED,
                                  "With its steps written out, the query has more than %d MiB.",
                                  MAX_TEXT_MIB);
        smew_json_set_text(spelling, "sql", source);
        smew_json_set_text(spelling, "bare", smew_json_text(table->entry, "name"));
    }
    const SmewAccess *access = smew_tables_access(renderer->tables);
    g_auto(SmewRendered) own = {0};
    const SmewRequest request = {
        smew_job_server_sql(&(SmewTablesJob){query->view_sql, named}, &own),
        smew_engine_deadline(access->settings), .task = access->task};
    if (!smew_engine_ask(access->engine, SMEW_SQL_PROGRAM, access->settings, &request,
                         renderer->error))
        return NULL;
    add_names(renderer->all->calls, own.calls);
    add_names(renderer->all->fields, own.fields);
    g_hash_table_insert(renderer->texts, (gpointer)query, g_steal_pointer(&own.sql));
    return g_hash_table_lookup(renderer->texts, query);
}

static GHashTable *begin(SmewRendered *rendered)
{
    *rendered = (SmewRendered){NULL, json_object_new_array(), json_object_new_array()};
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

gboolean smew_remote_render(SmewTables *tables, const SmewTable *query, SmewRendered *rendered,
                            GError **error)
{
    g_autoptr(GHashTable) texts = begin(rendered);
    rendered->sql = g_strdup(text_of(&(Renderer){tables, texts, rendered, error}, query));
    return rendered->sql != NULL;
}

gboolean smew_remote_select(SmewTables *tables, const char *list, const SmewTable *table,
                            const char *rest, SmewRendered *rendered, GError **error)
{
    g_autoptr(GHashTable) texts = begin(rendered);
    g_autofree char *source = source_of(&(Renderer){tables, texts, rendered, error}, table);
    if (source != NULL)
        rendered->sql = g_strdup_printf("SELECT %s FROM %s AS t %s", list, source, rest);
    return source != NULL;
}
