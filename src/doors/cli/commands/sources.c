#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "os/files.h"

static const char *from_here(const char *path, const char *here)
{
    if (path == NULL || here == NULL || strlen(here) == 1 || !smew_files_within(path, here))
        return path;
    return path[strlen(here)] ? path + strlen(here) + 1 : ".";
}

static void print_sources(json_object *sources)
{
    g_autofree char *here = realpath(".", NULL);
    SMEW_JSON_EACH (source, sources)
        smew_json_set_text(source, "path", from_here(smew_json_text(source, "path"), here));
    smew_print_records(sources,
                       (const char *[]){"name", "kind", "row_count", "column_count", "path", NULL},
                       (const char *[]){"table", "kind", "rows", "columns", "path"});
}

static void print_references(json_object *references)
{
    if (smew_json_length(references) > 0)
        smew_print_text(stdout, SMEW_STYLE_BOLD, "\nJoins\n");
    SMEW_JSON_EACH (from, references) {
        json_object *to = smew_json_get(from, "references");
        smew_print_format(stdout, SMEW_STYLE_PLAIN, "%s.%s → %s.%s\n",
                          smew_json_text(from, "table"), smew_json_text(from, "column"),
                          smew_json_text(to, "table"), smew_json_text(to, "column"));
    }
}

static gboolean run_sources(SmewRun *run, GError **error)
{
    g_autoptr(json_object) reply = smew_run_tool(run, "data_sources", NULL, error);
    if (reply == NULL)
        return FALSE;
    if (smew_json_length(smew_json_get(reply, "sources")) > 0)
        print_sources(smew_json_get(reply, "sources"));
    print_references(smew_json_get(reply, "references"));
    smew_print_notes(smew_json_get(reply, "notes"));
    return TRUE;
}

const SmewCommand smew_command_sources = {
    .name = "sources",
    .summary = "List the tables, their sizes and how they join.",
    .example = "smew sources ~/exports",
    .run = run_sources,
};
