/* allocator.h: when the engine gives freed pages back. It starts by doing so at once
 * (os/process.c), which holds a spilling sort within memory_mb, and costs a small query a third of
 * its time. */
#pragma once

/* Keeps them for some milliseconds, if this worker's memory has room for that. */
void smew_allocator_relax(void);

/* Gives them all back, since nothing else would while the worker rests. */
void smew_allocator_rest(void);
