#include "host/session/mounted.h"

#include "host/cache/cache.h"
#include "host/cache/memo.h"
#include "host/session/snapshot.h"
#include "os/files.h"

enum { TRIES = 3 };

#define SNAPSHOT(index) g_array_index(session->snapshots, int, index)

static gboolean open_files(SmewSession *session, GError **error)
{
    const SmewSettings *settings = session->access.settings;
    g_autoptr(GString) names = g_string_new(NULL), versions = g_string_new(NULL);
    gboolean settled = TRUE;
    g_string_printf(names, "%ld %ld", settings->memory_mb, settings->threads);
    for (guint i = 0; i < session->wanted->len; i++) {
        const SmewTable *table = session->wanted->pdata[i];
        SmewOpened *opened = smew_opened_new(session->access.fence, table, error);
        if (opened == NULL)
            return FALSE;
        g_ptr_array_add(session->opened, opened);
        g_array_append_vals(session->snapshots, &(int){smew_snapshot_open(settings, opened)}, 1);
        g_autofree char *target = smew_table_sql(table);
        g_autofree char *view = smew_cache_digest(table->view_sql ? table->view_sql : "");
        g_string_append_printf(names, "\n%s %s", target, table->path ? table->path : "");
        g_string_append_printf(versions, "%s %s %s\n", target, view,
                               opened->version ? opened->version : "");
        settled &= opened->version != NULL;
    }
    session->signature = g_strdup(names->str);
    session->version = settled ? smew_cache_digest(versions->str) : NULL;
    return TRUE;
}

/* Takes the worker's facts, if it holds what a new one would. */
static gboolean take_facts(SmewSession *session, GError **error)
{
    g_autoptr(GString) version = g_string_new(session->version);
    for (guint i = 0; i < session->snapshots->len; i++)
        g_string_append_c(version, SNAPSHOT(i) >= 0 ? 's' : 'f');
    g_auto(SmewFacts) facts = {0};
    const SmewRequest request = {.job = smew_job_facts(&(SmewFactsJob){version->str}, &facts),
                                 .deadline = smew_engine_deadline(session->access.settings),
                                 .task = session->access.task};
    if (!smew_worker_ask(session->worker, &request, error))
        return FALSE;
    if (!g_str_equal(facts.version, version->str) ||
        smew_json_length(facts.tables) != session->wanted->len)
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "The worker holds other tables.");
    session->facts = g_steal_pointer(&facts.tables);
    return TRUE;
}

static gboolean take_resting(SmewSession *session)
{
    while (session->version != NULL && !session->options.single_use &&
           (session->worker = smew_engine_take(session->access.engine, session->signature))) {
        if (take_facts(session, NULL))
            return TRUE;
        g_clear_pointer(&session->worker, smew_worker_free);
    }
    return FALSE;
}

static SmewMountJob mount_job(const SmewSession *session, guint index, GArray *readable)
{
    const SmewOpened *opened = session->opened->pdata[index];
    SmewMountJob job = {.index = index,
                        .target = smew_table_sql(opened->table),
                        .database = g_strdup(opened->table->database),
                        .schema = g_strdup(opened->table->schema),
                        .copy = session->options.copies,
                        .view_sql = g_strdup(opened->table->view_sql),
                        .snapshot = -1};
    if (SNAPSHOT(index) >= 0) {
        job.snapshot = readable->len;
        g_array_append_val(readable, SNAPSHOT(index));
    } else {
        job.reading = smew_opened_reading(opened, readable);
        if (opened->version != NULL)
            job.reading.facts = smew_memo_get(session->access.settings, opened->version);
    }
    return job;
}

static gboolean run_mount(SmewSession *session, const SmewMountJob *job, GError **error)
{
    const SmewOpened *opened = session->opened->pdata[job->index];
    g_autofree char *activity = g_strconcat("Reading ", opened->table->title, NULL);
    const SmewRequest request = {.job = smew_job_mount(job, NULL),
                                 .deadline =
                                     session->options.no_time_limit
                                         ? 0
                                         : smew_opened_deadline(opened, session->access.settings),
                                 .activity = activity,
                                 .task = session->access.task};
    gboolean done = smew_worker_ask(session->worker, &request, error);
    if (!done && job->view_sql != NULL)
        g_prefix_error(error, "In the view %s: ", opened->table->name);
    return done;
}

static gboolean lock(SmewSession *session, GError **error)
{
    const SmewRequest request = {.job =
                                     smew_job_lock(&(SmewLockJob){session->options.copies}, NULL),
                                 .deadline = smew_engine_deadline(session->access.settings),
                                 .task = session->access.task};
    return smew_worker_ask(session->worker, &request, error);
}

/* A reader's plan spares it the scan when it next meets this version. */
static void keep_plans(const SmewSession *session, const GArray *jobs)
{
    for (guint i = 0; i < jobs->len; i++) {
        const SmewOpened *opened = session->opened->pdata[i];
        json_object *facts = smew_json_at(session->facts, i);
        if (opened->version && smew_json_get(facts, "plan") &&
            !g_array_index(jobs, SmewMountJob, i).reading.facts)
            smew_memo_put(session->access.settings, opened->version, facts);
    }
}

static gboolean load(SmewSession *session, GError **error)
{
    g_autoptr(GArray) readable = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) jobs =
        g_array_sized_new(FALSE, TRUE, sizeof(SmewMountJob), session->opened->len);
    g_array_set_clear_func(jobs, SmewMountJob_clear);
    for (guint i = 0; i < session->opened->len; i++)
        g_array_append_vals(jobs, (SmewMountJob[]){mount_job(session, i, readable)}, 1);
    gint64 threads = session->options.one_thread ? 1 : session->access.settings->threads;
    session->worker =
        smew_access_spawn(&session->access, readable, session->options.writable, threads, error);
    if (session->worker == NULL)
        return FALSE;
    /* A view is someone's SQL, so even its binding waits for the lock. */
    for (int views = 0; views <= 1; views++) {
        for (guint i = 0; i < jobs->len; i++) {
            const SmewMountJob *job = &g_array_index(jobs, SmewMountJob, i);
            if ((job->view_sql != NULL) == views && !run_mount(session, job, error))
                return FALSE;
        }
        if (!views && !lock(session, error))
            return FALSE;
    }
    if (!take_facts(session, error) || !smew_session_check_files(session, FALSE, error))
        return FALSE;
    keep_plans(session, jobs);
    return TRUE;
}

gboolean smew_session_mount(SmewSession *session, GError **error)
{
    for (int try = 1;; try++) {
        g_autoptr(GError) failure = NULL, change = NULL;
        if (!open_files(session, error))
            return FALSE;
        if (take_resting(session) || load(session, &failure))
            return TRUE;
        gboolean changed = !smew_session_check_files(session, FALSE, &change);
        gboolean damaged = (failure->code == SMEW_ERROR_QUERY_CRASHED ||
                            (failure->code == SMEW_ERROR_QUERY_FAILED &&
                             !g_str_has_prefix(failure->message, "In the view")) ||
                            failure->code == SMEW_ERROR_INPUT) &&
                           smew_session_discard_snapshots(session);
        smew_session_unmount(session);
        if (try == TRIES || !(changed || damaged)) {
            g_propagate_error(error,
                              changed ? g_steal_pointer(&change) : g_steal_pointer(&failure));
            return FALSE;
        }
    }
}

void smew_session_unmount(SmewSession *session)
{
    g_clear_pointer(&session->worker, smew_worker_free);
    for (guint i = 0; i < session->snapshots->len; i++)
        smew_fd_close(SNAPSHOT(i));
    g_array_set_size(session->snapshots, 0);
    g_ptr_array_set_size(session->opened, 0);
    g_clear_pointer(&session->signature, g_free);
    g_clear_pointer(&session->version, g_free);
    g_clear_pointer(&session->facts, json_object_put);
}

gboolean smew_session_check_files(const SmewSession *session, gboolean read_now, GError **error)
{
    for (guint i = 0; i < session->opened->len; i++) {
        const SmewOpened *opened = session->opened->pdata[i];
        if (smew_json_bool(smew_json_at(session->facts, i), "consistent"))
            continue;
        gboolean is_view = smew_json_bool(smew_json_at(session->facts, i), "in_place") ||
                           g_str_equal(opened->table->kind, "sqlite") || /* DuckDB named .db */
                           g_str_equal(opened->table->kind, "parquet") ||
                           g_str_equal(opened->table->kind, "duckdb");
        if (SNAPSHOT(i) >= 0 || (read_now && (!is_view || session->options.copies)))
            continue;
        g_autofree char *stamp = smew_opened_stamp((int *)opened->fds->data, opened->fds->len);
        if (!g_str_equal(stamp, opened->stamp))
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "%s changed while it was being read. Ask again.", opened->table->path);
    }
    return TRUE;
}

gboolean smew_session_discard_snapshots(SmewSession *session)
{
    gboolean any = FALSE;
    for (guint i = 0; i < session->snapshots->len; i++) {
        if (SNAPSHOT(i) >= 0)
            smew_snapshot_discard(session->access.settings, session->opened->pdata[i]);
        any |= SNAPSHOT(i) >= 0;
    }
    return any;
}
