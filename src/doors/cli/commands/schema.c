#include "doors/cli/command.h"
#include "doors/cli/print.h"

static gboolean run_schema(SmewRun *run, GError **error)
{
    const char *table = smew_run_flag(run, "table");
    g_autoptr(json_object) arguments = json_object_new_object();
    smew_json_set_text(arguments, "source", table);
    g_autoptr(json_object) reply = smew_run_tool(run, "data_schema", arguments, error);
    if (reply == NULL)
        return FALSE;
    g_autofree char *ddl = g_strdup(smew_json_text(reply, "ddl"));
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "%s\n", g_strchomp(ddl));

    json_object *sample = smew_json_get(smew_json_at(smew_json_get(reply, "tables"), 0), "sample");
    if (table != NULL && sample != NULL) {
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "\n");
        smew_print_table(sample);
    }
    smew_print_notes(smew_json_get(reply, "notes"));
    return TRUE;
}

static const SmewFlag flags[] = {
    {.name = "table", .value = "NAME", .help = "Only this table, with its first rows."},
    {0},
};

const SmewCommand smew_command_schema = {
    .name = "schema",
    .summary = "Print the tables' columns and types, as a model is told them.",
    .example = "smew schema ~/exports --table orders",
    .flags = flags,
    .run = run_schema,
};
