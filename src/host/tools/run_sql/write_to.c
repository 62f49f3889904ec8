/* write_to.c: the worker that runs a model's SQL never gets the target. It stages the rows in a
 * file, and a second worker, which runs only smew's SQL, stores them (sql-worker/write/store.c).
 * A new database is built apart and named once whole; an existing one takes one transaction. */
#include "host/tools/run_sql/kinds.h"

#include "base/formats.h"
#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#define STAGED "staged.duckdb"

enum { MAX_NAME_BYTES = 128 };

typedef struct {
    SmewCall *call;
    json_object *write_to;
    const char *schema;
    gboolean is_duckdb;
    SmewFd folder;
    char *path, *name;
} Target;

static void target_clear(Target *target)
{
    smew_fd_close(target->folder);
    g_free(target->path);
    g_free(target->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Target, target_clear)

static gboolean open_target(Target *target, GError **error)
{
    const char *path = smew_json_text(target->write_to, "path");
    const char *table = smew_json_text(target->write_to, "table");
    const char *schema = smew_json_text(target->write_to, "schema");
    target->schema = schema != NULL && *schema != '\0' ? schema : "main";
    target->is_duckdb = g_regex_match_simple("\\.(duckdb|ddb)$", path, G_REGEX_CASELESS, 0);
    if (*path == '\0' || *table == '\0' ||
        MAX(strlen(table), strlen(target->schema)) > MAX_NAME_BYTES)
        return smew_fail(
            error, SMEW_ERROR_INPUT,
            "write_to needs a path, and names of 1 to %d bytes for its table and schema.",
            MAX_NAME_BYTES);
    if (!target->is_duckdb && g_ascii_strcasecmp(target->schema, "main") != 0)
        return smew_fail(
            error, SMEW_ERROR_INPUT,
            "SQLite has no schemas. Leave out write_to.schema, or name a .duckdb file.");
    target->folder = smew_fence_open_target(target->call->access.fence, path, &target->path, error);
    if (target->folder >= 0)
        target->name = g_path_get_basename(target->path);
    return target->folder >= 0;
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

static SmewWorker *spawn_writer(const Target *target, GError **error)
{
    g_autoptr(GArray) writable = g_array_new(FALSE, FALSE, sizeof(int));
    g_array_append_val(writable, target->folder);
    /* Each further thread would hold a row group of its own. */
    return smew_access_spawn(&target->call->access, NULL, writable, 1, error);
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
    smew_query_add_notes(query, reply, NULL);
    smew_json_set_text(reply, "kind", "write_back");
    smew_json_set_int(reply, "rows_written", done.row_count);
    return reply;
}

/* Whoever opens the file next would do this, unless they may only read it. */
static void roll_back(const Target *target)
{
    g_autoptr(SmewWorker) worker = spawn_writer(target, NULL);
    if (worker != NULL)
        smew_worker_ask(
            worker, &(SmewRequest){.job = smew_job_recover(&(SmewRecoverJob){target->path}, NULL)},
            NULL);
}

/* It has no deadline: its work is bounded by the staged rows, and a kill at the deadline could come
 * after the commit. */
static json_object *store(const Target *target, SmewWorker *writer, const char *staged,
                          SmewOutfile *outfile, GError **error)
{
    SmewStoreJob job = {.staged = staged,
                        .path = target->path,
                        .is_duckdb = target->is_duckdb,
                        .is_new = outfile != NULL,
                        .schema = target->schema,
                        .table = smew_json_text(target->write_to, "table"),
                        .create_schema =
                            smew_json_bool(target->write_to, "create_schema_if_missing")};
    for (SmewStoreMode mode = 0; smew_store_modes[mode] != NULL; mode++)
        if (smew_json_is(target->write_to, "mode", smew_store_modes[mode]))
            job.mode = mode;
    SmewStored stored = {0};
    SmewRequest request = {.job = smew_job_store(&job, &stored),
                           .activity = "Writing the rows",
                           .task = target->call->access.task,
                           .sink = outfile ? smew_outfile_write : NULL,
                           .sink_data = outfile};
    return smew_worker_ask(writer, &request, error)
               ? smew_message_pack(&SmewStored_layout, &stored, NULL)
               : NULL;
}

static json_object *store_in_place(const Target *target, SmewWorker *writer, const char *staged,
                                   GError **error)
{
    /* A resting worker may hold a reader's lock on it. */
    if (target->is_duckdb)
        smew_engine_retire(target->call->access.engine);
    json_object *stored = store(target, writer, staged, NULL, error);
    if (stored == NULL && !target->is_duckdb && !smew_worker_is_alive(writer))
        roll_back(target);
    return stored;
}

static json_object *store_anywhere(const Target *target, SmewWorker *writer, const char *staged,
                                   GError **error)
{
    if (exists(target, ""))
        return store_in_place(target, writer, staged, error);
    g_autoptr(SmewOutfile) outfile = smew_outfile_new(target->folder, target->path, error);
    g_autoptr(json_object) stored = outfile ? store(target, writer, staged, outfile, error) : NULL;
    GError *failure = NULL;
    if (stored == NULL || smew_outfile_add(outfile, target->name, &failure))
        return g_steal_pointer(&stored);
    if (failure == NULL) /* another call made it meanwhile */
        return store_in_place(target, writer, staged, error);
    g_propagate_error(error, failure);
    return NULL;
}

json_object *smew_run_sql_write(SmewCall *call, SmewTables *tables, const char *sql,
                                json_object *write_to, GError **error)
{
    g_auto(Target) target = {.call = call, .write_to = write_to, .folder = -1};
    if (!open_target(&target, error) || !check_logs(&target, error))
        return NULL;
    g_autoptr(SmewWorker) writer = spawn_writer(&target, error);
    g_autofree char *staged = writer ? staged_in(smew_worker_scratch(writer), error) : NULL;
    g_autoptr(json_object) reply = staged ? stage(call, tables, sql, staged, error) : NULL;
    g_autoptr(json_object) stored = reply ? store_anywhere(&target, writer, staged, error) : NULL;
    if (stored == NULL)
        return NULL;

    const SmewFormat *format = smew_format_of(target.name, NULL);
    if (!target.is_duckdb && format != NULL && !g_str_equal(format->kind, "sqlite"))
        smew_notes_add(
            smew_notes_of(reply), "written_as_sqlite",
            "Despite its name, the file is a SQLite database. data_export writes others.");
    g_autofree char *where = g_strdup_printf("%s | %s.%s", target.path, target.schema,
                                             smew_json_text(write_to, "table"));
    smew_json_set_bool(reply, "created_schema", smew_json_bool(stored, "created_schema"));
    smew_json_set_text(reply, "target", where);
    return g_steal_pointer(&reply);
}
