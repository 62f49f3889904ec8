/* engine.h: the workers of one host, kept warm between calls. Any thread may use it. */
#pragma once
#include "host/settings/settings.h"
#include "host/workers/pool.h"

typedef struct SmewEngine SmewEngine;

#define SMEW_SQL_PROGRAM "smew-worker"

SmewEngine *smew_engine_new(void);
void smew_engine_free(SmewEngine *engine);

/* The pool of a worker program, made on first use. Borrowed. */
SmewPool *smew_engine_pool(SmewEngine *engine, const char *program);

/* What it would cost to use a resting worker, from 0; or one of these. It runs under a lock. */
enum { SMEW_WORKER_UNFIT = -1, SMEW_WORKER_STALE = -2 /* of no use to any later call either */ };
typedef gint64 (*SmewCostFunc)(SmewWorker *worker, gpointer data);

/* Moves out the cheapest resting worker that was kept under `signature`; NULL if none fits.
 * `cost_of` may be NULL. */
SmewWorker *smew_engine_take(SmewEngine *engine, const char *signature, SmewCostFunc cost_of,
                             gpointer data);

/* Moves `worker` in. It is ended when it has rested a while, or to make room. */
void smew_engine_keep(SmewEngine *engine, const char *signature, SmewWorker *worker);

/* Ends every resting worker, and waits until their private folders are gone. */
void smew_engine_retire(SmewEngine *engine);

/* Runs a job that needs no file, in a resting worker of `program` or else a new one. */
gboolean smew_engine_ask(SmewEngine *engine, const char *program, const SmewSettings *settings,
                         const SmewRequest *request, GError **error);

/* The deadline of a request that starts now and may take timeout_s. */
gint64 smew_engine_deadline(const SmewSettings *settings);
