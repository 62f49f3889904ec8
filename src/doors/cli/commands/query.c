#include "doors/cli/answer.h"
#include "doors/cli/print.h"

const char *const smew_answer_formats[] = {"table", "csv", "json", "jsonl", "markdown", NULL};

static void leave_a_line(guint index)
{
    if (index > 0)
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "\n");
}

static void print_reply(json_object *reply)
{
    if (smew_json_get(reply, "result") != NULL)
        smew_print_table(smew_json_get(reply, "result"));
    smew_print_notes(smew_json_get(reply, "notes"));
}

gboolean smew_answer_script(SmewRun *run, const char *text, const SmewPrinting *how, GError **error)
{
    gboolean is_terminal = smew_print_is_terminal();
    const char *format = how->format ? how->format : is_terminal ? "table" : "csv";
    const SmewAnswering answering = {.span = how->span,
                                     .format = g_str_equal(format, "table") ? NULL : format,
                                     .table_rows =
                                         is_terminal ? run->call->access.settings->row_cap : 0,
                                     .last = how->last,
                                     .begin = leave_a_line,
                                     .sink = smew_print_data,
                                     .end = print_reply};
    return smew_direct_answer(run->call, text, &answering, error);
}

static gboolean run_query(SmewRun *run, GError **error)
{
    g_autofree char *sql = smew_run_text(run, 0, error);
    SmewPrinting how = {smew_run_flag(run, "format"), SMEW_FOR_THIS_RUN, NULL};
    return sql != NULL && smew_answer_script(run, sql, &how, error);
}

const SmewCommand smew_command_query = {
    .name = "query",
    .operands = {"SQL"},
    .summary = "Run a read-only SQL query or script, and print its rows.",
    .details = "The SQL is DuckDB's, and may be - for standard input. In a script, CREATE TABLE "
               "name AS query makes a step that lasts for this run. A table on a terminal shows "
               "the first row_cap rows; all other output has every row. There is no time limit "
               "unless timeout_s is set.",
    .example = "smew query \"SELECT region, sum(amount) FROM data GROUP BY ALL\" sales.csv",
    .flags = (const SmewFlag[]){SMEW_FORMAT_FLAG, SMEW_PARAM_FLAG, {0}},
    .run = run_query,
};
