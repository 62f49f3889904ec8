/* files.h: descriptors, and where the program's own files are. */
#pragma once
#include <glib.h>
#include <sys/stat.h>

/* `g_auto(SmewFd) fd = -1;` closes at the end of its scope; g_steal_fd() takes it out. */
typedef int SmewFd;
void smew_fd_close(SmewFd fd);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(SmewFd, smew_fd_close, -1)

/* A path that reopens exactly the file behind `fd`, and holds no pattern character. */
char *smew_fd_path(int fd);

/* Matches such a path, also as the engine respells it. Its one group is the descriptor. */
#define SMEW_FD_PATH_PATTERN "/proc/(?:self|[0-9]+)/fd/([0-9]+)"

/* How many descriptors this process may hold. */
gint64 smew_fd_limit(void);

/* Appends the first `length` bytes of `from` to `to`. */
gboolean smew_fd_copy(int from, int to, gint64 length);

/* A nameless file in memory that nobody can change, with the first `length` bytes and the time of
 * change of `fd`. -1 on failure. */
int smew_fd_sealed_copy(int fd, gint64 length);

/* A file that is known by its true path, to spare a descriptor. */
typedef struct {
    const char *path;
    guint64 device, inode;
} SmewNamedFile;

/* Opens that very file, or gives -1: another that has taken its path fails with ESTALE. */
int smew_named_open(const SmewNamedFile *file, int flags);

/* A handle (O_PATH) on what lies at `relative` under `folder`, if no link or ".." leads there.
 * -1 otherwise, and on kernels before 5.6. */
int smew_fd_handle_under(int folder, const char *relative);

/* Whether a file with this `status` has a hard link besides. It is `name` in `folder`, or with ""
 * that descriptor itself. A FUSE mount goes on counting a removed link, so it is asked afresh. */
gboolean smew_files_has_other_names(int folder, const char *name, const struct stat *status);

/* Writes all of `data`. FALSE leaves the cause in errno. */
gboolean smew_fd_write(int fd, const void *data, size_t length);

/* Removes a file, or a folder with all that is in it. Follows no link. */
void smew_files_remove(const char *path);

/* The path of a file in lib/smew, beside the running program or library. */
char *smew_files_private(const char *name);

/* `path` made absolute, with a leading ~ as the home folder. Resolves no link. */
char *smew_files_expand(const char *path);

/* Where `path` (absolute) leads, or would if it existed. Owned by the caller. */
char *smew_files_resolve(const char *path);

/* Whether `path` is `folder` or lies under it. Both are absolute and canonical. */
gboolean smew_files_within(const char *path, const char *folder);
