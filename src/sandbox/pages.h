/* pages.h: what a process that waits need not hold. */
#pragma once

/* Unmaps the pages of code and constants that this process has touched, which for the engine are
 * tens of megabytes. The kernel maps each again at its next use. */
void smew_pages_release(void);
