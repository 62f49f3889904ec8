#include "host/catalog/access.h"

#include "host/cache/cache.h"
#include "host/cache/memo.h"

static SmewWorker *spawn(const SmewAccess *access, SmewGrants grants, GError **error)
{
    g_autofree char *scratch =
        g_build_filename(access->settings->cache_dir, SMEW_CACHE_SCRATCH, NULL);
    grants.scratch_in = scratch;
    grants.timezone = access->settings->timezone;
    grants.memory_mb = access->settings->memory_mb;
    return smew_pool_spawn(smew_engine_pool(access->engine, SMEW_SQL_PROGRAM), &grants, error);
}

SmewWorker *smew_access_spawn(const SmewAccess *access, const GArray *readable,
                              const GArray *writable, gint64 threads, GError **error)
{
    return spawn(access, (SmewGrants){readable, writable, .threads = threads}, error);
}

SmewWorker *smew_access_lend(const SmewAccess *access, const SmewLoan *loan, gint64 threads,
                             GError **error)
{
    return spawn(access, (SmewGrants){loan->fds, .threads = threads, .named = loan->named->str},
                 error);
}

void smew_access_forget(const SmewAccess *access, const char *real)
{
    smew_cache_purge(access->settings->cache_dir, real);
    smew_memo_forget(access->settings);
    smew_engine_retire(access->engine);
}
