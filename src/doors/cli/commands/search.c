#include "doors/cli/command.h"
#include "doors/cli/print.h"

static gboolean run_search(SmewRun *run, GError **error)
{
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set_text(arguments, "text", run->operands[0]);
    g_autoptr(json_object) reply = smew_run_tool(run, "data_search", arguments, error);
    if (reply == NULL)
        return FALSE;
    json_object *hits = smew_json_get(reply, "hits");
    if (smew_json_length(hits) > 0)
        smew_print_records(hits, (const char *[]){"table", "column", "value", "count", NULL}, NULL);
    else
        smew_print_text(stderr, SMEW_STYLE_PLAIN, "No name, title or cell holds that.\n");
    smew_print_notes(smew_json_get(reply, "notes"));
    return TRUE;
}

const SmewCommand smew_command_search = {
    .name = "search",
    .operands = {"TEXT"},
    .summary = "Find a word or value in the tables' names, titles and cells.",
    .example = "smew search 'Coast Guard' ~/exports",
    .run = run_search,
};
