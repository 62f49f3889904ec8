/* serve.h: the life of one worker, for the template that forks it. */
#pragma once
#include "protocol/wire.h"
#include "sandbox/job.h"

/* Confines this process to `grants`, then answers jobs on `socket` until the host closes it.
 * `grants` is {readable, writable: counts; scratch_dir, memory_mb, threads}, and the descriptors
 * are the last of those in the message. */
G_NORETURN void smew_serve(const SmewProgram *program, int socket, const SmewPacket *grants);
