#include "sql-worker/program.h"

#include "base/text.h"
#include "os/files.h"
#include "os/zone.h"
#include "sandbox/confine.h"
#include "sql-worker/answer/jobs.h"
#include "sql-worker/checks/checks.h"
#include "sql-worker/checks/scout.h"
#include "sql-worker/describe/plan.h"
#include "sql-worker/describe/profile.h"
#include "sql-worker/describe/survey.h"
#include "sql-worker/duckdb/allocator.h"
#include "sql-worker/duckdb/syntax.h"
#include "sql-worker/duckdb/zone.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/gate/params.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/narrow/jobs.h"
#include "sql-worker/remote/jobs.h"
#include "sql-worker/write/jobs.h"

/* The gate relies on this version's parse tree. */
#define ENGINE_VERSION "v2.0.0"

enum { PROGRAM_MB = 40, ENGINE_FLOOR_MB = 128 };

static GError *no_system_zone; /* a failure only where no setting names one */

static gboolean gate_job(const SmewGateJob *job, SmewGated *verdict, GError **error)
{
    return smew_gate_check(job->sql, job->policy, verdict, error);
}

static gboolean about_job(G_GNUC_UNUSED const SmewNothing *job, SmewAbout *about,
                          G_GNUC_UNUSED GError **error)
{
    *about = (SmewAbout){g_strdup(duckdb_library_version()), smew_confine_landlock_abi(),
                         smew_confine_has_seccomp()};
    return TRUE;
}

static const SmewHandler handlers[] = {
    SMEW_HANDLER(gate, gate_job),
    SMEW_HANDLER(params, smew_params_job),
    SMEW_HANDLER(about, about_job),
    SMEW_HANDLER(checks, smew_checks_job),
    SMEW_HANDLER(survey, smew_survey_job),
    SMEW_HANDLER(profile, smew_profile_job),
    SMEW_HANDLER(plan, smew_plan_job),
    SMEW_HANDLER(scout, smew_scout_job),
    {0},
};

static gboolean prepare(GError **error)
{
    if (!g_str_equal(duckdb_library_version(), ENGINE_VERSION))
        return smew_fail(error, SMEW_ERROR_QUERY_CRASHED, "smew needs DuckDB %s, and found %s.",
                         ENGINE_VERSION, duckdb_library_version());
    if (!smew_db_open(error))
        return FALSE;
    /* The first parse and the first query set things up that every fork then has. */
    g_auto(SmewDb) db = smew_db_connect();
    smew_zone_follow_system(db, &no_system_zone);
    g_autoptr(json_object) tree = smew_syntax_outline("SELECT 1", error);
    return tree != NULL;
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
    if (granted->timezone != NULL && !smew_zone_set(db, granted->timezone, error))
        return FALSE;
    if (granted->timezone == NULL && no_system_zone != NULL)
        return smew_fail(error, SMEW_ERROR_INPUT, "%s", no_system_zone->message);
    smew_allocator_fit();
    g_autofree char *spill = smew_sql_text(granted->scratch_dir ? granted->scratch_dir : "");
    return smew_db_run(db, error, "SET threads = %ld; SET temp_directory = %s", granted->threads,
                       spill) &&
           smew_db_limit_memory(db, engine_share_mb(granted->memory_mb), error);
}

/* Any other job may change the tables that the scout reads. */
static void make_way(const SmewJobKind *next)
{
    if (next != &smew_job_kind_rows && next != &smew_job_kind_stream &&
        next != &smew_job_kind_checks)
        smew_scout_end();
}

const SmewProgram *smew_worker_program(void)
{
    static const SmewHandler *const lists[] = {handlers,
                                               smew_mount_handlers,
                                               smew_answer_handlers,
                                               smew_write_handlers,
                                               smew_narrow_handlers,
                                               smew_remote_handlers,
                                               NULL};
    /* Modules, their libraries and iconv's converters load on first use. */
    static const char *system_paths[] = {NULL,     "/etc/ld.so.cache", "/lib",           "/usr/lib",
                                         "/lib64", "/usr/lib64",       SMEW_ZONE_FOLDER, NULL};
    static const SmewProgram program = {"smew-worker",
                                        lists,
                                        prepare,
                                        start,
                                        .make_way = make_way,
                                        .rest = smew_allocator_rest,
                                        .reword = smew_mount_name_files,
                                        .system_paths = system_paths};
    system_paths[0] = smew_files_private("");
    return &program;
}
