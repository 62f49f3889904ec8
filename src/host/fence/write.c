/* write.c: the fence's answer to "may this be written?". */
#include "base/error.h"
#include "base/text.h"
#include "host/fence/grants.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

enum { FOLDERS_NAMED = 8 };

static gboolean admit(const SmewFence *fence, const char *path, const char *real, GError **error)
{
    gboolean granted =
        smew_files_within(real, fence->workspace) ||
        (smew_grants_holder(fence->writable, real) && !smew_grants_holder(fence->own, real));
    if (!granted) {
        g_autofree char *others = smew_text_list(fence->writable, FOLDERS_NAMED);
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "%s is outside where smew may write (%s%s%s). The operator grants a "
                         "folder with --write-dir, or with write_dirs in %s.",
                         path, fence->workspace, *others ? ", " : "", others, fence->config_file);
    }
    const char *why = strstr(real, "/_smew/") ? "only people change what is in _smew"
                                              : smew_grants_secret_in(real);
    return why == NULL ||
           smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "%s is never written: %s.", path, why);
}

static gboolean is_free_or_plain(int folder, const char *name, const char *path, GError **error)
{
    struct stat status;
    if (fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) != 0 ||
        (S_ISREG(status.st_mode) && !smew_files_has_other_names(folder, name, &status)))
        return TRUE;
    return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "%s is a link or a folder. Only a plain file is written to.", path);
}

int smew_fence_open_target(const SmewFence *fence, const char *path, char **real, GError **error)
{
    if (strlen(path) >= PATH_MAX) {
        smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "A path has at most %d bytes.", PATH_MAX - 1);
        return -1;
    }
    g_autofree char *absolute = g_path_is_absolute(path) || g_str_has_prefix(path, "~/")
                                    ? smew_files_expand(path)
                                    : g_build_filename(fence->workspace, path, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *expected = smew_files_resolve(parent);
    if (smew_files_within(expected, fence->workspace))
        g_mkdir_with_parents(expected, 0700);
    g_auto(SmewFd) folder = open(parent, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    int cause = errno;
    g_autofree char *found = folder < 0 ? g_strdup(expected) : smew_grants_path_of(folder);
    g_autofree char *target = g_canonicalize_filename(name, found);
    if (!admit(fence, path, target, error))
        return -1;
    if (folder < 0) {
        smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "The folder %s cannot be opened: %s.", parent,
                  g_strerror(cause));
        return -1;
    }
    if (!is_free_or_plain(folder, name, path, error))
        return -1;
    *real = g_steal_pointer(&target);
    return g_steal_fd(&folder);
}

int smew_fence_open_exports(const SmewFence *fence, GError **error)
{
    const char *data = smew_grants_holder(fence->folders, fence->workspace);
    if (data != NULL) {
        smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                  "The workspace lies inside the data folder %s, and no export goes there. The "
                  "operator can move it with SMEW_HOME.",
                  data);
        return -1;
    }
    int folder = g_mkdir_with_parents(fence->exports, 0700) != 0
                     ? -1
                     : open(fence->exports, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (folder < 0)
        smew_fail(error, SMEW_ERROR_WRITE_REFUSED, "%s cannot be used as a folder: %s.",
                  fence->exports, g_strerror(errno));
    return folder;
}
