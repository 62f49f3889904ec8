/* store.c: the two halves of write_to.
 *
 *   the query's worker --stage--> a DuckDB file --store and commit, in a new worker--> the target
 */
#include "sql-worker/write/store.h"

#include "base/text.h"
#include "sql-worker/write/jobs.h"
#include "sql-worker/write/scratch.h"

enum { NAMES_LISTED = 12 };

gboolean smew_stage_job(const SmewStageJob *job, SmewWritten *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *file = smew_sql_text(job->staged);
    /* No alias of `attach` has a space in it. The checkpoint leaves all the rows in one file. */
    g_autofree char *sql =
        g_strdup_printf("CREATE TABLE \"staged rows\".rows AS FROM (%s\n)", job->sql);
    g_autofree char *attach =
        g_strdup_printf("ATTACH %s AS \"staged rows\" (" SMEW_SMALL_BLOCKS ")", file);
    if (smew_scratch_write(db, attach, error) < 0 || smew_scratch_write(db, sql, error) < 0)
        return FALSE;
    /* A PIVOT that finds its columns gives no count of its own. */
    g_autoptr(json_object) count =
        smew_db_select(db, error, "SELECT count(*) FROM \"staged rows\".rows");
    reply->row_count = json_object_get_int64(smew_json_at(smew_json_at(count, 0), 0));
    return count != NULL &&
           smew_scratch_write(db, "CHECKPOINT \"staged rows\"; DETACH \"staged rows\"", error) >= 0;
}

json_object *smew_store_find(json_object *columns, const char *name)
{
    SMEW_JSON_EACH (column, columns)
        if (g_ascii_strcasecmp(smew_json_text_at(column, 0), name) == 0)
            return column;
    return NULL;
}

gboolean smew_store_fail(const SmewStore *store, const char *cause, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "Nothing was written to %s: %s", store->label,
                     cause);
}

gboolean smew_store_fail_locked(const SmewStore *store, GError **error)
{
    return smew_store_fail(store, "it is locked by another program. Close it there, and try again.",
                           error);
}

gboolean smew_store_fail_type(const SmewStore *store, json_object *column, const char *wanted,
                              GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "The columns do not match: %s is %s in the result and %s in the table %s, "
                     "which cannot hold its values unchanged. Cast it in the query.",
                     smew_json_text_at(column, 0), smew_json_text_at(column, 1), wanted,
                     store->table);
}

gboolean smew_store_fail_trigger(const SmewStore *store, const char *trigger, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "Replacing the rows of %s would fire its trigger %s, which may change or "
                     "delete the rows of other tables. Write to a new table.",
                     store->table, trigger);
}

gboolean smew_store_fail_views(const SmewStore *store, GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "A view in %s reads a column of %s that the result lacks, and would stop "
                     "working. Keep that column, or write to another table.",
                     store->label, store->table);
}

/* The names of `columns` that `others` lacks. */
static char *names_missing(json_object *columns, json_object *others, gboolean but_defaults)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (column, columns)
        if (!(but_defaults && json_object_get_boolean(smew_json_at(column, 2))) &&
            smew_store_find(others, smew_json_text_at(column, 0)) == NULL)
            g_ptr_array_add(names, (gpointer)smew_json_text_at(column, 0));
    return smew_text_list(names, NAMES_LISTED);
}

static gboolean match_columns(const SmewStore *store, json_object *present, const char *advice,
                              GError **error)
{
    g_autofree char *extra = names_missing(store->columns, present, FALSE);
    g_autofree char *lacking =
        names_missing(present, store->columns, store->mode == SMEW_STORE_APPEND);
    return (*extra == '\0' && *lacking == '\0') ||
           smew_fail(
               error, SMEW_ERROR_WRITE_REFUSED,
               "The columns do not match. Only in the result: %s. Only in the table %s: %s. %s",
               *extra ? extra : "none", store->table, *lacking ? lacking : "none", advice);
}

gboolean smew_store_can_refill(const SmewStore *store, json_object *present, GError **error)
{
    return match_columns(
        store, present,
        "The table has keys, constraints, defaults, indexes or triggers, which "
        "other columns would lose. Give it the same ones, or write to a new table.",
        error);
}

gboolean smew_store_check(const SmewStore *store, json_object *present, GError **error)
{
    gboolean exists = smew_json_length(present) > 0;
    if (exists && store->mode == SMEW_STORE_CREATE)
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "The table %s already exists in %s. Set mode to replace or append.",
                         store->table, store->label);
    if (store->mode != SMEW_STORE_APPEND)
        return TRUE;
    if (!exists)
        return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                         "%s has no table %s to append to. Set mode to create.", store->label,
                         store->table);
    return match_columns(store, present, "Columns are matched by name, so name them with AS.",
                         error);
}

static json_object *open_staged(SmewDb db, const char *path, GError **error)
{
    g_autofree char *file = smew_sql_text(path);
    if (!smew_db_run(db, error, "ATTACH IF NOT EXISTS %s AS staged (TYPE duckdb, READ_ONLY)", file))
        return NULL;
    return smew_db_select(db, error,
                          "SELECT column_name, column_type FROM (DESCRIBE " SMEW_STAGED_ROWS ")");
}

static void free_store(SmewStore *store)
{
    smew_db_disconnect(store->db);
    json_object_put(store->columns);
    g_free(store->file);
    g_free(store->label);
    g_free(store->schema);
    g_free(store->table);
    g_free(store);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewStore, free_store)

static SmewStore *uncommitted;

gboolean smew_store_job(const SmewStoreJob *job, SmewStored *reply, GError **error)
{
    g_autoptr(SmewStore) store = g_new(SmewStore, 1);
    *store = (SmewStore){.db = smew_db_connect(),
                         .file = job->is_new ? smew_scratch_path("new.db") : g_strdup(job->path),
                         .label = g_strdup(job->path),
                         .schema = g_strdup(job->schema),
                         .table = g_strdup(job->table),
                         .mode = job->mode,
                         .is_duckdb = job->is_duckdb,
                         .is_new = job->is_new,
                         .may_create_schema = job->create_schema};
    store->columns = open_staged(store->db, job->staged, error);
    if (store->columns == NULL ||
        !(store->is_duckdb ? smew_store_duckdb : smew_store_sqlite)(store, error))
        return FALSE;
    *reply = store->outcome;
    uncommitted = g_steal_pointer(&store);
    return TRUE;
}

gboolean smew_commit_job(G_GNUC_UNUSED const SmewNothing *job, G_GNUC_UNUSED SmewNothing *reply,
                         GError **error)
{
    g_autoptr(SmewStore) store = g_steal_pointer(&uncommitted);
    if (store == NULL)
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED, "There is nothing to commit.");
    return (store->is_duckdb ? smew_commit_duckdb : smew_commit_sqlite)(store, error) &&
           (!store->is_new || smew_scratch_send(store->file, error));
}
