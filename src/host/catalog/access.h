/* access.h: what reaching a file takes. All borrowed, for the length of a call. */
#pragma once
#include "host/fence/fence.h"
#include "host/workers/engine.h"
#include "host/workers/loan.h"

typedef struct {
    SmewSettings *settings;
    const SmewFence *fence;
    SmewEngine *engine;
    SmewTask *task;
} SmewAccess;

/* A new SQL worker with a private folder, within memory_mb. The lists may be NULL. */
SmewWorker *smew_access_spawn(const SmewAccess *access, const GArray *readable,
                              const GArray *writable, gint64 threads, GError **error);

/* The same, for reading the files of `loan`. */
SmewWorker *smew_access_lend(const SmewAccess *access, const SmewLoan *loan, gint64 threads,
                             GError **error);

/* Leaves nothing of the file or folder at this true path in the cache or in a resting worker. It
 * need not exist. */
void smew_access_forget(const SmewAccess *access, const char *real);
