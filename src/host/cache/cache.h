/* cache.h: the cache folder as a whole. All that it holds can be made again. */
#pragma once
#include "base/settings.h"

/* Its three folders. */
#define SMEW_CACHE_SNAPSHOTS "snapshots"
#define SMEW_CACHE_MEMOS "memos"
#define SMEW_CACHE_SCRATCH "scratch"

/* A file name for any text, owned by the caller. */
char *smew_cache_digest(const char *text);

typedef struct {
    gint64 bytes, snapshots;
} SmewCacheSize;

SmewCacheSize smew_cache_measure(const char *cache_dir);

/* Removes what was used longest ago, until at most `max_bytes` are left. 0 clears it. */
void smew_cache_evict(const char *cache_dir, gint64 max_bytes);

/* Removes the snapshots whose names start with `prefix`, but for the one named `kept` (or NULL). */
void smew_cache_forget(const char *cache_dir, const char *prefix, const char *kept);
