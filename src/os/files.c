#include "os/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <link.h>
#include <linux/openat2.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

void smew_fd_close(SmewFd fd)
{
    if (fd >= 0)
        close(fd);
}

char *smew_fd_path(int fd)
{
    return g_strdup_printf("/proc/self/fd/%d", fd);
}

gboolean smew_fd_write(int fd, const void *data, size_t length)
{
    for (size_t done = 0; done < length;) {
        ssize_t wrote = write(fd, (const char *)data + done, length - done);
        if (wrote < 0 && errno == EAGAIN) /* whoever shares the stream made it non-blocking */
            poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1);
        else if (wrote < 0 && errno != EINTR)
            return FALSE;
        done += MAX(wrote, 0);
    }
    return TRUE;
}

gint64 smew_fd_limit(void)
{
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    return (gint64)MIN(limit.rlim_cur, G_MAXINT);
}

gboolean smew_fd_copy(int from, int to, gint64 length)
{
    for (off_t done = 0; done < length;)
        if (sendfile(to, from, &done, length - done) <= 0)
            return FALSE;
    return TRUE;
}

int smew_fd_sealed_copy(int fd, gint64 length)
{
    g_auto(SmewFd) copy = memfd_create("copy", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    struct stat status;
    if (copy < 0 || fstat(fd, &status) != 0 || !smew_fd_copy(fd, copy, length) ||
        futimens(copy, (struct timespec[]){status.st_atim, status.st_mtim}) != 0 ||
        fcntl(copy, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL) != 0)
        return -1;
    return lseek(copy, 0, SEEK_SET) == 0 ? g_steal_fd(&copy) : -1;
}

int smew_named_open(const SmewNamedFile *file, int flags)
{
    int fd = open(file->path, flags | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && S_ISREG(status.st_mode) &&
                   status.st_dev == file->device && status.st_ino == file->inode))
        return fd;
    close(fd);
    errno = ESTALE;
    return -1;
}

int smew_fd_handle_under(int folder, const char *relative)
{
    struct open_how how = {.flags = O_PATH | O_CLOEXEC,
                           .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
    return strstr(relative, "../") ? -1
                                   : (int)syscall(SYS_openat2, folder, relative, &how, sizeof how);
}

gboolean smew_files_has_other_names(int folder, const char *name, const struct stat *status)
{
    struct statx fresh;
    return status->st_nlink > 1 &&
           (statx(folder, name, AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW | AT_STATX_FORCE_SYNC,
                  STATX_NLINK, &fresh) != 0 ||
            fresh.stx_nlink != 1);
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk)
{
    remove(path);
    return 0;
}

void smew_files_remove(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static char *own_folder(void)
{
    Dl_info info;
    struct link_map *module = NULL;
    dladdr1((void *)own_folder, &info, (void **)&module, RTLD_DL_LINKMAP);
    g_autofree char *path =
        realpath(module && module->l_name[0] ? module->l_name : "/proc/self/exe", NULL);
    return g_path_get_dirname(path ? path : ".");
}

char *smew_files_private(const char *name)
{
    g_autofree char *folder = own_folder();
    if (g_str_has_suffix(folder, "/lib/smew")) /* a worker */
        return g_build_filename(folder, name, NULL);
    /* The build folder has lib/ beside the program; an installation has it one level up. */
    g_autofree char *beside = g_build_filename(folder, "lib", "smew", NULL);
    if (g_file_test(beside, G_FILE_TEST_IS_DIR))
        return g_build_filename(beside, name, NULL);
    g_autofree char *above = g_path_get_dirname(folder);
    return g_build_filename(above, "lib", "smew", name, NULL);
}

char *smew_files_expand(const char *path)
{
    if (path[0] == '~' && (path[1] == '/' || path[1] == '\0'))
        return g_build_filename(g_get_home_dir(), path + 1, NULL);
    if (g_path_is_absolute(path))
        return g_strdup(path);
    g_autofree char *current = g_get_current_dir();
    return g_build_filename(current, path, NULL);
}

char *smew_files_resolve(const char *path)
{
    char *real = realpath(path, NULL);
    if (real != NULL)
        return real;
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *real_parent = smew_files_resolve(parent);
    return g_canonicalize_filename(name, real_parent);
}

gboolean smew_files_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 &&
           (path[length] == '/' || path[length] == '\0' || length == 1);
}
