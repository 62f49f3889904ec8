#include "base/words.h"
#include "doors/cli/answer.h"
#include "doors/cli/print.h"
#include "host/query/script.h"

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

typedef struct {
    SmewRun *run;
    SmewAnswering *how;
    gboolean has_printed;
} Printer;

/* `sql`, with the last query inside it if it reads that. Owned. */
static char *with_last(const char *sql, const GString *last)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    for (guint i = 1; last != NULL && last->len > 0 && i < words->len; i++) {
        const SmewWord *word = &g_array_index(words, SmewWord, i);
        if (smew_word_is(word, " _ ") &&
            smew_word_is(word - 1, " from join , pivot unpivot summarize describe "))
            return g_strdup_printf("WITH _ AS (%s\n) FROM (%s\n)", last->str, sql);
    }
    return g_strdup(sql);
}

static gboolean print_answer(SmewTables *tables, const char *typed, gpointer data, GError **error)
{
    Printer *printer = data;
    g_autofree char *sql = with_last(typed, printer->how->last);
    SmewCall *call = printer->run->call;
    const char *format = printer->how->format;
    SmewSessionOptions options = {.no_time_limit = !call->access.settings->timeout_is_set};
    g_autoptr(SmewQuery) query =
        smew_query_open(call, tables, sql, SMEW_POLICY_READ, &options, error);
    if (query == NULL)
        return FALSE;

    if (format == NULL)
        format = smew_print_is_terminal() ? "table" : "csv";
    if (printer->has_printed && !g_str_has_prefix(format, "json"))
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "\n");
    printer->has_printed = TRUE;
    g_autoptr(json_object) reply =
        g_str_equal(format, "table")
            ? draw(query, error)
            : smew_query_stream(query, format, FALSE, smew_print_data, NULL, error);
    smew_print_notes(smew_json_get(reply, "notes"));
    if (reply != NULL && printer->how->last != NULL)
        g_string_assign(printer->how->last, sql);
    return reply != NULL;
}

gboolean smew_answer_script(SmewRun *run, const char *text, SmewAnswering *how, GError **error)
{
    const SmewScript script = {how->span, print_answer, &(Printer){run, how, FALSE}, NULL};
    return smew_script_run(run->call, text, &script, error);
}

static gboolean run_query(SmewRun *run, GError **error)
{
    g_autofree char *sql = smew_run_text(run, 0, error);
    SmewAnswering how = {smew_run_flag(run, "format"), SMEW_FOR_THIS_RUN, NULL};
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
