#include "host/tools/export.h"
#include "doors/cli/output.h"
#include "doors/cli/print.h"

static gboolean run_export(SmewRun *run, GError **error)
{
    const char *given = smew_run_flag(run, "output"), *format = smew_export_format_of(given);
    if (format == NULL)
        return smew_fail_usage(error,
                               "The name after -o must end in .csv, .parquet, .jsonl or .xlsx.");
    g_autofree char *sql = smew_run_text(run, 0, error);
    g_autoptr(SmewOutput) output = sql ? smew_output_open(run, error) : NULL;
    g_autoptr(json_object) reply =
        output ? smew_export(run->call, sql, TRUE, format, smew_output_file(output), error) : NULL;
    if (reply == NULL || !smew_output_finish(output, error))
        return FALSE;
    smew_print_notes(smew_json_get(reply, "notes"));
    gint64 rows = smew_json_int(reply, "row_count", 0);
    smew_print_format(stderr, SMEW_STYLE_DIM, "Wrote %" G_GINT64_FORMAT " row%s to %s\n", rows,
                      rows == 1 ? "" : "s", given);
    return TRUE;
}

static const SmewFlag flags[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .required = TRUE,
     .help = "The file to write: .csv, .parquet, .jsonl or .xlsx."},
    SMEW_PARAM_FLAG,
    {0},
};

const SmewCommand smew_command_export = {
    .name = "export",
    .operands = {"SQL"},
    .summary = "Write every row of a query to a file.",
    .details =
        "The file's extension picks the format. The SQL may be a script, and in xlsx each of its "
        "queries gets a sheet. The file appears only once it is whole, and "
        "never takes the place of a source. The SQL may be - for standard input. There is no "
        "time limit unless timeout_s is set.",
    .example = "smew export 'FROM data WHERE amount > 100' sales.csv -o large.xlsx",
    .flags = flags,
    .run = run_export,
};
