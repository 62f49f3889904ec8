#include "sql-worker/program.h"

#include "base/text.h"
#include "os/files.h"
#include "sandbox/confine.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/gate/gate.h"
#include <time.h>

/* The gate relies on this version's parse tree. */
#define ENGINE_VERSION "v1.5.6"

enum { PROGRAM_MB = 40, ENGINE_FLOOR_MB = 128 };

extern const SmewJobKind smew_check_jobs[];
extern const SmewJobKind smew_tool_jobs[];

static json_object *gate_job(const SmewJob *job, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    return smew_gate_check(db, smew_job_sql(job), smew_json_text(job->request, "policy"), error);
}

static json_object *describe_job(G_GNUC_UNUSED const SmewJob *job, G_GNUC_UNUSED GError **error)
{
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "duckdb", duckdb_library_version());
    smew_json_set_int(reply, "landlock", smew_confine_landlock_abi());
    smew_json_set_bool(reply, "seccomp", smew_confine_has_seccomp());
    return reply;
}

static const SmewJobKind query_jobs[] = {
    {"gate", gate_job},
    {"describe", describe_job},
    {"inspect", smew_inspect_job},
    {"mount", smew_mount_job},
    {"facts", smew_facts_job},
    {"snapshot", smew_snapshot_job},
    {"lock", smew_lock_job},
    {"rows", smew_rows_job},
    {"count", smew_count_job},
    {"stream", smew_stream_job},
    {NULL, NULL},
};

static gboolean prepare(GError **error)
{
    if (!g_str_equal(duckdb_library_version(), ENGINE_VERSION))
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "smew needs DuckDB %s, and found %s.",
                         ENGINE_VERSION, duckdb_library_version());
    tzset(); /* a worker cannot open the zone's file */
    return smew_db_open(error);
}

/* The engine counts only its own buffers, so part of memory_mb is left for the program, the readers
 * and the allocator's slack. It can do little with less than its floor. */
static gint64 engine_share_mb(gint64 memory_mb)
{
    return MAX(memory_mb * 3 / 4 - PROGRAM_MB, MIN(memory_mb, ENGINE_FLOOR_MB));
}

static gboolean start(GError **error)
{
    const SmewGranted *granted = smew_granted();
    if (granted->scratch_dir == NULL && granted->readable_count == 0)
        return TRUE; /* it only parses */
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *spill = smew_sql_text(granted->scratch_dir ? granted->scratch_dir : "");
    return smew_db_run(db, error,
                       "SET threads = %ld; SET memory_limit = '%ldMiB'; SET temp_directory = %s",
                       granted->threads, engine_share_mb(granted->memory_mb), spill);
}

const SmewProgram *smew_worker_program(void)
{
    static const SmewJobKind *const job_lists[] = {query_jobs, smew_check_jobs, smew_tool_jobs,
                                                   NULL};
    /* Modules, their libraries and iconv's converters load on first use. */
    static const char *system_paths[] = {NULL, "/etc/ld.so.cache", "/lib", "/usr/lib", NULL};
    static const SmewProgram program = {"smew-worker", job_lists, prepare, start,
                                        .system_paths = system_paths};
    system_paths[0] = smew_files_private("");
    return &program;
}
