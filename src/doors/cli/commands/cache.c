#include "doors/cli/command.h"
#include "doors/cli/print.h"
#include "host/app/direct.h"

static gboolean run_cache(SmewRun *run, GError **error)
{
    const SmewSettings *settings = run->call->access.settings;
    const char *action = run->operands[0];
    if (action != NULL && !g_str_equal(action, "clear"))
        return smew_fail_usage(error, "cache takes \"clear\" or nothing, not \"%s\".", action);
    gint64 snapshots = 0, bytes = 0;
    smew_direct_cache(run->call, action != NULL, &snapshots, &bytes);
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "%ld snapshot%s, %.1f of %ld MB, in %s\n",
                      snapshots, snapshots == 1 ? "" : "s", (double)bytes / (1 << 20),
                      settings->cache_mb, settings->cache_dir);
    return TRUE;
}

const SmewCommand smew_command_cache = {
    .name = "cache",
    .operands = {"[clear]"},
    .summary = "Show the size of the snapshot cache, or clear it.",
    .details = "Clearing loses nothing: a snapshot is made again when its file is next read.",
    .sources = SMEW_SOURCES_NONE,
    .run = run_cache,
};
