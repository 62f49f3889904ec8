/* realpath.c: the engine resolves a file's path when it is allowed and again at each query, with a
 * system call for each folder on the way. This takes the C library's place, and spares that for the
 * files that were granted by name. The host found their paths true, and if a link has taken one's
 * place since, Landlock refuses what it leads to. */
#undef _FORTIFY_SOURCE /* it would define realpath() too */
#include "sandbox/confine.h"
#include "sql-worker/read/held.h"
#include <stdlib.h>

static gboolean is_known_true(const char *path)
{
    static _Atomic int abi = -1;
    if (smew_granted()->named_count == 0 || smew_file_named(path) == NULL)
        return FALSE;
    if (abi < 0)
        abi = smew_confine_landlock_abi();
    return abi > 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) char *realpath(const char *path, char *resolved)
{
    char *found = is_known_true(path) ? strdup(path) : canonicalize_file_name(path);
    if (found == NULL || resolved == NULL)
        return found;
    g_strlcpy(resolved, found, PATH_MAX);
    free(found);
    return resolved;
}
