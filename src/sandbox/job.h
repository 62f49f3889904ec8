/* job.h: the frame of a worker program.
 *
 *   host --exec, clean environment--> template --fork--> worker
 *                                     prepare()          confined, start(), then jobs in turn
 *
 * The template sees nothing of the user's. A worker is confined before it runs its first job. */
#pragma once
#include "os/files.h"
#include "protocol/message.h"

typedef gboolean (*SmewHandlerFunc)(const void *asked, void *reply, GError **error);

typedef struct {
    const SmewJobKind *kind;
    SmewHandlerFunc run;
} SmewHandler;

/* A row of a program's handlers. `function` must take the job's own types. */
#define SMEW_HANDLER(name, function)                                                               \
    {                                                                                              \
        &smew_job_kind_##name, _Generic(function, SmewHandlerOf_##name                             \
                                        : (SmewHandlerFunc)(function))                             \
    }

/* What this worker was granted (SmewGrants in host/workers/pool.h, in the same order). */
typedef struct {
    const int *readable, *writable;
    size_t readable_count, writable_count;
    const char *scratch_dir; /* private, writable, removed with the worker; NULL if not asked for */
    gint64 memory_mb, threads;
    const SmewNamedFile *named; /* readable too */
    size_t named_count;
    const char *timezone; /* NULL for the system's */
    gint64 port;
} SmewGranted;

typedef struct {
    const char *name;
    const SmewHandler *const *handlers; /* ends with NULL; each list ends with a NULL kind */
    /* Runs once, in the template, and must start no thread. May be NULL. */
    gboolean (*prepare)(GError **error);
    /* Runs in each worker once it is confined. May be NULL. */
    gboolean (*start)(GError **error);
    /* Runs before each job, and with NULL after one that failed. May be NULL. */
    void (*make_way)(const SmewJobKind *next);
    /* Runs when no job has followed the last one at once, to tidy up. May be NULL. */
    void (*rest)(void);
    /* Changes the message of a job that failed. May be NULL. */
    void (*reword)(GError *error);
    const char *const *system_paths; /* also readable, such as fonts; ends with NULL; may be NULL */
} SmewProgram;

/* The whole of a worker program's main(). */
int smew_program_main(const SmewProgram *program);

/* Borrowed. Outside a worker, as in a unit test: no files, 1024 MB, two threads, the system's
 * temporary folder. */
const SmewGranted *smew_granted(void);

/* The descriptor that came with the running job, borrowed; -1 if none did. */
int smew_job_descriptor(void);

/* Becomes readable if the host gives up on the running job, which it kills soon after. */
int smew_job_stop_fd(void);

/* Sends bytes to the host ahead of the reply; blocks while the host is behind. */
void smew_job_send(const void *data, size_t length);

/* Whether anyone is shown the running job's progress, which the engine takes time to work out. */
gboolean smew_job_is_followed(void);

/* Tells the host how far the job is, 0 to 1. Cheap to call often, from any thread. */
void smew_job_progress(double fraction);
