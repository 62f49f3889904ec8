/* store.c: the two halves of write_to.
 *
 *   the query's worker --stage--> a DuckDB file --store, in a new worker--> the target */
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
    reply->row_count =
        smew_scratch_write(db, attach, error) < 0 ? -1 : smew_scratch_write(db, sql, error);
    return reply->row_count >= 0 &&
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

/* The names of `columns` that `others` lacks, but for those with a default. */
static char *names_missing(json_object *columns, json_object *others)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (column, columns)
        if (!json_object_get_boolean(smew_json_at(column, 2)) &&
            smew_store_find(others, smew_json_text_at(column, 0)) == NULL)
            g_ptr_array_add(names, (gpointer)smew_json_text_at(column, 0));
    return smew_text_list(names, NAMES_LISTED);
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
    g_autofree char *extra = names_missing(store->columns, present);
    g_autofree char *lacking = names_missing(present, store->columns);
    return (*extra == '\0' && *lacking == '\0') ||
           smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "The columns do not match. Only in the result: %s. Only in the table %s: %s. "
                     "Columns are matched by name, so name them with AS.",
                     *extra ? extra : "none", store->table, *lacking ? lacking : "none");
}

static json_object *open_staged(SmewDb db, const char *path, GError **error)
{
    g_autofree char *file = smew_sql_text(path);
    if (!smew_db_run(db, error, "ATTACH IF NOT EXISTS %s AS staged (TYPE duckdb, READ_ONLY)", file))
        return NULL;
    return smew_db_select(db, error,
                          "SELECT column_name, column_type FROM (DESCRIBE " SMEW_STAGED_ROWS ")");
}

gboolean smew_store_job(const SmewStoreJob *job, SmewStored *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(json_object) columns = open_staged(db, job->staged, error);
    if (columns == NULL)
        return FALSE;
    g_autofree char *outfile = smew_scratch_path("new.db");
    SmewStore store = {.db = db,
                       .columns = columns,
                       .label = job->path,
                       .schema = job->schema,
                       .table = job->table,
                       .mode = job->mode,
                       .is_new = job->is_new,
                       .may_create_schema = job->create_schema};
    store.file = store.is_new ? outfile : store.label;
    gboolean stored =
        job->is_duckdb ? smew_store_duckdb(&store, error) : smew_store_sqlite(&store, error);
    if (!stored || (store.is_new && !smew_scratch_send(outfile, error)))
        return FALSE;
    reply->created_schema = store.created_schema;
    return TRUE;
}
