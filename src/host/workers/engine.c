#include "host/workers/engine.h"

#include "os/process.h"

enum { MAX_RESTING = 8, REST_S = 120 };

typedef struct {
    char *signature;
    SmewWorker *worker;
    gint64 until;
} Resting;

struct SmewEngine {
    GMutex lock;
    GHashTable *pools; /* by program */
    GQueue resting;    /* of Resting, the oldest first */
    GThread *sweeper;
    GCond changed;
    gboolean closing;
};

static void resting_free(gpointer data)
{
    Resting *resting = data;
    smew_worker_free(resting->worker);
    g_free(resting->signature);
    g_free(resting);
}

SmewEngine *smew_engine_new(void)
{
    /* A table may have thousands of files. A template inherits the limit, so this comes first. */
    smew_process_allow_many_files();
    SmewEngine *engine = g_new0(SmewEngine, 1);
    engine->pools =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)smew_pool_free);
    return engine;
}

void smew_engine_free(SmewEngine *engine)
{
    if (engine == NULL)
        return;
    GHashTableIter each;
    g_hash_table_iter_init(&each, engine->pools);
    for (gpointer pool; g_hash_table_iter_next(&each, NULL, &pool);)
        smew_pool_hang_up(pool);
    g_mutex_lock(&engine->lock);
    engine->closing = TRUE;
    g_cond_signal(&engine->changed);
    g_mutex_unlock(&engine->lock);
    if (engine->sweeper != NULL)
        g_thread_join(engine->sweeper);
    smew_engine_retire(engine);
    g_hash_table_unref(engine->pools);
    g_free(engine);
}

SmewPool *smew_engine_pool(SmewEngine *engine, const char *program)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    if (!g_hash_table_contains(engine->pools, program))
        g_hash_table_insert(engine->pools, g_strdup(program), smew_pool_new(program));
    return g_hash_table_lookup(engine->pools, program);
}

static SmewWorker *wake(SmewEngine *engine, GList *link)
{
    Resting *resting = link->data;
    SmewWorker *worker = g_steal_pointer(&resting->worker);
    resting_free(resting);
    g_queue_delete_link(&engine->resting, link);
    return worker;
}

SmewWorker *smew_engine_take(SmewEngine *engine, const char *signature, SmewCostFunc cost_of,
                             gpointer data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    GList *best = NULL;
    gint64 least = G_MAXINT64;
    for (GList *link = engine->resting.tail, *older; link != NULL; link = older) {
        const Resting *resting = link->data;
        older = link->prev;
        if (!g_str_equal(resting->signature, signature))
            continue;
        gint64 cost = !smew_worker_is_alive(resting->worker) ? SMEW_WORKER_STALE
                      : cost_of                              ? cost_of(resting->worker, data)
                                                             : 0;
        if (cost == SMEW_WORKER_STALE) {
            smew_worker_free(wake(engine, link));
        } else if (cost != SMEW_WORKER_UNFIT && cost < least) {
            best = link;
            least = cost;
        }
    }
    return best ? wake(engine, best) : NULL;
}

static gpointer sweep(gpointer data)
{
    SmewEngine *engine = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    while (!engine->closing) {
        const Resting *oldest = g_queue_peek_head(&engine->resting);
        gint64 now = g_get_monotonic_time();
        if (oldest != NULL && oldest->until <= now)
            resting_free(g_queue_pop_head(&engine->resting));
        else
            g_cond_wait_until(&engine->changed, &engine->lock,
                              oldest ? oldest->until : now + REST_S * G_TIME_SPAN_SECOND);
    }
    return NULL;
}

void smew_engine_keep(SmewEngine *engine, const char *signature, SmewWorker *worker)
{
    Resting *resting = g_new(Resting, 1);
    *resting = (Resting){g_strdup(signature), worker,
                         g_get_monotonic_time() + REST_S * G_TIME_SPAN_SECOND};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    g_queue_push_tail(&engine->resting, resting);
    if (engine->resting.length > MAX_RESTING)
        resting_free(g_queue_pop_head(&engine->resting));
    if (engine->sweeper == NULL)
        engine->sweeper = g_thread_new("sweeper", sweep, engine);
}

void smew_engine_retire(SmewEngine *engine)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&engine->lock);
    /* A template that is stopped waits for all its workers at once. */
    for (GList *link = engine->resting.head; link != NULL && !engine->closing; link = link->next)
        smew_worker_end(((Resting *)link->data)->worker);
    g_queue_clear_full(&engine->resting, resting_free);
}

gboolean smew_engine_ask(SmewEngine *engine, const char *program, const SmewSettings *settings,
                         const SmewRequest *request, GError **error)
{
    g_autofree char *signature = g_strdup_printf("%s %ld", program, settings->memory_mb);
    g_autoptr(SmewWorker) worker = smew_engine_take(engine, signature, NULL, NULL);
    g_autoptr(GError) failure = NULL;
    gboolean done = worker && smew_worker_ask(worker, request, &failure);
    /* A resting worker may have been dying already, so only a new one's crash is the job's. */
    if (worker == NULL || g_error_matches(failure, SMEW_ERROR, SMEW_ERROR_QUERY_CRASHED)) {
        const SmewGrants grants = {
            .memory_mb = settings->memory_mb, .threads = 1, .timezone = settings->timezone};
        g_clear_error(&failure);
        smew_worker_free(worker);
        worker = smew_pool_spawn(smew_engine_pool(engine, program), &grants, &failure);
        done = worker && smew_worker_ask(worker, request, &failure);
    }
    if (done || g_str_equal(smew_error_code(failure), "query/refused"))
        smew_engine_keep(engine, signature, g_steal_pointer(&worker));
    if (!done)
        g_propagate_error(error, g_steal_pointer(&failure));
    return done;
}

gint64 smew_engine_deadline(const SmewSettings *settings)
{
    if (settings->timeout_s == 0)
        return 0;
    return g_get_monotonic_time() + settings->timeout_s * G_TIME_SPAN_SECOND;
}
