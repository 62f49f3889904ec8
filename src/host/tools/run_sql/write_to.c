/* write_to.c: the worker that runs a model's SQL never gets the target. It stages the rows in a
 * file, and a second worker, which runs only smew's SQL, stores them (sql-worker/write/store.c).
 * A new database is built apart and named once whole; an existing one takes one transaction.
 * The time limit and a cancellation end a write only before its commit, so the reply is true. */
#include "host/tools/run_sql/kinds.h"

#include "base/formats.h"
#include "host/catalog/servers/address.h"
#include "host/tools/run_sql/database.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#define STAGED "staged.duckdb"

enum { MAX_NAME_BYTES = 128, BYTES_A_TIMEOUT = 2 << 20, MAX_ATTEMPTS = 50 };

typedef struct {
    SmewCall *call;
    SmewFd folder;
    char *path, *name;
    SmewStoreJob job; /* borrows */
    SmewStored stored;
} Target;

static void target_clear(Target *target)
{
    smew_fd_close(target->folder);
    g_free(target->path);
    g_free(target->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

static gboolean open_target(Target *target, json_object *write_to, GError **error)
{
    SmewStoreJob *job = &target->job;
    const char *path = smew_json_text(write_to, "path");
    const char *schema = smew_json_text(write_to, "schema");
    if (smew_address_is(path))
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "write_to takes a DuckDB or SQLite file. No tool writes to a server.");
    job->table = smew_json_text(write_to, "table");
    job->schema = schema != NULL && *schema != '\0' ? schema : "main";
    job->create_schema = smew_json_bool(write_to, "create_schema_if_missing");
    for (SmewStoreMode mode = 0; smew_store_modes[mode] != NULL; mode++)
        if (smew_json_is(write_to, "mode", smew_store_modes[mode]))
            job->mode = mode;
    if (*path == '\0' || *job->table == '\0' ||
        MAX(strlen(job->table), strlen(job->schema)) > MAX_NAME_BYTES)
        return smew_fail(
            error, SMEW_ERROR_INPUT,
            "write_to needs a path, and names of 1 to %d bytes for its table and schema.",
            MAX_NAME_BYTES);
    target->folder = smew_fence_open_target(target->call->access.fence, path, &target->path, error);
    if (target->folder < 0)
        return FALSE;
    job->path = target->path;
    target->name = g_path_get_basename(target->path);
    return TRUE;
}

/* A refusal would name its columns, and a replace would lose rows that nobody has seen. */
static gboolean is_not_excluded(const Target *target, SmewTables *tables, GError **error)
{
    const SmewStoreJob *job = &target->job;
    g_autofree char *part = g_ascii_strcasecmp(job->schema, "main") == 0
                                ? g_strdup(job->table)
                                : g_strjoin(".", job->schema, job->table, NULL);
    return !smew_tables_excludes(tables, target->path, part) ||
           smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "The table %s of %s is excluded by _smew/tables.ini.", part, target->path);
}

static gboolean exists(const Target *target, const char *suffix)
{
    g_autofree char *name = g_strconcat(target->name, suffix, NULL);
    struct stat status;
    return fstatat(target->folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0;
}

/* The engines follow a link at a log's name, and play a stray log back into a new database. */
static gboolean check_logs(const Target *target, GError **error)
{
    static const char *const suffixes[] = {".wal", "-wal", "-shm", "-journal"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        if (!exists(target, suffixes[i]))
            continue;
        g_autofree char *log = g_strconcat(target->path, suffixes[i], NULL), *real = NULL;
        if (!exists(target, ""))
            return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                             "%s is left from an earlier database. Choose another name.", log);
        g_auto(SmewFd) folder =
            smew_fence_open_target(target->call->access.fence, log, &real, error);
        if (folder < 0)
            return FALSE;
    }
    return TRUE;
}

/* `staged` and `database` may be NULL. */
static SmewWorker *spawn_writer(const Target *target, const GArray *staged,
                                const SmewDatabase *database, GError **error)
{
    /* Each further thread would hold a row group of its own. */
    return smew_access_spawn(&target->call->access, staged,
                             database ? smew_database_files(database) : NULL, 1, error);
}

static char *staged_in(const char *scratch, GError **error)
{
    if (scratch == NULL)
        return smew_fail_null(error, SMEW_ERROR_WRITE_FAILED,
                              "Nothing was written: smew's cache folder has no room for the rows.");
    return g_build_filename(scratch, STAGED, NULL);
}

/* Leaves the rows at `staged`, and gives the reply so far. The query's worker is gone afterwards,
 * so the target may be one of its sources. */
static json_object *stage(SmewCall *call, SmewTables *tables, const char *sql, const char *staged,
                          GError **error)
{
    g_autoptr(SmewQuery) query = smew_query_open(call, tables, sql, SMEW_POLICY_READ,
                                                 &(SmewSessionOptions){.single_use = TRUE}, error);
    if (query == NULL || !smew_query_nests(query, "be written to a table", error))
        return NULL;
    g_autofree char *made = staged_in(smew_session_scratch(query->session), error);
    g_auto(SmewWritten) done = {0};
    if (made == NULL ||
        !smew_query_job(query, smew_job_stage(&(SmewStageJob){query->sql, made}, &done), NULL,
                        error))
        return NULL;
    if (rename(made, staged) != 0)
        return smew_fail_null(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written: %s.",
                              g_strerror(errno));
    json_object *reply = json_object_new_object();
    smew_json_set(reply, "notes", smew_query_notes(query, NULL));
    smew_json_set_text(reply, "kind", "write_back");
    smew_json_set_int(reply, "rows_written", done.row_count);
    return reply;
}

/* Whoever opens the file next would do this, unless they may only read it. */
static void roll_back(const Target *target, const SmewDatabase *database)
{
    g_autoptr(SmewWorker) worker = spawn_writer(target, NULL, database, NULL);
    const SmewRecoverJob job = {target->path};
    if (worker != NULL)
        smew_worker_ask(worker, &(SmewRequest){.job = smew_job_recover(&job, NULL)}, NULL);
}

/* timeout_s, and as much again for each 2 MB of the staged rows, which are compressed. */
static gint64 deadline_of(const Target *target)
{
    const SmewSettings *settings = target->call->access.settings;
    struct stat status = {0};
    stat(target->job.staged, &status);
    gint64 deadline = smew_engine_deadline(settings);
    gint64 more = settings->timeout_s * G_TIME_SPAN_SECOND * (status.st_size / BYTES_A_TIMEOUT);
    return deadline ? deadline + more : 0;
}

static gboolean store(Target *target, SmewWorker *writer, GError **error)
{
    if (!target->job.is_duckdb && g_ascii_strcasecmp(target->job.schema, "main") != 0)
        return smew_fail(
            error, SMEW_ERROR_INPUT,
            "SQLite has no schemas. Leave out write_to.schema, or name a .duckdb file.");
    const SmewRequest request = {smew_job_store(&target->job, &target->stored),
                                 .activity = "Writing the rows", .deadline = deadline_of(target),
                                 .task = target->call->access.task};
    if (smew_worker_ask(writer, &request, error))
        return TRUE;
    if (!smew_worker_is_alive(writer))
        g_prefix_error(error, "Nothing was written to %s. ", target->path);
    return FALSE;
}

static gboolean commit_in_place(const Target *target, SmewWorker *writer, GError **error)
{
    g_autoptr(GError) failure = NULL;
    if (smew_worker_ask(writer, &(SmewRequest){.job = smew_job_commit(NULL, NULL)}, &failure))
        return TRUE;
    if (smew_worker_is_alive(writer))
        return g_propagate_error(error, g_steal_pointer(&failure)), FALSE;
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                     "The writer ended while it committed, so %s holds either all of the new rows "
                     "or none. Look at the table before you write again.",
                     target->path);
}

static gboolean write_once(Target *target, const GArray *staged, const SmewDatabase *database,
                           gboolean *may_retry, GError **error)
{
    target->job.is_new = FALSE;
    target->job.is_duckdb = smew_database_is_duckdb(database);
    /* A resting worker may hold a reader's lock on it. */
    if (target->job.is_duckdb)
        smew_engine_retire(target->call->access.engine);
    g_autoptr(SmewWorker) writer = spawn_writer(target, staged, database, error);
    if (writer == NULL)
        return FALSE;
    if (store(target, writer, error) && commit_in_place(target, writer, error))
        return TRUE;
    gboolean has_answered = smew_worker_is_alive(writer);
    *may_retry = has_answered && smew_database_lost_a_log(database);
    g_clear_pointer(&writer, smew_worker_free);
    if (!target->job.is_duckdb && !has_answered)
        roll_back(target, database);
    return FALSE;
}

static gboolean write_in_place(Target *target, GError **error)
{
    g_auto(SmewFd) rows = open(target->job.staged, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (rows < 0)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written: %s.",
                         g_strerror(errno));
    g_autoptr(GArray) staged = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(staged, rows);
    for (int attempt = 1;; attempt++) {
        g_autoptr(SmewDatabase) database = smew_database_open(target->folder, target->path, error);
        g_autoptr(GError) failure = NULL;
        gboolean may_retry = FALSE;
        if (database == NULL || write_once(target, staged, database, &may_retry, &failure))
            return database != NULL;
        if (!may_retry || failure->code != SMEW_ERROR_WRITE_FAILED || attempt == MAX_ATTEMPTS)
            return g_propagate_error(error, g_steal_pointer(&failure)), FALSE;
    }
}

/* `builder` holds the staged rows, and no file of the user's. */
static gboolean write_anywhere(Target *target, SmewWorker *builder, GError **error)
{
    if (exists(target, ""))
        return write_in_place(target, error);
    target->job.is_new = TRUE;
    target->job.is_duckdb = smew_database_is_named_duckdb(target->path);
    g_autoptr(SmewOutfile) outfile = smew_outfile_new(target->folder, target->path, error);
    const SmewRequest commit = {smew_job_commit(NULL, NULL), .activity = "Writing the rows",
                                .task = target->call->access.task, .sink = smew_outfile_write,
                                .sink_data = outfile};
    if (outfile == NULL || !store(target, builder, error) ||
        !smew_worker_ask(builder, &commit, error))
        return FALSE;
    GError *failure = NULL;
    if (smew_outfile_add(outfile, target->name, &failure))
        return TRUE;
    if (failure == NULL) /* another call made it meanwhile */
        return write_in_place(target, error);
    g_propagate_error(error, failure);
    return FALSE;
}

static void describe_write(const Target *target, json_object *reply)
{
    const SmewStoreJob *job = &target->job;
    const SmewFormat *format = smew_format_of(target->name, NULL);
    if (job->is_new && !job->is_duckdb && format != NULL && !g_str_equal(format->kind, "sqlite"))
        smew_notes_add(
            smew_notes_of(reply), "written_as_sqlite",
            "Despite its name, the file is a SQLite database. data_export writes others.");
    gint64 skipped = target->stored.rows_skipped;
    if (skipped > 0)
        smew_notes_add(smew_notes_of(reply), "rows_skipped",
                       "A trigger of %s passed over %" G_GINT64_FORMAT " of the rows.", job->table,
                       skipped);
    smew_json_set_int(reply, "rows_written", smew_json_int(reply, "rows_written", 0) - skipped);
    smew_json_set_bool(reply, "created_schema", target->stored.created_schema);
    g_autofree char *where = g_strdup_printf("%s | %s.%s", target->path, job->schema, job->table);
    smew_json_set_text(reply, "target", where);
}

json_object *smew_run_sql_write(SmewCall *call, SmewTables *tables, const char *sql,
                                json_object *write_to, GError **error)
{
    g_auto(Target) target = {.call = call, .folder = -1};
    if (!open_target(&target, write_to, error) || !is_not_excluded(&target, tables, error) ||
        !check_logs(&target, error))
        return NULL;
    g_autoptr(SmewWorker) builder = spawn_writer(&target, NULL, NULL, error);
    g_autofree char *staged = builder ? staged_in(smew_worker_scratch(builder), error) : NULL;
    target.job.staged = staged;
    g_autoptr(json_object) reply = staged ? stage(call, tables, sql, staged, error) : NULL;
    if (reply == NULL || !write_anywhere(&target, builder, error))
        return NULL;
    describe_write(&target, reply);
    return g_steal_pointer(&reply);
}
