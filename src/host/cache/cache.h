/* cache.h: the cache folder as a whole. All that it holds can be made again. */
#pragma once
#include "host/settings/settings.h"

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

/* Snapshots are named PLACE-READING-VERSION.duckdb. PLACE is this, for the true path of the file or
 * folder; with NULL, for a step, which may come from any. Owned. */
char *smew_cache_place(const char *path);

/* The path of a snapshot or its lock. Owned. */
char *smew_cache_snapshot_path(const char *cache_dir, const char *name, const char *extension);

/* Removes the other versions of the snapshot `name`. */
void smew_cache_supersede(const char *cache_dir, const char *name);

/* The lock of this name, held until its descriptor is closed; -1 if another holds it. */
int smew_cache_lock(const char *cache_dir, const char *name);

/* The same for one of the few turns to build snapshots. */
int smew_cache_take_turn(const char *cache_dir);

/* Counts the times that any process had the cache forget something. Work that began in an earlier
 * era must leave nothing in it. */
gint64 smew_cache_era(const char *cache_dir);

/* Begins an era, and waits for the builders to stop. Then removes every snapshot of `path`, of what
 * is under it, of a series above it and of a step. */
void smew_cache_purge(const char *cache_dir, const char *path);
