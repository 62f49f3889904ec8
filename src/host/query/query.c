#include "host/query/query.h"

#include "host/query/checks.h"
#include "host/query/guess.h"
#include "host/query/hints.h"
#include "host/query/information.h"
#include "host/query/reading_notes.h"
#include "host/query/remote.h"
#include "host/remote/inputs.h"

/* The reply's own keys, and the least that the rows are left. */
enum { FRAME_BYTES = 60, SMALLEST_TABLE = 300 };

/* Files by name and then views, so that queries over the same tables share a worker. */
static int in_mounting_order(gconstpointer a, gconstpointer b)
{
    const SmewTable *left = *(SmewTable *const *)a, *right = *(SmewTable *const *)b;
    if (left->view_sql != NULL || right->view_sql != NULL)
        return (left->view_sql != NULL) - (right->view_sql != NULL);
    return strcmp(left->name, right->name);
}

SmewQuery *smew_query_open(SmewCall *call, SmewTables *tables, const char *sql, SmewPolicy policy,
                           const SmewSessionOptions *options, GError **error)
{
    g_autoptr(SmewQuery) query = g_new0(SmewQuery, 1);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    query->call = call;
    query->tables = tables;
    g_autofree char *bound = smew_gate_bind(&call->access, sql, call->params, error);
    g_autofree char *text = bound == NULL || policy == SMEW_POLICY_STRICT
                                ? g_steal_pointer(&bound)
                                : smew_information_rewrite(tables, bound, error);
    g_auto(SmewGuess) guess = {.tables = tables, .sql = text, .options = options};
    query->itself =
        text ? smew_gate_query(tables, text, policy, (SmewMeanwhile){smew_guess_open, &guess},
                               &query->statement, &query->sql, wanted, error)
             : NULL;
    if (query->itself == NULL || query->sql == NULL)
        return NULL;
    SmewSessionOptions chosen = options ? *options : (SmewSessionOptions){0};
    /* Such a PIVOT leaves a type behind, and EXPLAIN ANALYZE may hold one. */
    chosen.single_use |= query->statement != SMEW_STATEMENT_SELECT;
    if (query->statement == SMEW_STATEMENT_CHANGE)
        chosen.copies = TRUE;
    g_ptr_array_sort(wanted, in_mounting_order);
    query->options = chosen;
    if (query->statement == SMEW_STATEMENT_SELECT && smew_guess_is_right(&guess, wanted)) {
        query->session = smew_guess_take(&guess, error);
        return query->session ? g_steal_pointer(&query) : NULL;
    }
    smew_guess_clear(&guess); /* its worker may yet serve */
    if (query->itself->connection != NULL)
        smew_query_open_remote(query, wanted, error);
    else
        query->session =
            smew_remote_session(tables, query->itself, wanted, SMEW_BRING_NEEDED, &chosen, error);
    return query->session ? g_steal_pointer(&query) : NULL;
}

void smew_query_free(SmewQuery *query)
{
    if (query == NULL)
        return;
    smew_session_free(query->session);
    smew_table_free(query->itself);
    g_free(query->rows_sql);
    g_free(query->sql);
    g_free(query);
}

static const char *rows_sql(SmewQuery *query, const SmewLimits *limits, GError **error)
{
    if (query->itself->connection == NULL)
        return query->sql;
    return smew_query_fetch(query, limits, error) ? query->rows_sql : NULL;
}

const char *smew_query_rows_sql(SmewQuery *query, GError **error)
{
    return rows_sql(query, NULL, error);
}

static gboolean is_checked(const SmewQuery *query)
{
    return query->statement == SMEW_STATEMENT_SELECT && query->call->access.settings->checks;
}

static void begin_checks(SmewQuery *query)
{
    if (is_checked(query) && !smew_remote_is_among(smew_session_tables(query->session)))
        smew_checks_begin(query->call->access.settings, query->session, query->sql);
}

json_object *smew_query_notes(SmewQuery *query, json_object *result)
{
    json_object *notes = json_object_new_array();
    if (is_checked(query) && smew_remote_is_among(smew_session_tables(query->session)))
        smew_query_check_remote(query, result, notes);
    else if (is_checked(query))
        smew_checks_run(query->tables, query->session, query->sql, result, notes);
    smew_reading_notes_add(query, result, notes);
    return notes;
}

json_object *smew_query_answer(SmewQuery *query, const SmewLimits *limits, GError **error)
{
    g_autoptr(json_object) cuts = json_object_new_array();
    SmewLimits for_rows = *limits;
    /* Rows can give way to notes later, but the first row's cells cannot. */
    if (limits->bytes > 0)
        for_rows.bytes = MAX(SMALLEST_TABLE, limits->bytes - FRAME_BYTES -
                                                 MIN(SMEW_QUERY_INFO_BYTES * 2, limits->bytes / 3));
    const char *sql = rows_sql(query, limits, error);
    if (sql == NULL)
        return NULL;
    begin_checks(query);
    json_object *table = smew_session_first_rows(query->session, sql, &for_rows, cuts, error);
    if (table == NULL) {
        smew_hints_add(query->session, error);
        return NULL;
    }
    json_object *reply = json_object_new_object();
    g_autoptr(json_object) found = smew_query_notes(query, table);
    json_object *notes = smew_notes_of(reply);
    smew_notes_merge(notes, cuts);
    smew_notes_merge(notes, found);
    smew_json_set(reply, "result", table);
    if (query->has_more)
        smew_json_set(table, "total_rows_available",
                      query->total > 0 ? json_object_new_int64(query->total) : NULL);
    else if (limits->counted)
        smew_session_count(query->session, sql, table);
    smew_fit_results(reply, table, limits->bytes);
    return reply;
}

json_object *smew_query_stream(SmewQuery *query, const char *format, gboolean for_spreadsheet,
                               SmewSinkFunc sink, gpointer sink_data, GError **error)
{
    g_auto(SmewStreamed) sent = {0};
    const char *sql = smew_query_rows_sql(query, error);
    if (sql == NULL)
        return NULL;
    begin_checks(query);
    const SmewRequest request = {
        smew_job_stream(&(SmewStreamJob){sql, format, for_spreadsheet}, &sent), .sink = sink,
        .sink_data = sink_data};
    if (!smew_session_ask(query->session, &request, error)) {
        smew_hints_add(query->session, error);
        return NULL;
    }
    json_object *reply = json_object_new_object();
    smew_json_set(reply, "notes", smew_query_notes(query, sent.head));
    if (sent.formulas > 0)
        smew_notes_add(
            smew_notes_of(reply), "formulas_as_text",
            "Text that a spreadsheet would run as a formula got a ' before it, in %" G_GINT64_FORMAT
            " of the cells. The other formats keep it unchanged.",
            sent.formulas);
    smew_json_set_int(reply, "row_count", sent.row_count);
    return reply;
}

json_object *smew_query_run(SmewCall *call, const char *sql, SmewPolicy policy,
                            const SmewLimits *limits, GError **error)
{
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    g_autoptr(SmewQuery) query =
        tables ? smew_query_open(call, tables, sql, policy, NULL, error) : NULL;
    return query ? smew_query_answer(query, limits, error) : NULL;
}
