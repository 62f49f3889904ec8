#include "host/catalog/access.h"

#include "host/cache/cache.h"

SmewWorker *smew_access_spawn(const SmewAccess *access, const GArray *readable,
                              const GArray *writable, gint64 threads, GError **error)
{
    const SmewSettings *settings = access->settings;
    g_autofree char *scratch = g_build_filename(settings->cache_dir, SMEW_CACHE_SCRATCH, NULL);
    const SmewGrants grants = {readable, writable, scratch, settings->memory_mb, threads};
    return smew_pool_spawn(smew_engine_pool(access->engine, SMEW_SQL_PROGRAM), &grants, error);
}
