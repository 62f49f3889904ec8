#include "host/query/query.h"
#include "doors/cli/answer.h"
#include "doors/cli/print.h"

const char *const smew_answer_formats[] = {"table", "csv", "json", "jsonl", "markdown", NULL};

static json_object *draw(SmewQuery *query, GError **error)
{
    gint64 rows = smew_print_is_terminal() ? query->call->access.settings->row_cap : 0;
    json_object *reply =
        smew_query_answer(query, &(SmewLimits){.rows = rows, .counted = TRUE}, error);
    if (reply != NULL)
        smew_print_table(smew_json_get(reply, "result"));
    return reply;
}

gboolean smew_answer_query(SmewRun *run, const char *sql, const char *format, GError **error)
{
    SmewCall *call = run->call;
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    if (tables == NULL)
        return FALSE;
    SmewSessionOptions options = {.no_time_limit = !call->access.settings->timeout_is_set};
    g_autoptr(SmewQuery) query =
        smew_query_open(call, tables, sql, SMEW_POLICY_READ, &options, error);
    if (query == NULL)
        return FALSE;

    if (format == NULL)
        format = smew_print_is_terminal() ? "table" : "csv";
    g_autoptr(json_object) reply =
        g_str_equal(format, "table")
            ? draw(query, error)
            : smew_query_stream(query, format, FALSE, smew_print_data, NULL, error);
    smew_print_notes(smew_json_get(reply, "notes"));
    return reply != NULL;
}

static gboolean run_query(SmewRun *run, GError **error)
{
    g_autofree char *sql = smew_run_text(run, 0, error);
    return sql != NULL && smew_answer_query(run, sql, smew_run_flag(run, "format"), error);
}

const SmewCommand smew_command_query = {
    .name = "query",
    .operands = {"SQL"},
    .summary = "Run one read-only SQL query, and print its rows.",
    .details = "The SQL is DuckDB's, and may be - for standard input. A table on a terminal shows "
               "the first row_cap rows; all other output has every row. There is no time limit "
               "unless timeout_s is set.",
    .example = "smew query \"SELECT region, sum(amount) FROM data GROUP BY ALL\" sales.csv",
    .flags = (const SmewFlag[]){SMEW_FORMAT_FLAG, {0}},
    .run = run_query,
};
