#include "host/query/query.h"

#include "host/query/checks.h"
#include "host/query/gated.h"
#include "host/query/hints.h"

/* What is set aside before the notes are known, and the least that the rows are left. */
enum { NOTES_ALLOWANCE = 400, FRAME_BYTES = 60, SMALLEST_TABLE = 300 };

SmewSession *smew_query_session(SmewTables *tables, const GPtrArray *wanted,
                                const SmewSessionOptions *options, GError **error)
{
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    for (guint i = 0; i < wanted->len; i++)
        if (!smew_gate_table(tables, wanted->pdata[i], needed, error))
            return NULL;
    return smew_session_open(tables, needed, options, error);
}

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
    query->sql = smew_gate_statement(tables, sql, policy, &query->statement, wanted, error);
    if (query->sql == NULL)
        return NULL;
    SmewSessionOptions chosen = options ? *options : (SmewSessionOptions){0};
    /* Such a PIVOT leaves a type behind, and EXPLAIN ANALYZE may hold one. */
    chosen.single_use |= query->statement != SMEW_STATEMENT_SELECT;
    if (query->statement == SMEW_STATEMENT_CHANGE) {
        chosen.copies = TRUE;
        chosen.writable = NULL;
    }
    g_ptr_array_sort(wanted, in_mounting_order);
    query->session = smew_session_open(tables, wanted, &chosen, error);
    return query->session ? g_steal_pointer(&query) : NULL;
}

void smew_query_free(SmewQuery *query)
{
    if (query == NULL)
        return;
    smew_session_free(query->session);
    g_free(query->sql);
    g_free(query);
}

static json_object *reading_notes(SmewQuery *query)
{
    json_object *notes = json_object_new_array();
    smew_notes_merge(notes, smew_tables_notes(query->tables));
    smew_notes_merge(notes, smew_session_notes(query->session));
    return notes;
}

/* The checks' notes come first, so that they are the last to be cut. */
json_object *smew_query_notes(SmewQuery *query, json_object *result)
{
    json_object *notes = json_object_new_array();
    if (query->statement == SMEW_STATEMENT_SELECT && query->call->access.settings->checks)
        smew_checks_run(query->tables, query->session, query->sql, result, notes);
    g_autoptr(json_object) reading = reading_notes(query);
    smew_notes_merge(notes, reading);
    return notes;
}

/* Drops rows until the reply fits, for notes that were longer than their allowance. */
static void make_room(json_object *reply, gint64 bytes)
{
    json_object *table = smew_json_get(reply, "result"), *rows = smew_json_get(table, "rows");
    size_t count = smew_json_length(rows);
    gint64 excess = smew_json_trim(rows, smew_json_size(reply) + FRAME_BYTES - bytes, 1);
    if (smew_json_length(rows) < count) {
        smew_json_set_int(table, "row_count", (gint64)smew_json_length(rows));
        smew_json_set_bool(table, "truncated", TRUE);
    }
    if (excess > 0)
        smew_notes_fit(smew_notes_of(reply), MAX(0, smew_json_size(smew_notes_of(reply)) - excess));
}

json_object *smew_query_answer(SmewQuery *query, const SmewLimits *limits, GError **error)
{
    g_autoptr(json_object) cuts = json_object_new_array(), reading = reading_notes(query);
    SmewLimits for_rows = *limits;
    gint64 most_for_notes = limits->bytes / 3;
    if (limits->bytes > 0)
        for_rows.bytes =
            MAX(SMALLEST_TABLE, limits->bytes - FRAME_BYTES -
                                    MIN(smew_json_size(reading) + NOTES_ALLOWANCE, most_for_notes));
    json_object *table =
        smew_session_first_rows(query->session, query->sql, &for_rows, cuts, error);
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
    if (limits->counted)
        smew_session_count(query->session, query->sql, table);
    if (limits->bytes > 0) {
        smew_notes_fit(notes,
                       MAX(most_for_notes, limits->bytes - FRAME_BYTES - smew_json_size(table)));
        make_room(reply, limits->bytes);
    }
    return reply;
}

json_object *smew_query_stream(SmewQuery *query, const char *format, gboolean for_spreadsheet,
                               SmewSinkFunc sink, gpointer sink_data, GError **error)
{
    g_auto(SmewStreamed) sent = {0};
    const SmewRequest request = {
        smew_job_stream(&(SmewStreamJob){query->sql, format, for_spreadsheet}, &sent), .sink = sink,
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
