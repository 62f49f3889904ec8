#include "host/tools/outfile.h"

#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

struct SmewOutfile {
    int folder, fd;
    char *label;
    char *hidden_name; /* while it has one */
};

static gboolean fail(const SmewOutfile *outfile, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written to %s: %s.",
                     outfile->label, g_strerror(errno));
}

static const char *hide(SmewOutfile *outfile)
{
    return outfile->hidden_name = g_strdup_printf(".smew-%08x%08x", g_random_int(), g_random_int());
}

SmewOutfile *smew_outfile_new(int folder, const char *label, GError **error)
{
    g_autoptr(SmewOutfile) outfile = g_new0(SmewOutfile, 1);
    outfile->folder = folder;
    outfile->label = g_strdup(label);
    outfile->fd = openat(folder, ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (outfile->fd < 0 && (errno == EOPNOTSUPP || errno == ENOSYS)) /* as on NFS, FAT and FUSE */
        outfile->fd = openat(folder, hide(outfile), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
    if (outfile->fd < 0)
        return fail(outfile, error), NULL;
    return g_steal_pointer(&outfile);
}

void smew_outfile_free(SmewOutfile *outfile)
{
    if (outfile == NULL)
        return;
    /* NFS and FUSE only rename a file that is removed while it is open. */
    smew_fd_close(outfile->fd);
    if (outfile->hidden_name != NULL)
        unlinkat(outfile->folder, outfile->hidden_name, 0);
    g_free(outfile->hidden_name);
    g_free(outfile->label);
    g_free(outfile);
}

gboolean smew_outfile_write(const void *bytes, size_t length, gpointer data, GError **error)
{
    SmewOutfile *outfile = data;
    return smew_fd_write(outfile->fd, bytes, length) || fail(outfile, error);
}

SmewOutfile *smew_outfile_of_text(int folder, const char *label, const char *text, GError **error)
{
    g_autoptr(SmewOutfile) outfile = smew_outfile_new(folder, label, error);
    return outfile != NULL && smew_outfile_write(text, strlen(text), outfile, error)
               ? g_steal_pointer(&outfile)
               : NULL;
}

gboolean smew_outfile_empty(SmewOutfile *outfile, GError **error)
{
    return (ftruncate(outfile->fd, 0) == 0 && lseek(outfile->fd, 0, SEEK_SET) == 0) ||
           fail(outfile, error);
}

static gboolean link_as(const SmewOutfile *outfile, const char *name)
{
    g_autofree char *path = smew_fd_path(outfile->fd);
    return linkat(AT_FDCWD, path, outfile->folder, name, AT_SYMLINK_FOLLOW) == 0;
}

/* For a file system that has no way to claim a name, as many on FUSE. The lock keeps two smews
 * apart; only another program could take the name between the look and the rename. */
static gboolean rename_if_free(const SmewOutfile *outfile, const char *name)
{
    g_auto(SmewFd) lock = openat(outfile->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    flock(lock, LOCK_EX);
    if (fstatat(outfile->folder, name, &(struct stat){0}, AT_SYMLINK_NOFOLLOW) == 0)
        errno = EEXIST;
    return errno == ENOENT &&
           renameat(outfile->folder, outfile->hidden_name, outfile->folder, name) == 0;
}

/* FAT has no links, NFS no rename that keeps off another file, and FUSE may have neither. */
static gboolean claim(const SmewOutfile *outfile, const char *name)
{
    if (link_as(outfile, name))
        return TRUE;
    if (errno == EEXIST || outfile->hidden_name == NULL)
        return FALSE;
    return renameat2(outfile->folder, outfile->hidden_name, outfile->folder, name,
                     RENAME_NOREPLACE) == 0 ||
           (errno != EEXIST && rename_if_free(outfile, name));
}

gboolean smew_outfile_add(SmewOutfile *outfile, const char *name, GError **error)
{
    if (fdatasync(outfile->fd) != 0)
        return fail(outfile, error);
    return claim(outfile, name) || (errno != EEXIST && fail(outfile, error));
}

gboolean smew_outfile_replace(SmewOutfile *outfile, const char *name, GError **error)
{
    struct stat old;
    if (fstatat(outfile->folder, name, &old, 0) == 0)
        fchmod(outfile->fd, old.st_mode & ACCESSPERMS);
    return (fdatasync(outfile->fd) == 0 &&
            (outfile->hidden_name || link_as(outfile, hide(outfile))) &&
            renameat(outfile->folder, outfile->hidden_name, outfile->folder, name) == 0) ||
           fail(outfile, error);
}
