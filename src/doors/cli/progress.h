/* progress.h: one line on standard error, when that is a terminal and work passes a second. */
#pragma once
#include "os/task.h"

/* A task that shows its progress, counted from now. One at a time. */
SmewTask *smew_progress_task(void);

/* Takes the line away. It comes back after a second without other output. */
void smew_progress_clear(void);

/* While `paused`, the line stays away, as when other output has left its own line open. */
void smew_progress_pause(gboolean paused);
