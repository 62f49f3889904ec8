/* mounted.c: puts a call's tables into a worker, and sees that they are of one moment. */
#include "host/session/mounted.h"

#include "base/notes.h"
#include "host/cache/memo.h"
#include "host/session/holdings.h"
#include "host/session/snapshot.h"

enum { TRIES = 5, SMALL_BYTES = 16 << 20 };

typedef struct {
    SmewMounted *one;
    SmewMountJob job;
} Pending;

static void clear_pending(gpointer data)
{
    SmewMountJob_clear(&((Pending *)data)->job);
}

static gint64 lend_snapshot(int fd, SmewLoan *loan)
{
    struct stat status;
    return fd >= 0 && fstat(fd, &status) == 0 ? smew_loan_add(loan, fd, &status) : -1;
}

/* Whether it becomes a table in the worker's memory. Text that is lent does, since more questions
 * are likely and each would parse it again. */
static gboolean is_copied(const SmewSession *session, const SmewMounted *one)
{
    if (one->snapshot >= 0)
        return session->options.copies;
    if (one->opened == NULL)
        return smew_mounted_is_computed(one);
    return session->options.copies ||
           (one->lent_at != 0 && one->opened->bytes <= SMALL_BYTES &&
            !smew_mounted_is_columnar(one) && !g_str_equal(one->table->kind, "sqlite"));
}

static SmewMountJob job_for(const SmewSession *session, const SmewMounted *one, SmewLoan *loan)
{
    SmewMountJob job = {.target = g_strdup(one->target),
                        .database = g_strdup(one->table->database),
                        .schema = g_strdup(one->table->schema),
                        .copy = is_copied(session, one),
                        .view_sql = g_strdup(one->table->view_sql),
                        .snapshot = lend_snapshot(one->snapshot, loan),
                        .earlier = lend_snapshot(one->earlier, loan)};
    if (one->snapshot < 0 && one->opened != NULL) {
        job.reading = smew_opened_lend(one->opened, loan);
        if (one->version != NULL)
            job.reading.facts = smew_memo_get(session->access.settings, one->version);
    }
    return job;
}

static gboolean runs_sql(const SmewMounted *one)
{
    return one->opened == NULL && one->snapshot < 0;
}

/* A job for each table that the worker lacks: those from files, and then those that are SQL. */
static GArray *list_pending(const SmewSession *session, SmewLoan *loan)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Pending));
    g_array_set_clear_func(all, clear_pending);
    for (int sql = 0; sql <= 1; sql++) {
        SMEW_EACH_MOUNTED (one, session)
            if (one->facts == NULL && one->brought == NULL && runs_sql(one) == sql)
                g_array_append_vals(all, &(Pending){one, job_for(session, one, loan)}, 1);
        if (all->len > 0)
            g_array_index(all, Pending, all->len - 1).job.is_last = TRUE;
    }
    return all;
}

static gboolean run_mount(SmewSession *session, const Pending *pending, gint64 sql_deadline,
                          GError **error)
{
    SmewMounted *one = pending->one;
    const SmewSettings *settings = session->access.settings;
    g_autofree char *activity =
        g_strconcat(runs_sql(one) ? "Computing " : "Reading ", one->table->title, NULL);
    SmewFacts reply = {0};
    SmewRequest request = {.job = smew_job_mount(&pending->job, &reply),
                           .activity = activity,
                           .task = session->access.task};
    if (!session->options.no_time_limit)
        request.deadline = one->opened     ? smew_opened_deadline(one->opened, settings)
                           : runs_sql(one) ? sql_deadline
                                           : smew_engine_deadline(settings);
    if (!smew_worker_ask(session->worker, &request, error)) {
        if (runs_sql(one))
            g_prefix_error(error, "In the %s %s: ", one->table->kind, one->table->name);
        return FALSE;
    }
    one->facts = reply.facts;
    if (one->opened != NULL)
        smew_notes_merge(smew_notes_of(one->facts), one->opened->notes);
    one->is_new = TRUE;
    one->from_snapshot = one->snapshot >= 0;
    return TRUE;
}

static gboolean lock(SmewSession *session, GError **error)
{
    const SmewLockJob job = {session->options.copies,
                             !session->options.single_use && session->version != NULL};
    const SmewRequest request = {.job = smew_job_lock(&job, NULL),
                                 .deadline = smew_engine_deadline(session->access.settings),
                                 .task = session->access.task};
    return smew_worker_ask(session->worker, &request, error);
}

static gboolean fail_changed(const SmewMounted *one, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "%s changed while it was being read. Ask again.", one->table->path);
}

/* A reader that stops where the file ended is not troubled by more rows. */
static gboolean overtakes(SmewChange change, const SmewMounted *one)
{
    return change == SMEW_CHANGED ||
           (change == SMEW_GROWN && !smew_json_bool(one->facts, "is_bounded"));
}

static gboolean is_overtaken(const SmewMounted *one)
{
    return overtakes(smew_opened_change(one->opened), one);
}

static gboolean was_read_now(const SmewMounted *one)
{
    return one->opened != NULL && one->is_new && !one->from_snapshot;
}

/* A database's reader sees one commit for all that it loads in a call. That need not be the commit
 * of a table that was there already. */
static gboolean has_older_sibling(const SmewSession *session, const SmewMounted *one)
{
    SMEW_EACH_MOUNTED (other, session)
        if (other->opened && g_strcmp0(other->table->path, one->table->path) == 0 &&
            !was_read_now(other))
            return TRUE;
    return FALSE;
}

static gboolean uses_kept_step(const SmewSession *session)
{
    SMEW_EACH_MOUNTED (one, session)
        if (one->opened == NULL && smew_mounted_is_computed(one) &&
            (one->from_snapshot || !one->is_new))
            return TRUE;
    return FALSE;
}

/* What was read belongs to no version, and neither does anything computed from it. */
static void forget_version(SmewSession *session, SmewMounted *changed)
{
    g_clear_pointer(&session->version, g_free);
    SMEW_EACH_MOUNTED (one, session)
        if (one == changed || one->opened == NULL)
            g_clear_pointer(&one->version, g_free);
}

static gboolean check_loaded(SmewSession *session, GError **error)
{
    SMEW_EACH_MOUNTED (one, session) {
        SmewChange change = was_read_now(one) ? smew_opened_change(one->opened) : SMEW_UNCHANGED;
        if (change == SMEW_UNCHANGED)
            continue;
        gboolean is_one_commit = smew_json_bool(one->facts, "consistent") &&
                                 !has_older_sibling(session, one) && !uses_kept_step(session);
        if (overtakes(change, one) && !is_one_commit)
            return fail_changed(one, error);
        forget_version(session, one);
    }
    return TRUE;
}

gboolean smew_session_check_files(const SmewSession *session, GError **error)
{
    SMEW_EACH_MOUNTED (one, session)
        if (one->opened && smew_json_bool(one->facts, "reads_files") && is_overtaken(one))
            return fail_changed(one, error);
    return TRUE;
}

/* A reader's plan spares it the scan when it next meets this version. */
static void keep_plans(const SmewSession *session, const GArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        const Pending *pending = &g_array_index(all, Pending, i);
        const SmewMounted *one = pending->one;
        if (one->version && smew_json_get(one->facts, "plan") && !pending->job.reading.facts)
            smew_memo_put(session->access.settings, one->version, one->facts);
    }
}

/* `failed` gets the table that could not be mounted, if it was one. */
static gboolean load(SmewSession *session, const SmewMounted **failed, GError **error)
{
    gboolean is_locked = session->worker != NULL;
    SmewLoan *loan = is_locked ? smew_holdings_loan(session) : smew_loan_new();
    g_autoptr(GArray) all = list_pending(session, loan);
    if (is_locked ? !smew_holdings_lend(session, error)
                  : !smew_holdings_start(session, loan, error))
        return FALSE;
    SMEW_EACH_MOUNTED (one, session)
        if (one->brought != NULL && !smew_session_mount_brought(session, one, error))
            return FALSE;
    gint64 sql_deadline = 0; /* all the views and steps share one time limit */
    for (guint i = 0; i <= all->len; i++) {
        const Pending *pending = i < all->len ? &g_array_index(all, Pending, i) : NULL;
        /* A view is someone's SQL, so even its binding waits for the lock. */
        if (!is_locked && (pending == NULL || runs_sql(pending->one)) &&
            !(is_locked = lock(session, error)))
            return FALSE;
        if (pending != NULL && runs_sql(pending->one) && sql_deadline == 0)
            sql_deadline = smew_engine_deadline(session->access.settings);
        if (pending != NULL && !run_mount(session, pending, sql_deadline, error))
            return *failed = pending->one, FALSE;
    }
    if (!check_loaded(session, error))
        return FALSE;
    keep_plans(session, all);
    return TRUE;
}

static const SmewMounted *find_changed(const SmewSession *session)
{
    SMEW_EACH_MOUNTED (one, session)
        if (one->opened != NULL && one->snapshot < 0 && is_overtaken(one))
            return one;
    return NULL;
}

static gboolean is_final(const GError *failure)
{
    return failure->code == SMEW_ERROR_QUERY_TIMEOUT || failure->code == SMEW_ERROR_CANCELLED;
}

static gboolean blames_snapshot(const SmewMounted *failed, const GError *failure)
{
    return failure->code == SMEW_ERROR_ENGINE_DAMAGED ||
           (failed && (failed->snapshot >= 0 || failed->earlier >= 0) &&
            failure->code != SMEW_ERROR_QUERY_MEMORY);
}

gboolean smew_session_mount(SmewSession *session, GError **error)
{
    for (int try = 1;; try++) {
        g_autoptr(GError) failure = NULL;
        const SmewMounted *failed = NULL;
        if (!smew_session_find_versions(session, error))
            return FALSE;
        gboolean adopted = try == 1 && session->version != NULL && !session->options.single_use &&
                           smew_holdings_adopt(session);
        if (load(session, &failed, &failure))
            return TRUE;
        const SmewMounted *changed = is_final(failure) ? NULL : find_changed(session);
        gboolean may_mend =
            !is_final(failure) &&
            (changed != NULL || (adopted && (failed == NULL || !runs_sql(failed))) ||
             (blames_snapshot(failed, failure) && smew_session_discard_snapshots(session)));
        session->reads_live |= changed != NULL;
        if (try == TRIES || !may_mend) {
            if (changed != NULL)
                return fail_changed(changed, error);
            return g_propagate_error(error, g_steal_pointer(&failure)), FALSE;
        }
        smew_session_unmount(session);
    }
}

void smew_session_unmount(SmewSession *session)
{
    g_clear_pointer(&session->worker, smew_worker_free);
    g_ptr_array_set_size(session->mounted, 0);
    g_clear_pointer(&session->version, g_free);
}

gboolean smew_session_discard_snapshots(SmewSession *session)
{
    gboolean any = FALSE;
    SMEW_EACH_MOUNTED (one, session) {
        if (one->snapshot < 0 && one->earlier < 0 && !one->from_snapshot)
            continue;
        smew_snapshot_remove(session->access.settings, one);
        any = TRUE;
    }
    return any;
}
