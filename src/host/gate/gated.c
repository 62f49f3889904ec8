#include "host/gate/gated.h"

/* A view may hold rows as literals: a filter's keys, or a page's result. */
enum { MAX_QUERY_MIB = 1, MAX_VIEW_MIB = 4, MAX_VIEW_DEPTH = 32 };

static gboolean add_table(SmewTables *tables, SmewTable *table, GPtrArray *wanted, int depth,
                          GError **error);

static gboolean judge(SmewTables *tables, const char *sql, SmewPolicy policy, size_t max_mib,
                      SmewGated *verdict, GError **error)
{
    if (strlen(sql) > max_mib << 20)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A query has at most %zu MiB of text.",
                         max_mib);
    const SmewAccess *access = smew_tables_access(tables);
    const SmewRequest request = {smew_job_gate(&(SmewGateJob){sql, policy}, verdict),
                                 smew_engine_deadline(access->settings), .task = access->task};
    return smew_engine_ask(access->engine, SMEW_SQL_PROGRAM, access->settings, &request, error);
}

static gboolean add_named(SmewTables *tables, const SmewGated *verdict, GPtrArray *wanted,
                          GPtrArray *reads, int depth, GError **error)
{
    SMEW_JSON_EACH (named, verdict->tables) {
        g_autoptr(GError) why = NULL;
        SmewTable *table = smew_tables_resolve(tables, smew_json_text(named, "database"),
                                               smew_json_text(named, "schema"),
                                               smew_json_text(named, "name"), &why);
        if (table == NULL)
            return smew_fail(error,
                             why->code == SMEW_ERROR_SOURCE_UNKNOWN ? SMEW_ERROR_QUERY_REFUSED
                                                                    : why->code,
                             "%s", why->message);
        if (!add_table(tables, table, wanted, depth, error))
            return FALSE;
        if (reads != NULL && !g_ptr_array_find(reads, table, NULL))
            g_ptr_array_add(reads, table);
    }
    return TRUE;
}

static gboolean add_view(SmewTables *tables, SmewTable *view, GPtrArray *wanted, int depth,
                         GError **error)
{
    if (depth == MAX_VIEW_DEPTH)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "It reads itself, or is under %d others.",
                         MAX_VIEW_DEPTH);
    g_auto(SmewGated) verdict = {0};
    if (!judge(tables, view->view_sql, SMEW_POLICY_READ, MAX_VIEW_MIB, &verdict, error))
        return FALSE;
    if (verdict.statement == SMEW_STATEMENT_EXPLAIN)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "A view or step is one query, without EXPLAIN.");
    g_free(view->view_sql);
    view->view_sql = g_steal_pointer(&verdict.sql);
    view->reads_clock = verdict.reads_clock;
    view->finds_columns = verdict.statement == SMEW_STATEMENT_PIVOT;
    if (view->reads == NULL)
        view->reads = g_ptr_array_new();
    return add_named(tables, &verdict, wanted, view->reads, depth + 1, error);
}

static gboolean add_table(SmewTables *tables, SmewTable *table, GPtrArray *wanted, int depth,
                          GError **error)
{
    if (g_ptr_array_find(wanted, table, NULL))
        return TRUE;
    if (table->view_sql != NULL && !add_view(tables, table, wanted, depth, error)) {
        if (depth == 0)
            g_prefix_error(error, "In the view %s: ", table->name);
        return FALSE;
    }
    g_ptr_array_add(wanted, table);
    return TRUE;
}

SmewSession *smew_query_session(SmewTables *tables, const GPtrArray *wanted,
                                const SmewSessionOptions *options, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    for (guint i = 0; i < wanted->len; i++)
        if (!add_table(tables, wanted->pdata[i], needed, 0, error))
            return NULL;
    return smew_session_open(tables, needed, options, error);
}

char *smew_gate_bind(const SmewAccess *access, const char *sql, json_object *params, GError **error)
{
    if (strchr(sql, '$') == NULL)
        return g_strdup(sql);
    g_auto(SmewBoundSql) bound = {0};
    const SmewRequest request = {smew_job_params(&(SmewParamsJob){sql, params}, &bound),
                                 smew_engine_deadline(access->settings), .task = access->task};
    smew_engine_ask(access->engine, SMEW_SQL_PROGRAM, access->settings, &request, error);
    return g_steal_pointer(&bound.sql);
}

char *smew_gate_statement(SmewTables *tables, const char *sql, SmewPolicy policy,
                          SmewStatement *statement, GPtrArray *wanted, GError **error)
{
    g_auto(SmewGated) verdict = {0};
    if (!judge(tables, sql, policy, MAX_QUERY_MIB, &verdict, error) ||
        !add_named(tables, &verdict, wanted, NULL, 0, error))
        return NULL;
    *statement = verdict.statement;
    /* A change has no tree to tell which tables it names. */
    const GPtrArray *all = *statement == SMEW_STATEMENT_CHANGE ? smew_tables_list(tables) : NULL;
    for (guint i = 0; all != NULL && i < all->len; i++)
        if (((SmewTable *)all->pdata[i])->view_sql == NULL)
            add_table(tables, all->pdata[i], wanted, 0, NULL);
    return g_steal_pointer(&verdict.sql);
}
