/* access.h: what reaching a file takes. All borrowed, for the length of a call. */
#pragma once
#include "host/fence/fence.h"
#include "host/workers/engine.h"

typedef struct {
    SmewSettings *settings;
    const SmewFence *fence;
    SmewEngine *engine;
    SmewTask *task;
} SmewAccess;

/* A new SQL worker with a private folder, within memory_mb. The lists may be NULL. */
SmewWorker *smew_access_spawn(const SmewAccess *access, const GArray *readable,
                              const GArray *writable, gint64 threads, GError **error);
