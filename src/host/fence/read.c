/* read.c: the fence's answer to "may this be read?". A refusal is the same whether or not the file
 * exists, and never says where a link leads. */
#include "base/error.h"
#include "base/formats.h"
#include "base/text.h"
#include "host/fence/grants.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLDERS_NAMED = 8 };

/* What write_to can make there is a database, under any name but another format's. */
static gboolean is_made_by_a_tool(const SmewFence *fence, const char *real)
{
    if (!smew_files_within(real, fence->workspace))
        return FALSE;
    const SmewFormat *format = smew_format_of(real, NULL);
    return smew_files_within(real, fence->exports) || format == NULL ||
           g_str_equal(format->kind, "sqlite") || g_str_equal(format->kind, "duckdb");
}

gboolean smew_fence_covers(const SmewFence *fence, const char *real)
{
    return is_made_by_a_tool(fence, real) ||
           (smew_grants_holder(fence->readable, real) && !smew_grants_holder(fence->own, real));
}

static gboolean refuse_outside(const SmewFence *fence, const char *path, const char *real,
                               GError **error)
{
    if (smew_grants_holder(fence->own, real))
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "%s is in smew's own folders, of which only the exports and databases in "
                         "%s may be read.",
                         path, fence->workspace);
    g_autofree char *granted = smew_text_list(fence->readable, FOLDERS_NAMED);
    const char *broad = smew_grants_holder(fence->too_broad, real);
    if (broad != NULL)
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "%s is too broad to grant, as it holds the whole home folder. Name a "
                         "file, or a folder of data, as in: smew query \"FROM data\" ~/sales.csv",
                         broad);
    return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                     "%s is outside what may be read (%s). The operator grants a folder with "
                     "--data-dir, or with data_dirs in %s.",
                     path, *granted ? granted : "nothing is granted", fence->config_file);
}

static gboolean admit(const SmewFence *fence, const char *path, const char *real, GError **error)
{
    if (!smew_fence_covers(fence, real))
        return refuse_outside(fence, path, real, error);
    const char *why = smew_grants_secret_in(real);
    return why == NULL ||
           smew_fail(error, SMEW_ERROR_SOURCE_REFUSED, "%s is never read: %s.", path, why);
}

static gboolean is_plain(int fd, const char *path, GError **error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "%s is not a plain file or folder. Save its data to a file.", path);
    if (S_ISREG(status.st_mode) && smew_files_has_other_names(fd, "", &status))
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "%s is a hard link, so it may be a file from outside the granted "
                         "folders. Use a copy of it.",
                         path);
    return TRUE;
}

static void explain_absence(const SmewFence *fence, const char *path, const char *absolute,
                            int cause, GError **error)
{
    g_autofree char *real = smew_files_resolve(absolute);
    if (g_file_test(real, G_FILE_TEST_IS_SYMLINK))
        refuse_outside(fence, path, real, error);
    else if (!admit(fence, path, real, error))
        return;
    else if (cause == ENOENT || cause == ENOTDIR)
        smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN, "There is no file or folder %s.", path);
    else
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s cannot be opened: %s.", path,
                  g_strerror(cause));
}

/* A relative path is looked for under each granted folder, beside each granted file, and then
 * in the workspace. */
static char *locate(const SmewFence *fence, const char *path)
{
    if (g_path_is_absolute(path) || g_str_has_prefix(path, "~/") || g_str_equal(path, "~"))
        return smew_files_expand(path);
    const char *const own[] = {fence->workspace, fence->exports};
    for (guint i = 0; i < fence->readable->len + G_N_ELEMENTS(own); i++) {
        const char *root =
            i < fence->readable->len ? fence->readable->pdata[i] : own[i - fence->readable->len];
        g_autofree char *under = g_build_filename(root, path, NULL);
        if (g_file_test(under, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&under);
        g_autofree char *parent = g_path_get_dirname(root);
        g_autofree char *beside = g_canonicalize_filename(path, parent);
        if (smew_files_within(beside, root) && g_file_test(beside, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&beside);
    }
    return fence->folders->len > 0 ? g_build_filename(fence->folders->pdata[0], path, NULL)
                                   : smew_files_expand(path);
}

static int reopen_to_read(int handle)
{
    g_autofree char *link = smew_fd_path(handle);
    return open(link, O_RDONLY | O_CLOEXEC);
}

int smew_fence_open(const SmewFence *fence, const char *path, char **real, GError **error)
{
    if (strlen(path) >= PATH_MAX) {
        smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN, "A path has at most %d bytes.", PATH_MAX - 1);
        return -1;
    }
    g_autofree char *absolute = locate(fence, path);
    /* O_PATH touches nothing: a pipe does not block, and a device does not wake. */
    g_auto(SmewFd) handle = open(absolute, O_PATH | O_CLOEXEC);
    if (handle < 0) {
        explain_absence(fence, path, absolute, errno, error);
        return -1;
    }
    g_autofree char *found = smew_grants_path_of(handle);
    if (!admit(fence, path, found, error) || !is_plain(handle, path, error))
        return -1;
    int fd = reopen_to_read(handle);
    if (fd < 0)
        explain_absence(fence, path, absolute, errno, error);
    else if (real != NULL)
        *real = g_steal_pointer(&found);
    return fd;
}

gboolean smew_fence_admits_under(const SmewFence *fence, int folder, size_t folder_length,
                                 const char *path, struct stat *status)
{
    const char *relative = path + folder_length + 1;
    if (!smew_fence_covers(fence, path) || smew_grants_secret_in(relative) != NULL)
        return FALSE;
    g_auto(SmewFd) handle = smew_fd_handle_under(folder, relative);
    return handle >= 0 && fstat(handle, status) == 0 && S_ISREG(status->st_mode) &&
           status->st_nlink == 1 && faccessat(handle, "", R_OK, AT_EMPTY_PATH | AT_EACCESS) == 0;
}

int smew_fence_open_log(const char *real, const char *suffix)
{
    g_autofree char *path = g_strconcat(real, suffix, NULL);
    g_auto(SmewFd) handle = open(path, O_PATH | O_NOFOLLOW | O_CLOEXEC);
    if (handle < 0)
        return -1;
    g_autofree char *found = smew_grants_path_of(handle);
    return g_str_equal(found, path) && is_plain(handle, path, NULL) ? reopen_to_read(handle) : -1;
}
