/* SQL from the editor, the filter bar and the board. All of it passes the gate. */
#include "base/text.h"
#include "doors/console/console.h"
#include "doors/console/narrow.h"
#include "doors/console/records.h"
#include "host/ask/scope.h"
#include "host/query/query.h"

enum { MAX_FILTER_BYTES = 600 };

static const SmewLimits limits = {.rows = 1000, .bytes = (gint64)4 * 1024 * 1024, .counted = TRUE};

/* {sql, filter, notes, result}. `filter` (in words) may be NULL. */
static json_object *answer_of(SmewQuery *query, const char *sql, const char *filter, GError **error)
{
    json_object *answer = smew_query_answer(query, &limits, error);
    if (answer == NULL)
        return NULL;
    g_autofree char *shown = filter ? smew_text_shorten(filter, MAX_FILTER_BYTES) : NULL;
    smew_json_set_text(answer, "sql", sql);
    smew_json_set_text(answer, "filter", shown);
    return answer;
}

static gboolean reads_scope(const SmewQuery *query)
{
    const GPtrArray *read = smew_session_tables(query->session);
    for (guint i = 0; i < read->len; i++)
        if (g_str_equal(((const SmewTable *)read->pdata[i])->name, "scope"))
            return TRUE;
    return FALSE;
}

/* The editor's SQL means what it says: only the table `scope` is filtered. */
json_object *smew_console_run(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    const char *sql = smew_json_text(visit->body, "sql");
    if (sql == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no `sql` to run.");
    g_autofree char *filter = NULL;
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (!tables || !smew_scope_add(tables, smew_json_get(visit->body, "scope"), &filter, error))
        return NULL;
    g_autoptr(SmewQuery) query = smew_query_open(call, tables, sql, SMEW_POLICY_READ, NULL, error);
    if (query == NULL)
        return NULL;
    return answer_of(query, sql, reads_scope(query) ? filter : NULL, error);
}

/* A pin's `scope` is its whole table, which is then narrowed like any other that the pin reads. */
static void add_whole_scope(SmewTables *tables, const char *scope_table)
{
    if (scope_table == NULL)
        return;
    g_autofree char *quoted = smew_sql_name(scope_table);
    g_autofree char *whole = g_strconcat("SELECT * FROM ", quoted, NULL);
    smew_tables_add_view(tables, "scope", whole);
}

json_object *smew_console_run_pin(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    g_autoptr(json_object) pin = smew_record_get(call->state, "pin", visit->id, error);
    g_autoptr(SmewTables) tables =
        pin ? smew_catalog_tables(call->catalog, &call->access, error) : NULL;
    if (tables == NULL)
        return NULL;
    add_whole_scope(tables, smew_json_text(pin, "scope_table"));
    const char *sql = smew_json_text(pin, "sql");
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    SmewStatement statement;
    g_autofree char *gated =
        smew_gate_statement(tables, sql, SMEW_POLICY_READ, &statement, read, error);
    g_autofree char *filter = NULL;
    if (!gated || !smew_narrow(tables, read, smew_json_get(visit->body, "scopes"), &filter, error))
        return NULL;
    g_autoptr(SmewQuery) query = smew_query_open(call, tables, sql, SMEW_POLICY_READ, NULL, error);
    return query ? answer_of(query, sql, filter, error) : NULL;
}
