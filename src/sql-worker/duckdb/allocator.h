/* allocator.h: when the engine gives freed pages back. It starts by keeping them for some
 * milliseconds (os/process.c), without which a small query takes half as long again. */
#pragma once

/* Gives them back at once from now on, if a spilling sort would else pass this worker's memory. */
void smew_allocator_fit(void);

/* Gives them all back, since nothing else would while the worker rests. */
void smew_allocator_rest(void);
