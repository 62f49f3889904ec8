#include "doors/cli/command.h"
#include "doors/cli/print.h"

static gboolean run_peek(SmewRun *run, GError **error)
{
    const char *given = smew_run_flag(run, "offset");
    gint64 offset = 0;
    if (given != NULL && !g_ascii_string_to_signed(given, 10, 0, G_MAXINT64, &offset, NULL))
        return smew_fail_usage(error, "--offset takes a row's number.");
    g_autoptr(json_object) arguments = json_object_new_object();
    /* A path is the terminal's, where a tool's is under a granted folder. */
    g_autofree char *path = g_file_test(run->operands[0], G_FILE_TEST_IS_REGULAR)
                                ? g_canonicalize_filename(run->operands[0], NULL)
                                : NULL;
    smew_json_set_text(arguments, "source", path ? path : run->operands[0]);
    smew_json_set_int(arguments, "offset", offset);
    g_autoptr(json_object) reply = smew_run_tool(run, "data_peek", arguments, error);
    if (reply == NULL)
        return FALSE;
    smew_print_table(smew_json_get(reply, "result"));
    smew_print_notes(smew_json_get(reply, "notes"));
    return TRUE;
}

const SmewCommand smew_command_peek = {
    .name = "peek",
    .operands = {"SOURCE"},
    .summary = "Show a file's cells as they were saved, with row numbers.",
    .details = "SOURCE is a table's name, or a file within the PATHs. Titles, totals and footnotes "
               "are all there.",
    .example = "smew peek sales ~/exports --offset 100",
    .flags = (const SmewFlag[]){{.name = "offset", .value = "ROW", .help = "Start after this row."},
                                {0}},
    .run = run_peek,
};
