#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "host/app/direct.h"

static const struct {
    const char *kind, *noun;
} records[] = {
    {"artifact", "chart"}, {"pin", "pin"}, {"conversation", "conversation"}, {"console", "filter"}};

static gboolean run_adopt(SmewRun *run, GError **error)
{
    gboolean only_list = smew_run_flag(run, "list") != NULL;
    g_autoptr(json_object) counts = smew_direct_adopt(run->call, !only_list, error);
    if (counts == NULL)
        return FALSE;
    if (json_object_object_length(counts) == 0) {
        smew_print_text(stdout, SMEW_STYLE_PLAIN, "There is nothing to adopt.\n");
        return TRUE;
    }
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++) {
        gint64 count = smew_json_int(counts, records[i].kind, 0);
        if (count > 0)
            g_string_append_printf(list, "%s%ld %s%s", list->len ? ", " : "", count,
                                   records[i].noun, count > 1 ? "s" : "");
    }
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "%s: %s.\n", only_list ? "To adopt" : "Adopted",
                      list->str);
    return TRUE;
}

const SmewCommand smew_command_adopt = {
    .name = "adopt",
    .summary = "Move what was stored before there were projects into this one.",
    .details = "Charts, pins, conversations and the filter from the first release name no folder. "
               "They stay with the runs that have no PATH, until a project adopts them.",
    .example = "smew adopt ~/exports",
    .flags = (const SmewFlag[]){{.name = "list", .help = "Count them, and move nothing."}, {0}},
    .run = run_adopt,
};
