#include "sql-worker/write/scratch.h"

#include "sandbox/job.h"
#include "sandbox/send_file.h"
#include "sql-worker/duckdb/statement.h"
#include "sql-worker/duckdb/watch.h"
#include <errno.h>
#include <unistd.h>

char *smew_scratch_path(const char *name)
{
    char *path = g_build_filename(smew_granted()->scratch_dir, name, NULL);
    unlink(path);
    return path;
}

gboolean smew_scratch_fail(int cause, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                     "Nothing was written. The rows are gathered in smew's cache folder first, and "
                     "that failed: %s.",
                     g_strerror(cause));
}

gboolean smew_scratch_send(const char *path, GError **error)
{
    return smew_job_send_file(path) || smew_scratch_fail(errno, error);
}

gint64 smew_scratch_write(SmewDb db, const char *sql, GError **error)
{
    static const int causes[] = {ENOSPC, EDQUOT, EFBIG};
    g_autoptr(SmewWatch) watch G_GNUC_UNUSED = smew_watch_new(db);
    g_autoptr(GError) failure = NULL;
    gint64 count = smew_statement_write(db, sql, &failure);
    if (count >= 0)
        return count;
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (failure->code == SMEW_ERROR_DISK_FULL &&
            strstr(failure->message, g_strerror(causes[i])))
            return smew_scratch_fail(causes[i], error), -1;
    g_propagate_error(error, g_steal_pointer(&failure));
    return -1;
}
