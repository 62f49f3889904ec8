#include "sql-worker/read/held.h"

#include "sandbox/job.h"
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

struct SmewHold {
    SmewInputFile *file; /* NULL if it had a descriptor already */
};

const SmewNamedFile *smew_file_named(const char *path)
{
    static GHashTable *by_path;
    if (g_once_init_enter(&by_path)) {
        GHashTable *table = g_hash_table_new(g_str_hash, g_str_equal);
        const SmewGranted *granted = smew_granted();
        for (size_t i = 0; i < granted->named_count; i++)
            g_hash_table_insert(table, (gpointer)granted->named[i].path,
                                (gpointer)&granted->named[i]);
        g_once_init_leave(&by_path, table);
    }
    return path ? g_hash_table_lookup(by_path, path) : NULL;
}

static int open_named(const char *path)
{
    const SmewNamedFile *named = smew_file_named(path);
    errno = EBADF;
    return named ? smew_named_open(named, O_RDONLY) : -1;
}

SmewHeld smew_file_hold(const SmewInputFile *file, GError **error)
{
    SmewInputFile *opened = file->fd < 0 ? (SmewInputFile *)file : NULL;
    if (opened != NULL && (opened->fd = open_named(file->path)) < 0)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s cannot be opened: %s.",
                              file->label, g_strerror(errno));
    SmewHeld held = g_new(struct SmewHold, 1);
    held->file = opened;
    return held;
}

void smew_file_release(SmewHeld held)
{
    if (held->file != NULL)
        close(g_steal_fd(&held->file->fd));
    g_free(held);
}

ssize_t smew_file_read(const SmewInputFile *file, gint64 offset, void *out, size_t length)
{
    if (file->fd >= 0)
        return pread(file->fd, out, length, offset);
    g_auto(SmewFd) fd = open_named(file->path);
    return fd < 0 ? -1 : pread(fd, out, length, offset);
}
