/* lock.c: the engine's own lockdown, the layer between the gate and the sandbox. */
#include "os/files.h"
#include "sandbox/confine.h"
#include "sql-worker/mount/jobs.h"
#include <sys/stat.h>
#include <unistd.h>

static void list_paths(const int *fds, size_t count, GString *files, GString *folders)
{
    for (size_t i = 0; i < count; i++) {
        struct stat status;
        g_autofree char *path = smew_fd_path(fds[i]);
        gboolean is_folder = fstat(fds[i], &status) == 0 && S_ISDIR(status.st_mode);
        g_string_append_printf(is_folder ? folders : files, "'%s',", path);
    }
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
    const SmewGranted *granted = smew_granted();
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(GString) files = g_string_new(NULL), folders = g_string_new(NULL);
    smew_readers_rest();
    if (!job->copies) {
        list_paths(granted->readable, granted->readable_count, files, folders);
        list_paths(granted->writable, granted->writable_count, files, folders);
    } else if (!give_up_files(db, error)) {
        return FALSE;
    }
    if (!smew_db_run(db, error,
                     "SET allowed_paths = [%s]; SET allowed_directories = [%s]; "
                     "SET enable_external_access = false; SET lock_configuration = true",
                     files->str, folders->str))
        return FALSE;
    return TRUE;
}
