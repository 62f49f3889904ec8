/* worker.h: how the pool makes the host's handle on a worker. The rest is in pool.h. */
#pragma once
#include "host/workers/pool.h"

/* Takes both descriptors and `scratch_dir` (which may be NULL). */
SmewWorker *smew_worker_new(int socket, int lifeline, char *scratch_dir, gint64 memory_mb);
