/* logs.c: SQLite and DuckDB remove a log when they are done with it. A writer has no right to, as
 * that would cover the whole folder (host/tools/run_sql/database.h). So these stand in for the C
 * library's calls, and empty a granted file instead. Both engines take an empty log for none. */
#include "sandbox/job.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define SEEN_BY_LIBRARIES __attribute__((visibility("default")))

static int granted_as(const char *path)
{
    const SmewGranted *granted = smew_granted();
    struct stat named, held;
    if (granted->writable_count == 0 || lstat(path, &named) != 0 || !S_ISREG(named.st_mode))
        return -1;
    for (size_t i = 0; i < granted->writable_count; i++)
        if (fstat(granted->writable[i], &held) == 0 && held.st_dev == named.st_dev &&
            held.st_ino == named.st_ino)
            return granted->writable[i];
    return -1;
}

SEEN_BY_LIBRARIES int unlink(const char *name)
{
    int log = granted_as(name);
    if (log < 0)
        return unlinkat(AT_FDCWD, name, 0);
    return ftruncate(log, 0) == 0 ? fdatasync(log) : -1;
}

SEEN_BY_LIBRARIES int remove(const char *filename)
{
    if (unlink(filename) == 0)
        return 0;
    return errno == EISDIR ? rmdir(filename) : -1;
}
