/* pool.h: the host's side of the process boundary. A pool is one worker program's template,
 * started on first use. Any thread may use a pool; a worker belongs to one thread at a time. */
#pragma once
#include "os/task.h"
#include "protocol/message.h"

typedef struct SmewPool SmewPool;
typedef struct SmewWorker SmewWorker;

/* All that a worker may touch. The descriptors are borrowed. */
typedef struct {
    const GArray *readable; /* of int: files; may be NULL */
    const GArray *writable; /* of int: files, or folders with all under them; may be NULL */
    const char *scratch_in; /* where to make its private folder; NULL for none */
    gint64 memory_mb, threads;
    const char *named;    /* more readable files, a line each: "DEVICE INODE PATH"; may be NULL */
    const char *timezone; /* NULL for the system's */
    gint64 port; /* the TCP port that it may connect to, SMEW_LOCAL_SOCKET, or 0 for no socket */
} SmewGrants;

/* Takes bytes that a job streams. FALSE, with `error`, stops the job. */
typedef gboolean (*SmewSinkFunc)(const void *bytes, size_t length, gpointer data, GError **error);

/* What the host does between sending a job and awaiting its reply. Its time is not the job's. */
typedef struct {
    void (*run)(gpointer data); /* may be NULL */
    gpointer data;
} SmewMeanwhile;

typedef struct {
    SmewJob job;
    gint64 deadline;      /* g_get_monotonic_time(); 0 for none */
    const char *activity; /* for progress, as "Reading sales.csv"; may be NULL */
    SmewTask *task;       /* may be NULL */
    SmewSinkFunc sink;    /* needed if the job streams */
    gpointer sink_data;
    const GArray *fds;   /* of int: at most one, to send with the job; may be NULL */
    gboolean winds_down; /* when the host gives up, the job gets a moment to stop what it began */
    SmewMeanwhile meanwhile;
} SmewRequest;

/* `program` is a file in lib/smew. */
SmewPool *smew_pool_new(const char *program);
void smew_pool_free(SmewPool *pool);

/* Starts the template without waiting for it, so that it loads while the host does other work. */
void smew_pool_warm(SmewPool *pool);

/* Has its workers and its template begin to end, so that smew_pool_free() waits less. */
void smew_pool_hang_up(SmewPool *pool);

/* A new worker, owned by the caller. A failure to confine it is the first request's error. */
SmewWorker *smew_pool_spawn(SmewPool *pool, const SmewGrants *grants, GError **error);

/* Runs one job and fills its reply. Fails with the job's own error, or kills
 * the worker and fails with SMEW_ERROR_QUERY_TIMEOUT, _MEMORY, _CRASHED or SMEW_ERROR_CANCELLED. */
gboolean smew_worker_ask(SmewWorker *worker, const SmewRequest *request, GError **error);

/* Whether it can take another job. */
gboolean smew_worker_is_alive(SmewWorker *worker);

/* Its private folder, borrowed; NULL if it has none. */
const char *smew_worker_scratch(SmewWorker *worker);

/* What the host knows of the tables in it. `holdings` is moved in, and freed with the worker. */
void smew_worker_set_holdings(SmewWorker *worker, gpointer holdings, GDestroyNotify free_holdings);
gpointer smew_worker_holdings(SmewWorker *worker);

/* Kills it, and waits until its private folder is gone. */
void smew_worker_end(SmewWorker *worker);

/* Has it killed and its private folder removed, without waiting. */
void smew_worker_free(SmewWorker *worker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewWorker, smew_worker_free)
