#include "host/cache/cache.h"
#include "doors/cli/command.h"
#include "doors/cli/print.h"

static gboolean run_cache(SmewRun *run, GError **error)
{
    const SmewSettings *settings = run->call->access.settings;
    const char *action = run->operands[0];
    if (action != NULL && !g_str_equal(action, "clear"))
        return smew_fail_usage(error, "cache takes \"clear\" or nothing, not \"%s\".", action);
    if (action != NULL)
        smew_cache_evict(settings->cache_dir, 0);

    SmewCacheSize size = smew_cache_measure(settings->cache_dir);
    smew_print_format(stdout, SMEW_STYLE_PLAIN, "%ld snapshot%s, %.1f of %ld MB, in %s\n",
                      size.snapshots, size.snapshots == 1 ? "" : "s",
                      (double)size.bytes / (1 << 20), settings->cache_mb, settings->cache_dir);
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
