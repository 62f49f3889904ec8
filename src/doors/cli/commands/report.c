#include "host/report/report.h"
#include "doors/cli/output.h"
#include "doors/cli/print.h"
#include "os/files.h"
#include <errno.h>
#include <stdio.h>

/* It reads one byte past the limit, for the report to be refused. */
static char *read_report(const SmewRun *run, GError **error)
{
    const char *given = run->operands[0];
    if (g_str_equal(given, "-"))
        return smew_run_text(run, 0, error);
    g_autofree char *path = smew_files_expand(given),
                    *out = smew_files_expand(smew_run_flag(run, "output"));
    g_autofree char *real = smew_files_resolve(path), *real_out = smew_files_resolve(out);
    if (g_str_equal(real, real_out))
        return smew_fail_null(
            error, SMEW_ERROR_WRITE_REFUSED,
            "%s is the report itself, and is never overwritten. Choose another name.", given);
    g_autofree char *text = g_malloc0(SMEW_REPORT_MAX_BYTES + 2);
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(text, 1, SMEW_REPORT_MAX_BYTES + 1, file) : 0;
    int cause = file == NULL || ferror(file) ? errno : 0;
    if (file != NULL)
        fclose(file);
    if (cause != 0)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "%s cannot be read: %s.", given,
                              g_strerror(cause));
    if (strlen(text) < length)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "%s is not Markdown saved as UTF-8.", given);
    return g_steal_pointer(&text);
}

static gboolean run_report(SmewRun *run, GError **error)
{
    const char *given = smew_run_flag(run, "output");
    int format = smew_report_format_of(given);
    if (format < 0)
        return smew_fail_usage(error, "The name after -o must end in .html, .xlsx or .md.");
    g_autofree char *markdown = read_report(run, error);
    g_autoptr(SmewOutput) output = markdown ? smew_output_open(run, error) : NULL;
    if (output == NULL)
        return FALSE;
    g_autofree char *stem = g_path_get_basename(given);
    *strrchr(stem, '.') = '\0';
    const SmewReportOrder order = {markdown,           run->call->params,        format,
                                   smew_outfile_write, smew_output_file(output), stem};
    g_autoptr(json_object) reply = smew_report_make(run->call, &order, error);
    if (reply == NULL || !smew_output_add_beside(output, smew_json_get(reply, "charts"), error) ||
        !smew_output_finish(output, error))
        return FALSE;
    smew_print_notes(smew_json_get(reply, "notes"));
    smew_print_format(stderr, SMEW_STYLE_DIM, "Wrote %s\n", given);
    return TRUE;
}

static const SmewFlag flags[] = {
    {.name = "output",
     .letter = 'o',
     .value = "FILE",
     .required = TRUE,
     .help = "The file to write: .html, .xlsx or .md."},
    SMEW_PARAM_FLAG,
    {0},
};

const SmewCommand smew_command_report = {
    .name = "report",
    .operands = {"FILE"},
    .summary = "Run a report, and write it as a page, a workbook or Markdown.",
    .details = "FILE is Markdown in which each fenced sql block is a query, or - for standard "
               "input. Markdown's charts are written beside it. If a block fails, its line is "
               "named and any earlier output is left as it was.",
    .example = "smew report review.md ~/exports --param month=2025-06 -o june.html",
    .flags = flags,
    .run = run_report,
};
