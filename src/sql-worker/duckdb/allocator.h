/* allocator.h: when the engine gives freed pages back. It starts by keeping them for a second
 * (os/process.c), which spares small queries their page faults. A sort that spills frees them so
 * fast that the worker would then pass memory_mb. */
#pragma once

/* From now on, gives them back at once if this worker has little memory. */
void smew_allocator_fit(void);

/* Says that large work has begun, after which they go back within milliseconds. From any thread. */
void smew_allocator_tighten(void);

/* Gives them all back, since nothing else would while the worker rests. */
void smew_allocator_rest(void);
