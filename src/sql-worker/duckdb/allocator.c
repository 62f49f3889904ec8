#include "sql-worker/duckdb/allocator.h"

#include "sandbox/job.h"
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { ROOMY_MB = 512, TIGHT_MS = 20 };

/* jemalloc's mallctl(). Builds of the engine for some systems use another allocator. */
static int control(const char *name, void *old, size_t *old_size, void *value, size_t size)
{
    int (*mallctl)(const char *, void *, size_t *, void *, size_t) =
        dlsym(RTLD_DEFAULT, "duckdb_je_mallctl");
    return mallctl ? mallctl(name, old, old_size, value, size) : -1;
}

/* Only the first call counts. */
static void keep_for(ssize_t milliseconds)
{
    static atomic_flag is_set = ATOMIC_FLAG_INIT;
    unsigned arenas = 0;
    if (atomic_flag_test_and_set(&is_set) ||
        control("arenas.narenas", &arenas, &(size_t){sizeof arenas}, NULL, 0) != 0)
        return;
    control("arenas.dirty_decay_ms", NULL, NULL, &milliseconds, sizeof milliseconds);
    for (unsigned i = 0; i < arenas; i++) {
        g_autofree char *name = g_strdup_printf("arena.%u.dirty_decay_ms", i);
        control(name, NULL, NULL, &milliseconds, sizeof milliseconds);
    }
}

void smew_allocator_fit(void)
{
    if (smew_granted()->memory_mb < ROOMY_MB)
        keep_for(0);
}

void smew_allocator_tighten(void)
{
    keep_for(TIGHT_MS);
}

void smew_allocator_rest(void)
{
    control("arena.4096.purge", NULL, NULL, NULL, 0); /* 4096 is MALLCTL_ARENAS_ALL */
    /* mimalloc has its small blocks, in the program but not in a test or under a sanitizer. */
    void (*collect)(bool) = dlsym(RTLD_DEFAULT, "mi_collect");
    if (collect != NULL)
        collect(true);
}
