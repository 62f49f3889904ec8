#include "sql-worker/duckdb/allocator.h"

#include "sandbox/job.h"
#include <dlfcn.h>

enum { ROOMY_MB = 512 };

/* jemalloc's mallctl(). Builds of the engine for some systems use another allocator. */
static int control(const char *name, void *old, size_t *old_size, void *value, size_t size)
{
    int (*mallctl)(const char *, void *, size_t *, void *, size_t) =
        dlsym(RTLD_DEFAULT, "duckdb_je_mallctl");
    return mallctl ? mallctl(name, old, old_size, value, size) : -1;
}

void smew_allocator_fit(void)
{
    ssize_t milliseconds = 0;
    unsigned arenas = 0;
    if (smew_granted()->memory_mb >= ROOMY_MB ||
        control("arenas.narenas", &arenas, &(size_t){sizeof arenas}, NULL, 0) != 0)
        return;
    control("arenas.dirty_decay_ms", NULL, NULL, &milliseconds, sizeof milliseconds);
    for (unsigned i = 0; i < arenas; i++) {
        g_autofree char *name = g_strdup_printf("arena.%u.dirty_decay_ms", i);
        control(name, NULL, NULL, &milliseconds, sizeof milliseconds);
    }
}

void smew_allocator_rest(void)
{
    control("arena.4096.purge", NULL, NULL, NULL, 0); /* 4096 is MALLCTL_ARENAS_ALL */
}
