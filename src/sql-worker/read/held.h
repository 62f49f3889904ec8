/* held.h: a series may have more files than a process has descriptors. Its files then have none,
 * until a reader holds one. */
#pragma once
#include "os/files.h"
#include "sql-worker/read/reader.h"

/* The file that was granted by this name, borrowed; or NULL. Only for a worker, not its template.
 */
const SmewNamedFile *smew_file_named(const char *path);

typedef struct SmewHold *SmewHeld;

/* `g_auto(SmewHeld) held = smew_file_hold(file, error);` makes file->fd valid for that scope. NULL
 * on failure. */
SmewHeld smew_file_hold(const SmewInputFile *file, GError **error);
void smew_file_release(SmewHeld held);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(SmewHeld, smew_file_release, NULL)

/* As pread(), whether or not the file is held. Any thread may call, for as long as the worker
 * lives.
 */
ssize_t smew_file_read(const SmewInputFile *file, gint64 offset, void *out, size_t length);
