#include "host/gate/gated.h"

#include "base/words.h"
#include "host/remote/inputs.h"

/* A view may hold rows as literals: a filter's keys, or a page's result. */
enum { MAX_QUERY_MIB = 1, MAX_VIEW_MIB = 4, MAX_VIEW_DEPTH = 32 };

#define UNPARSED_HINT                                                                              \
    "\nThe gate must be able to parse a server's SQL too. Where it cannot, use a function in "     \
    "place "                                                                                       \
    "of an operator, as jsonb_extract_path_text() for #>> and jsonb_exists() for ?, "              \
    "and put a name that DuckDB reserves in double quotes."

static gboolean add_table(SmewTables *tables, SmewTable *table, GPtrArray *wanted, int depth,
                          GError **error);

static gboolean judge(SmewTables *tables, const char *sql, SmewPolicy policy, size_t max_mib,
                      SmewMeanwhile meanwhile, SmewGated *verdict, GError **error)
{
    if (strlen(sql) > max_mib << 20)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "A query has at most %zu MiB of text.",
                         max_mib);
    const SmewAccess *access = smew_tables_access(tables);
    gboolean has_servers = smew_tables_connections(tables)->len > 0;
    const SmewRequest request = {(has_servers ? smew_job_gate_for_server : smew_job_gate)(
                                     &(SmewGateJob){sql, policy}, verdict),
                                 smew_engine_deadline(access->settings), .task = access->task,
                                 .meanwhile = meanwhile};
    g_autoptr(GError) why = NULL;
    if (smew_engine_ask(access->engine, SMEW_SQL_PROGRAM, access->settings, &request, &why))
        return TRUE;
    return smew_fail(error, why->code, "%s%s", why->message,
                     has_servers && why->code == SMEW_ERROR_SYNTAX ? UNPARSED_HINT : "");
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
        if (!g_ptr_array_find(reads, table, NULL))
            g_ptr_array_add(reads, table);
    }
    return TRUE;
}

/* The one connection that can run a query whole, or NULL. */
static SmewConnection *connection_of(const GPtrArray *reads)
{
    SmewConnection *connection = reads->len > 0 ? ((SmewTable *)reads->pdata[0])->connection : NULL;
    for (guint i = 1; i < reads->len; i++)
        if (((SmewTable *)reads->pdata[i])->connection != connection)
            return NULL;
    return connection;
}

/* Gives `query` what the gate found. An objection stands unless a server is to run it. */
static gboolean take_verdict(SmewTables *tables, SmewTable *query, const SmewGated *verdict,
                             GPtrArray *wanted, int depth, GError **error)
{
    g_clear_pointer(&query->reads, g_ptr_array_unref);
    g_autoptr(GPtrArray) reads = g_ptr_array_new();
    if (!add_named(tables, verdict, wanted, reads, depth, error))
        return FALSE;
    query->reads = g_ptr_array_ref(reads);
    json_object_put(query->spellings);
    query->spellings = json_object_get(verdict->tables);
    query->reads_clock = verdict->reads_clock;
    query->is_random = verdict->is_random;
    query->finds_columns = verdict->statement == SMEW_STATEMENT_PIVOT;
    query->connection = verdict->stays_here ? NULL : connection_of(reads);
    query->needs_server = verdict->objection.message != NULL;
    return !query->needs_server || query->connection != NULL ||
           smew_fail(error,
                     verdict->objection.is_refusal ? SMEW_ERROR_QUERY_REFUSED
                                                   : SMEW_ERROR_QUERY_FAILED,
                     "%s", verdict->objection.message);
}

static gboolean add_view(SmewTables *tables, SmewTable *view, GPtrArray *wanted, int depth,
                         GError **error)
{
    if (depth == MAX_VIEW_DEPTH)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "It reads itself, or is under %d others.",
                         MAX_VIEW_DEPTH);
    g_auto(SmewGated) verdict = {0};
    if (!judge(tables, view->view_sql, SMEW_POLICY_READ, MAX_VIEW_MIB, (SmewMeanwhile){0}, &verdict,
               error))
        return FALSE;
    if (verdict.statement == SMEW_STATEMENT_EXPLAIN)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "A view or step is one query, without EXPLAIN.");
    g_free(view->view_sql);
    view->view_sql = g_steal_pointer(&verdict.sql);
    return take_verdict(tables, view, &verdict, wanted, depth + 1, error);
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

static SmewSession *open_over(SmewTables *tables, const GPtrArray *wanted, SmewBringing bringing,
                              const SmewSessionOptions *options, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    for (guint i = 0; i < wanted->len; i++)
        if (!add_table(tables, wanted->pdata[i], needed, 0, error))
            return NULL;
    return smew_remote_session(tables, &(SmewTable){.reads = (GPtrArray *)wanted}, needed, bringing,
                               options, error);
}

SmewSession *smew_query_session(SmewTables *tables, const GPtrArray *wanted,
                                const SmewSessionOptions *options, GError **error)
{
    return open_over(tables, wanted, SMEW_BRING_NEEDED, options, error);
}

SmewSession *smew_query_outline(SmewTables *tables, const GPtrArray *wanted, GError **error)
{
    return open_over(tables, wanted, SMEW_BRING_COLUMNS, NULL, error);
}

gboolean smew_gate_table(SmewTables *tables, SmewTable *table, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    return add_table(tables, table, needed, 0, error);
}

SmewSession *smew_query_head(SmewTables *tables, SmewTable *table, gint64 rows, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, table);
    if (!smew_gate_table(tables, table, error))
        return NULL;
    if (table->connection == NULL || rows > SMEW_REMOTE_ROWS)
        return smew_query_session(tables, wanted, NULL, error);
    g_autofree char *list = smew_remote_columns(tables, table, NULL, error);
    g_autofree char *limit = g_strdup_printf("LIMIT %ld", rows);
    SmewBrought *head = list ? smew_remote_fetch_part(tables, list, table, limit, 0,
                                                      smew_remote_deadline(tables, NULL), error)
                             : NULL;
    return head ? smew_remote_hold(tables, table, head, NULL, error) : NULL;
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

/* Past EXPLAIN and its options, as the gate spelled them. */
static const char *explained(const char *passed)
{
    g_autoptr(GArray) words = smew_words_cut(passed);
    const SmewWord *word = (SmewWord *)words->data + 1;
    if (smew_word_is(word, " ( ") && smew_word_is(word + 1, " analyze format "))
        word = smew_word_closer(word) + 1;
    return word->start;
}

SmewTable *smew_gate_query(SmewTables *tables, const char *sql, SmewPolicy policy,
                           SmewMeanwhile meanwhile, SmewStatement *statement, char **passed,
                           GPtrArray *wanted, GError **error)
{
    g_auto(SmewGated) verdict = {0};
    if (!judge(tables, sql, policy, MAX_QUERY_MIB, meanwhile, &verdict, error))
        return NULL;
    *statement = verdict.statement;
    gboolean explains = *statement == SMEW_STATEMENT_EXPLAIN;
    g_autoptr(SmewTable) query =
        smew_table_new_query("", SMEW_ORIGIN_VIEW, explains ? explained(verdict.sql) : verdict.sql);
    if (!take_verdict(tables, query, &verdict, wanted, 0, error))
        return NULL;
    query->finds_columns |= explains && verdict.stays_here;
    if (explains && query->connection != NULL &&
        strlen(verdict.sql) - strlen(query->view_sql) > strlen("EXPLAIN "))
        return smew_fail_null(error, SMEW_ERROR_QUERY_REFUSED,
                              "On a server, EXPLAIN takes no option.");
    /* A change has no tree to tell which tables it names. */
    const GPtrArray *all = *statement == SMEW_STATEMENT_CHANGE ? smew_tables_list(tables) : NULL;
    for (guint i = 0; all != NULL && i < all->len; i++)
        if (((SmewTable *)all->pdata[i])->origin == SMEW_ORIGIN_FILES)
            add_table(tables, all->pdata[i], wanted, 0, NULL);
    *passed = g_steal_pointer(&verdict.sql);
    return g_steal_pointer(&query);
}

char *smew_gate_statement(SmewTables *tables, const char *sql, SmewPolicy policy,
                          SmewStatement *statement, GPtrArray *wanted, GError **error)
{
    char *passed = NULL;
    smew_table_free(smew_gate_query(tables, sql, policy, (SmewMeanwhile){0}, statement, &passed,
                                    wanted, error));
    return passed;
}
