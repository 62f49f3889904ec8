/* lock.c: the engine's own lockdown, the layer between the gate and the sandbox. */
#include "base/text.h"
#include "sandbox/confine.h"
#include "sql-worker/mount/input.h"
#include "sql-worker/mount/jobs.h"
#include <unistd.h>

static GThread *early; /* sets the paths of a worker that may borrow, and gives whether it did */

static void add_descriptor(GString *lines, int fd, const char *suffix)
{
    g_autofree char *path = smew_fd_path(fd);
    g_string_append_printf(lines, "%s%s\n", path, suffix);
}

/* A line for each. One text parses far sooner than a list of thousands. */
static GString *list_paths(gboolean may_borrow)
{
    const SmewGranted *granted = smew_granted();
    GString *lines = g_string_new(NULL);
    for (size_t i = 0; i < granted->readable_count; i++)
        add_descriptor(lines, granted->readable[i], "");
    for (size_t i = 0; i < granted->named_count; i++)
        g_string_append_c(g_string_append(lines, granted->named[i].path), '\n');
    const GArray *spares = may_borrow ? smew_mount_keep_spares() : NULL;
    for (guint i = 0; spares != NULL && i < spares->len; i++) {
        add_descriptor(lines, g_array_index(spares, int, i), "");
        /* The engine looks for a log beside a snapshot. No file can have this path. */
        add_descriptor(lines, g_array_index(spares, int, i), ".wal");
    }
    return g_string_truncate(lines, lines->len - (lines->len > 0));
}

static gboolean allow(const GString *lines, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *text = smew_sql_text(lines->str);
    return lines->len == 0
               ? smew_db_run(db, error, "SET allowed_paths = []")
               : smew_db_run(db, error, "SET allowed_paths = string_split(%s, '\n')", text);
}

static gpointer allow_early(gpointer data)
{
    g_autoptr(GString) lines = data;
    return GINT_TO_POINTER(allow(lines, NULL));
}

void smew_lock_prepare(void)
{
    static gboolean has_begun;
    if (!has_begun && smew_granted()->named_count > 0)
        early = g_thread_new(NULL, allow_early, list_paths(TRUE));
    has_begun = TRUE;
}

/* Landlock binds only the calling thread, so the engine's others end first. */
static gboolean give_up_files(SmewDb db, GError **error)
{
    if (!smew_db_run(db, error, "SET threads = 1") || !smew_confine_to_nothing(error))
        return FALSE;
    for (size_t i = 0; i < smew_granted()->readable_count; i++)
        close(smew_granted()->readable[i]);
    return TRUE;
}

gboolean smew_lock_job(const SmewLockJob *job, G_GNUC_UNUSED SmewNothing *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    gboolean was_early = early != NULL && g_thread_join(g_steal_pointer(&early)) != NULL;
    if (job->copies && !give_up_files(db, error))
        return FALSE;
    if (!was_early || job->copies || !job->may_borrow) {
        g_autoptr(GString) lines = job->copies ? g_string_new(NULL) : list_paths(job->may_borrow);
        if (!allow(lines, error))
            return FALSE;
    }
    /* Progress can only be turned on for each new connection. */
    return smew_db_run(db, error,
                       "SET allowed_configs = ['enable_progress_bar', 'enable_progress_bar_print'];"
                       "SET enable_external_access = false; SET lock_configuration = true");
}
