/* job.h: the frame of a worker program.
 *
 *   host --exec, clean environment--> template --fork--> worker
 *                                     prepare()          confined, start(), then jobs in turn
 *
 * The template sees nothing of the user's. A worker is confined before it runs its first job. */
#pragma once
#include "base/error.h"

typedef struct {
    json_object *request; /* {job: NAME, …}, borrowed */
    GBytes *payload;      /* bytes that came with it, or NULL; borrowed */
} SmewJob;

typedef struct {
    const char *name;
    /* Gives the reply, an object that is moved to the caller; or NULL with `error`. */
    json_object *(*run)(const SmewJob *job, GError **error);
} SmewJobKind;

/* What this worker was granted (SmewGrants in host/workers/pool.h, in the same order). */
typedef struct {
    const int *readable, *writable;
    size_t readable_count, writable_count;
    const char *scratch_dir; /* private, writable, removed with the worker; NULL if not asked for */
    gint64 memory_mb, threads;
} SmewGranted;

typedef struct {
    const char *name;
    const SmewJobKind *const *job_lists; /* ends with NULL; each list ends with a NULL name */
    /* Runs once, in the template, and must start no thread. May be NULL. */
    gboolean (*prepare)(GError **error);
    /* Runs in each worker once it is confined. May be NULL. */
    gboolean (*start)(GError **error);
    /* Runs when no job has followed the last one at once, to tidy up. May be NULL. */
    void (*rest)(void);
    const char *const *system_paths; /* also readable, such as fonts; ends with NULL; may be NULL */
} SmewProgram;

/* The whole of a worker program's main(). */
int smew_program_main(const SmewProgram *program);

/* Borrowed. Outside a worker, as in a unit test: no files, 1024 MB, two threads, the system's
 * temporary folder. */
const SmewGranted *smew_granted(void);

/* Sends bytes to the host ahead of the reply; blocks while the host is behind. */
void smew_job_send(const void *data, size_t length);

/* Tells the host how far the job is, 0 to 1. Cheap to call often, from any thread. */
void smew_job_progress(double fraction);
