#include "sql-worker/duckdb/watch.h"

#include "sandbox/job.h"
#include "sql-worker/duckdb/allocator.h"

enum { REPORT_EVERY_US = 250000, INTERRUPT_EVERY_US = 2000 };

struct SmewWatch {
    SmewDb db;
    GThread *thread;
    GMutex lock;
    GCond changed;
    _Atomic gint64 stop_at;
    gboolean ended;
};

static gpointer keep_watch(gpointer data)
{
    SmewWatch *watch = data;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->lock);
    for (gint64 began = g_get_monotonic_time(); !watch->ended;) {
        gint64 now = g_get_monotonic_time();
        if (now - began >= REPORT_EVERY_US)
            smew_allocator_tighten();
        double percent = duckdb_query_progress(watch->db).percentage;
        if (percent > 0)
            smew_job_progress(percent / 100);
        /* Each new statement forgets an earlier interrupt, so it is repeated. */
        if (now >= watch->stop_at)
            duckdb_interrupt(watch->db);
        g_cond_wait_until(&watch->changed, &watch->lock,
                          CLAMP(watch->stop_at, now + INTERRUPT_EVERY_US, now + REPORT_EVERY_US));
    }
    return NULL;
}

SmewWatch *smew_watch_new(SmewDb db)
{
    if (smew_job_is_followed())
        smew_db_run(db, NULL, "PRAGMA disable_print_progress_bar; PRAGMA enable_progress_bar");
    return smew_watch_new_silent(db);
}

SmewWatch *smew_watch_new_silent(SmewDb db)
{
    SmewWatch *watch = g_new0(SmewWatch, 1);
    watch->db = db;
    watch->stop_at = G_MAXINT64;
    watch->thread = g_thread_new(NULL, keep_watch, watch);
    return watch;
}

void smew_watch_stop_in(SmewWatch *watch, gint64 microseconds)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&watch->lock);
    watch->stop_at = g_get_monotonic_time() + microseconds;
    g_cond_signal(&watch->changed);
}

gboolean smew_watch_expired(SmewWatch *watch)
{
    return g_get_monotonic_time() >= watch->stop_at;
}

void smew_watch_free(SmewWatch *watch)
{
    if (watch == NULL)
        return;
    g_mutex_lock(&watch->lock);
    watch->ended = TRUE;
    g_cond_signal(&watch->changed);
    g_mutex_unlock(&watch->lock);
    g_thread_join(watch->thread);
    g_free(watch);
}
