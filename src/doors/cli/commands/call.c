#include "doors/cli/command.h"
#include "doors/cli/print.h"

static json_object *reply_to(SmewRun *run)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = smew_run_text(run, 1, &error);
    if (text != NULL)
        return smew_call_tool_text(run->call, run->operands[0], text);
    json_object *reply = json_object_new_object();
    smew_json_set(reply, "error", smew_error_to_json(error));
    return reply;
}

static gboolean run_call(SmewRun *run, G_GNUC_UNUSED GError **error)
{
    run->call->for_person = FALSE;
    g_autoptr(json_object) reply = reply_to(run);
    g_autofree char *line = g_strconcat(smew_json_print(reply), "\n", NULL);
    smew_print_data(line, strlen(line), NULL, NULL);
    return smew_json_get(reply, "error") == NULL;
}

const SmewCommand smew_command_call = {
    .name = "call",
    .operands = {"TOOL", "JSON"},
    .summary = "Call one tool, and print its reply as JSON.",
    .details = "JSON is the tool's arguments, and may be - for standard input. The reply is the "
               "one that a model gets over MCP, within the same limits. A failure is printed as "
               "JSON too, with exit status 1.",
    .example = "smew call data_query '{\"sql\": \"SELECT count(*) FROM data\"}' sales.csv",
    .sources = SMEW_SOURCES_REMEMBERED,
    .run = run_call,
};
