/* process.h: starts one of smew's own programs with nothing of the host's: no environment but the
 * time zone, no stream, no terminal, and one socket, as SMEW_PROCESS_SOCKET_FD. */
#pragma once
#include "base/error.h"

enum { SMEW_PROCESS_SOCKET_FD = 3 };

/* `program` is a file in lib/smew. Gives the host's end of the socket, or -1. The caller waits for
 * `pid`. */
int smew_process_start(const char *program, GPid *pid, GError **error);

void smew_process_wait(GPid pid);

/* For a program that was so started. It leads a session, and Linux shares time evenly among
 * sessions, so its niceness would otherwise count for nothing. */
void smew_process_keep_niceness(void);

/* The true path of the running program. Owned; NULL where the system does not tell. */
char *smew_process_own_program(void);

/* Lets this process hold as many descriptors as the system allows it. */
void smew_process_allow_many_files(void);

/* Has the threads of this process share a few heaps. Each heap stays as large as it has ever been,
 * and the C library would make eight for each core. For a program's start, not for a library. */
void smew_process_share_heaps(void);
