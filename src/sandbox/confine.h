/* confine.h: the kernel's part of the sandbox. Linux only. */
#pragma once
#include "sandbox/job.h"

/* Which layers this kernel has. */
int smew_confine_landlock_abi(void);
gboolean smew_confine_has_seccomp(void);

/* Limits this process, and every thread that it starts later, to `granted` and `system_paths`:
 * no other file, no socket but to its `port`, no new process, and a ceiling on memory. A layer that
 * the kernel lacks is left out; one that it has and that fails is an error. Call it with one thread
 * running. */
gboolean smew_confine(const SmewGranted *granted, const char *const *system_paths, GError **error);

/* Takes every file away from the calling thread and those that it starts later. */
gboolean smew_confine_to_nothing(GError **error);
