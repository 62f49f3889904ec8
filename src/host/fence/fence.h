/* fence.h: which files may be read and written. It opens a path first and judges the descriptor,
 * so nothing can be swapped between the check and the read. Never changed once made. */
#pragma once
#include "host/settings/settings.h"
#include <sys/stat.h>

typedef struct SmewFence SmewFence;

/* Grants the settings' folders, `paths` (files or folders) and `write_dirs`; each list ends with
 * NULL, and may be NULL. A folder that is too broad grants nothing, and refusals say so. */
SmewFence *smew_fence_new(SmewSettings *settings, const char *const *paths,
                          const char *const *write_dirs);
void smew_fence_free(SmewFence *fence);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewFence, smew_fence_free)

/* Opens a file or folder to read. A relative `path` is looked for in the granted folders.
 * `real`, if given, gets its true path. -1 with SMEW_ERROR_SOURCE_REFUSED, _UNKNOWN or _UNREADABLE.
 */
int smew_fence_open(const SmewFence *fence, const char *path, char **real, GError **error);

/* The same judgement with fewer system calls, for one of thousands of files that need not stay
 * open. `folder` is from smew_fence_open(), and `path` begins with its true path, of
 * `folder_length` bytes. TRUE if `path` is the true path of a plain file that may be read, and then
 * fills `status`. FALSE decides nothing: smew_fence_open() does, and says why. */
gboolean smew_fence_admits_under(const SmewFence *fence, int folder, size_t folder_length,
                                 const char *path, struct stat *status);

/* Opens a file that belongs with a true path and needs no grant of its own, such as a database's
 * log: `real` followed by `suffix`. -1 if there is none, or a link leads to it. */
int smew_fence_open_log(const char *real, const char *suffix);

/* Whether a grant covers this true path. Opens nothing. */
gboolean smew_fence_covers(const SmewFence *fence, const char *real);

/* The true paths of the granted folders, borrowed. */
const GPtrArray *smew_fence_folders(const SmewFence *fence);

/* A number that no other fence of this process has. */
guint smew_fence_serial(const SmewFence *fence);

/* Why a file or folder of this name is never read; NULL if it may be. */
const char *smew_fence_forbids(const char *name);

/* Opens the folder in which `path` may be written, under a write grant or the workspace; a
 * relative `path` is in the workspace. `real` gets the file's true path. The file need not exist;
 * if it does, it is a plain file with one link. -1 with SMEW_ERROR_WRITE_REFUSED. */
int smew_fence_open_target(const SmewFence *fence, const char *path, char **real, GError **error);

/* Opens the workspace's data-exports, making it if need be. -1 with SMEW_ERROR_WRITE_REFUSED,
 * as when the workspace lies inside a granted folder. */
int smew_fence_open_exports(const SmewFence *fence, GError **error);
