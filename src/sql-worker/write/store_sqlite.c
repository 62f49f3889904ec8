/* store_sqlite.c: writes in place, in one transaction, as other programs may have the file open. */
#include "sql-worker/write/store.h"

#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/databases/sqlite_file.h"
#include "sql-worker/write/jobs.h"
#include "sql-worker/write/sqlite_schema.h"
#include "sql-worker/write/sqlite_values.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)

typedef struct {
    SmewStore *store;
    sqlite3 *target;
    GError **error;
    SmewStorage *storage; /* of each column */
    const char *table;    /* quoted */
} Writer;

static gboolean fail(const Writer *writer)
{
    int code = sqlite3_errcode(writer->target), cause = sqlite3_system_errno(writer->target);
    if (code == SQLITE_BUSY || code == SQLITE_LOCKED)
        return smew_store_fail_locked(writer->store, writer->error);
    if (cause == 0) /* a failed COMMIT leaves it only with the file */
        sqlite3_file_control(writer->target, "main", SQLITE_FCNTL_LAST_ERRNO, &cause);
    gboolean has_cause = (code == SQLITE_IOERR || code == SQLITE_CANTOPEN) && cause != 0;
    g_autofree char *message =
        g_strdup_printf("%s%s%s.", sqlite3_errmsg(writer->target), has_cause ? ": " : "",
                        has_cause ? g_strerror(cause) : "");
    return smew_store_fail(writer->store, message, writer->error);
}

static gboolean run(const Writer *writer, const char *sql)
{
    return sqlite3_exec(writer->target, sql, NULL, NULL, NULL) == SQLITE_OK || fail(writer);
}

static gboolean keeps_values(const Writer *writer, json_object *present)
{
    SMEW_JSON_EACH (column, writer->store->columns) {
        const char *wanted =
            smew_json_text_at(smew_store_find(present, smew_json_text_at(column, 0)), 1);
        if (!smew_storage_fits(writer->store, column, wanted, &writer->storage[column_index]))
            return smew_store_fail_type(writer->store, column, wanted, writer->error);
    }
    return TRUE;
}

static gboolean copy_rows(const Writer *writer, const char *select_sql, const char *insert_sql)
{
    gboolean is_view = smew_sqlite_is_view(writer->target, writer->store->table);
    g_autoptr(sqlite3_stmt) insert = smew_sqlite_prepare(writer->target, insert_sql);
    if (insert == NULL)
        return fail(writer);
    g_autoptr(GError) cause = NULL;
    g_autoptr(SmewRows) rows = smew_rows_open(writer->store->db, select_sql, &cause);
    g_autoptr(GString) text = g_string_new(NULL);
    while (rows != NULL && smew_rows_next(rows, &cause)) {
        for (int i = 0; i < (int)smew_rows_width(rows); i++) {
            gboolean is_null =
                smew_rows_text(rows, i, g_string_truncate(text, 0)) == SMEW_VALUE_NULL;
            if ((is_null ? sqlite3_bind_null(insert, i + 1)
                         : smew_storage_bind(insert, i + 1, writer->storage[i], text)) != SQLITE_OK)
                return fail(writer);
        }
        if (sqlite3_step(insert) != SQLITE_DONE)
            return fail(writer);
        writer->store->outcome.rows_skipped += !is_view && sqlite3_changes(writer->target) == 0;
        sqlite3_reset(insert);
    }
    return cause == NULL || smew_store_fail(writer->store, cause->message, writer->error);
}

static gboolean insert_rows(const Writer *writer)
{
    g_autoptr(GString) insert = g_string_new(NULL);
    g_autoptr(GString) select = g_string_new("FROM " SMEW_STAGED_ROWS " SELECT ");
    /* OR ABORT overrules a table's own ON CONFLICT, which could drop or replace rows. */
    g_string_printf(insert, "INSERT OR ABORT INTO %s (", writer->table);
    SMEW_JSON_EACH (column, writer->store->columns) {
        g_autofree char *name = smew_sql_name(smew_json_text_at(column, 0));
        gboolean is_blob = writer->storage[column_index] == SMEW_STORED_BLOB;
        g_string_append_printf(insert, "%s%s", column_index > 0 ? ", " : "", name);
        g_string_append_printf(select, is_blob ? "to_base64(%s), " : "%s, ", name);
    }
    for (size_t i = 0; i < smew_json_length(writer->store->columns); i++)
        g_string_append(insert, i == 0 ? ") VALUES (?" : ", ?");
    g_string_append_c(insert, ')');
    return copy_rows(writer, select->str, insert->str);
}

static gboolean make_table(const Writer *writer)
{
    g_autoptr(GString) create = g_string_new(NULL);
    g_string_printf(create, "DROP TABLE IF EXISTS %s; CREATE TABLE %s (", writer->table,
                    writer->table);
    SMEW_JSON_EACH (column, writer->store->columns) {
        g_autofree char *name = smew_sql_name(smew_json_text_at(column, 0));
        g_string_append_printf(create, "%s%s %s", column_index > 0 ? ", " : "", name,
                               smew_storage_name(writer->storage[column_index]));
    }
    g_string_append_c(create, ')');
    gint64 broken = smew_sqlite_count_broken_views(writer->target);
    return run(writer, create->str) && (smew_sqlite_count_broken_views(writer->target) <= broken ||
                                        smew_store_fail_views(writer->store, writer->error));
}

/* Foreign keys are checked afterwards. Enforced, ON DELETE CASCADE would empty other tables. */
static gboolean refill_table(const Writer *writer, json_object *present)
{
    const SmewStore *store = writer->store;
    g_autofree char *empty = g_strconcat("DELETE FROM ", writer->table, NULL);
    g_autofree char *trigger = smew_sqlite_cascading_trigger(writer->target, store->table, empty);
    if (trigger != NULL)
        return smew_store_fail_trigger(store, trigger, writer->error);
    if (!smew_store_can_refill(store, present, writer->error) || !keeps_values(writer, present))
        return FALSE;
    gint64 orphans = smew_sqlite_count_orphans(writer->target, store->table);
    if (!run(writer, empty) || !insert_rows(writer))
        return FALSE;
    return smew_sqlite_count_orphans(writer->target, store->table) <= orphans ||
           smew_fail(writer->error, SMEW_ERROR_WRITE_REFUSED,
                     "The new rows of %s would break a foreign key: some row would refer to one "
                     "that is not there. Keep the rows that others refer to.",
                     store->table);
}

static gboolean put_rows(const Writer *writer)
{
    const SmewStore *store = writer->store;
    g_autoptr(json_object) present = smew_sqlite_columns(writer->target, store->table);
    if (present == NULL)
        return fail(writer);
    if (!smew_store_check(store, present, writer->error))
        return FALSE;
    SMEW_JSON_EACH (column, store->columns)
        writer->storage[column_index] = smew_storage_of(store, column);
    if (store->mode == SMEW_STORE_APPEND)
        return keeps_values(writer, present) && insert_rows(writer);
    if (smew_json_length(present) > 0 && smew_sqlite_has_rules(writer->target, store->table))
        return refill_table(writer, present);
    return make_table(writer) && insert_rows(writer);
}

static int open_target(const char *file, int flags, sqlite3 **target)
{
    int status =
        sqlite3_open_v2(file, target, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL);
    sqlite3_db_config(*target, SQLITE_DBCONFIG_ENABLE_FKEY, 0, NULL);
    sqlite3_busy_timeout(*target, SMEW_STORE_PATIENCE_MS);
    return status;
}

/* Any read first plays back a journal that was left behind. */
static void recover(sqlite3 *target)
{
    sqlite3_exec(target, "PRAGMA schema_version", NULL, NULL, NULL);
}

static gboolean give_up(sqlite3 *target)
{
    sqlite3_exec(target, "ROLLBACK", NULL, NULL, NULL);
    recover(target);
    return FALSE;
}

gboolean smew_store_sqlite(SmewStore *store, GError **error)
{
    g_autoptr(sqlite3) target = NULL;
    g_autofree SmewStorage *storage = g_new0(SmewStorage, smew_json_length(store->columns));
    g_autofree char *table = smew_sql_name(store->table);
    int status = open_target(store->file, store->is_new ? SQLITE_OPEN_CREATE : 0, &target);
    Writer writer = {store, target, error, storage, table};
    /* While the new pages fit in memory, the file is not touched before the commit. EXCLUSIVE waits
     * for readers once, here, and not at every page that spills. */
    g_autofree char *begin = g_strdup_printf("PRAGMA temp_store = MEMORY; BEGIN EXCLUSIVE; "
                                             "PRAGMA cache_size = -%" G_GINT64_FORMAT,
                                             smew_granted()->memory_mb * 1024 / 4);
    if (status != SQLITE_OK)
        return fail(&writer);
    if (!run(&writer, begin))
        return FALSE;
    if (!put_rows(&writer))
        return give_up(target);
    store->sqlite = g_steal_pointer(&target);
    return TRUE;
}

gboolean smew_commit_sqlite(SmewStore *store, GError **error)
{
    g_autoptr(sqlite3) target = g_steal_pointer(&store->sqlite);
    return run(&(Writer){store, target, .error = error}, "COMMIT") || give_up(target);
}

gboolean smew_recover_job(const SmewRecoverJob *job, G_GNUC_UNUSED SmewNothing *reply,
                          G_GNUC_UNUSED GError **error)
{
    g_autoptr(sqlite3) target = NULL;
    if (open_target(job->path, 0, &target) == SQLITE_OK)
        recover(target);
    return TRUE;
}
