/* store_sqlite.c: writes in place, in one transaction, as other programs may have the file open. */
#include "sql-worker/write/store.h"

#include "base/kinds.h"
#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/write/jobs.h"
#include <math.h>
#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef enum { AS_TEXT, AS_INTEGER, AS_REAL, AS_BOOLEAN, AS_BLOB, AS_DATE, AS_TIMESTAMP } Storage;
static const char *const declared[] = {"TEXT", "INTEGER", "REAL",     "BOOLEAN",
                                       "BLOB", "DATE",    "TIMESTAMP"};

typedef struct {
    SmewStore *store;
    sqlite3 *target;
    Storage *storage; /* of each column */
    GError **error;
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

static gboolean always(const Writer *writer, const char *condition, const char *name)
{
    g_autofree char *value = smew_sql_name(name);
    g_autoptr(json_object) others = smew_db_select(
        writer->store->db, NULL,
        "SELECT 1 FROM (SELECT %s AS v FROM " SMEW_STAGED_ROWS ") WHERE v IS NOT NULL AND (%s) IS "
        "NOT TRUE LIMIT 1",
        value, condition);
    return others != NULL && smew_json_length(others) == 0;
}

/* Numbers that 64 bits would change are kept as text, and so are all the others of their column. */
static Storage storage_of(const Writer *writer, const char *name, const char *type)
{
    if (smew_kind_of(type) == SMEW_KIND_INTEGER)
        return always(writer, "TRY_CAST(v AS BIGINT) IS NOT NULL", name) ? AS_INTEGER : AS_TEXT;
    if (g_str_has_prefix(type, "DECIMAL") && g_str_has_suffix(type, ")")) {
        g_autofree char *same =
            g_strdup_printf("TRY_CAST(v::VARCHAR::DOUBLE::VARCHAR AS %s) = v", type);
        return always(writer, same, name) ? AS_REAL : AS_TEXT;
    }
    if (g_str_equal(type, "DOUBLE") || g_str_equal(type, "FLOAT"))
        return AS_REAL;
    for (Storage storage = AS_BOOLEAN; storage <= AS_TIMESTAMP; storage++)
        if (g_str_has_prefix(type, declared[storage]) && !g_str_has_suffix(type, "]"))
            return storage;
    return AS_TEXT;
}

/* [[name, type, has_default]]. SQLite fills in an INTEGER PRIMARY KEY by itself. */
static json_object *present_columns(const Writer *writer)
{
    g_autoptr(sqlite3_stmt) select = NULL;
    sqlite3_prepare_v2(
        writer->target,
        "SELECT name, upper(type), dflt_value IS NOT NULL OR (upper(type) = 'INTEGER' "
        "AND pk AND max(pk) OVER () = 1) FROM pragma_table_info(?)",
        -1, &select, NULL);
    if (select == NULL)
        return fail(writer), NULL;
    sqlite3_bind_text(select, 1, writer->store->table, -1, SQLITE_STATIC);
    g_autoptr(json_object) columns = json_object_new_array();
    int status = SQLITE_OK;
    while ((status = sqlite3_step(select)) == SQLITE_ROW) {
        json_object *column = smew_json_push(columns, json_object_new_array());
        smew_json_push_text(column, (const char *)sqlite3_column_text(select, 0));
        smew_json_push_text(column, (const char *)sqlite3_column_text(select, 1));
        smew_json_push(column, json_object_new_boolean(sqlite3_column_int(select, 2)));
    }
    return status == SQLITE_DONE ? g_steal_pointer(&columns) : (fail(writer), NULL);
}

/* SQLite takes any value in any column, and in a column of numbers turns '007' into 7. */
static gboolean keeps_values(const Writer *writer, json_object *present)
{
    SMEW_JSON_EACH (column, writer->store->columns) {
        const char *name = smew_json_text_at(column, 0);
        const char *wanted = smew_json_text_at(smew_store_find(present, name), 1);
        Storage storage = writer->storage[column_index];
        gboolean is_number = storage == AS_INTEGER || storage == AS_REAL || storage == AS_BOOLEAN;
        if (!is_number && g_regex_match_simple("INT|REAL|FLOA|DOUB|NUM|DEC", wanted, 0, 0) &&
            !always(writer, "v::VARCHAR = TRY_CAST(v::VARCHAR AS BIGINT)::VARCHAR", name))
            return smew_store_fail_type(writer->store, column, wanted, writer->error);
    }
    return TRUE;
}

static int bind(sqlite3_stmt *insert, int place, Storage storage, GString *text)
{
    double real = storage == AS_REAL ? g_ascii_strtod(text->str, NULL) : NAN;
    if (!isnan(real)) /* SQLite would store NaN as NULL, so it stays text */
        return sqlite3_bind_double(insert, place, real);
    if (storage == AS_INTEGER)
        return sqlite3_bind_int64(insert, place, g_ascii_strtoll(text->str, NULL, 10));
    if (storage == AS_BOOLEAN)
        return sqlite3_bind_int(insert, place, text->str[0] == 't');
    if (storage == AS_TIMESTAMP) /* as SQLite's own functions spell it, so that the two compare */
        g_strdelimit(text->str, "T", ' ');
    if (storage != AS_BLOB)
        return sqlite3_bind_text64(insert, place, text->str, text->len, SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
    gsize length = 0;
    if (text->len > 0)
        g_base64_decode_inplace(text->str, &length);
    return sqlite3_bind_blob64(insert, place, text->str, length, SQLITE_TRANSIENT);
}

static gboolean insert_rows(const Writer *writer, const char *select_sql, const char *insert_sql)
{
    g_autoptr(sqlite3_stmt) insert = NULL;
    if (sqlite3_prepare_v2(writer->target, insert_sql, -1, &insert, NULL) != SQLITE_OK)
        return fail(writer);
    g_autoptr(GError) cause = NULL;
    g_autoptr(SmewRows) rows = smew_rows_open(writer->store->db, select_sql, &cause);
    g_autoptr(GString) text = g_string_new(NULL);
    while (rows != NULL && smew_rows_next(rows, &cause)) {
        for (int i = 0; i < (int)smew_rows_width(rows); i++) {
            gboolean is_null =
                smew_rows_text(rows, i, g_string_truncate(text, 0)) == SMEW_VALUE_NULL;
            if ((is_null ? sqlite3_bind_null(insert, i + 1)
                         : bind(insert, i + 1, writer->storage[i], text)) != SQLITE_OK)
                return fail(writer);
        }
        if (sqlite3_step(insert) != SQLITE_DONE)
            return fail(writer);
        sqlite3_reset(insert);
    }
    return cause == NULL || smew_store_fail(writer->store, cause->message, writer->error);
}

static gboolean put_rows(const Writer *writer)
{
    const SmewStore *store = writer->store;
    g_autoptr(json_object) present = present_columns(writer);
    if (present == NULL || !smew_store_check(store, present, writer->error))
        return FALSE;

    g_autofree char *table = smew_sql_name(store->table);
    g_autoptr(GString) create = g_string_new(NULL);
    g_autoptr(GString) insert = g_string_new(NULL);
    g_autoptr(GString) select = g_string_new("FROM " SMEW_STAGED_ROWS " SELECT ");
    g_string_printf(create, "DROP TABLE IF EXISTS %s; CREATE TABLE %s (", table, table);
    /* OR ABORT overrules a table's own ON CONFLICT, which could drop or replace rows. */
    g_string_printf(insert, "INSERT OR ABORT INTO %s (", table);
    SMEW_JSON_EACH (column, store->columns) {
        Storage storage = writer->storage[column_index] =
            storage_of(writer, smew_json_text_at(column, 0), smew_json_text_at(column, 1));
        g_autofree char *name = smew_sql_name(smew_json_text_at(column, 0));
        const char *comma = column_index > 0 ? ", " : "";
        g_string_append_printf(create, "%s%s %s", comma, name, declared[storage]);
        g_string_append_printf(insert, "%s%s", comma, name);
        g_string_append_printf(select, storage == AS_BLOB ? "to_base64(%s), " : "%s, ", name);
    }
    g_string_append_c(create, ')');
    for (size_t i = 0; i < smew_json_length(store->columns); i++)
        g_string_append(insert, i == 0 ? ") VALUES (?" : ", ?");
    g_string_append_c(insert, ')');
    return (store->mode == SMEW_STORE_APPEND ? keeps_values(writer, present)
                                             : run(writer, create->str)) &&
           insert_rows(writer, select->str, insert->str);
}

static int open_target(const char *file, int flags, sqlite3 **target)
{
    int status =
        sqlite3_open_v2(file, target, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags, NULL);
    sqlite3_busy_timeout(*target, SMEW_STORE_PATIENCE_MS);
    return status;
}

/* Any read first plays back a journal that was left behind. */
static void recover(sqlite3 *target)
{
    sqlite3_exec(target, "PRAGMA schema_version", NULL, NULL, NULL);
}

gboolean smew_store_sqlite(SmewStore *store, GError **error)
{
    g_autoptr(sqlite3) target = NULL;
    g_autofree Storage *storage = g_new0(Storage, smew_json_length(store->columns));
    int status = open_target(store->file, store->is_new ? SQLITE_OPEN_CREATE : 0, &target);
    Writer writer = {store, target, storage, error};
    /* While the new pages fit in memory, the file is not touched before the commit. EXCLUSIVE waits
     * for readers once, here, and not at every page that spills. */
    g_autofree char *begin = g_strdup_printf("PRAGMA temp_store = MEMORY; PRAGMA cache_size = "
                                             "-%" G_GINT64_FORMAT "; BEGIN EXCLUSIVE",
                                             smew_granted()->memory_mb * 1024 / 4);
    if (status != SQLITE_OK)
        return fail(&writer);
    if (!run(&writer, begin))
        return FALSE;
    if (put_rows(&writer) && run(&writer, "COMMIT"))
        return TRUE;
    sqlite3_exec(target, "ROLLBACK", NULL, NULL, NULL);
    recover(target);
    return FALSE;
}

gboolean smew_recover_job(const SmewRecoverJob *job, G_GNUC_UNUSED SmewNothing *reply,
                          G_GNUC_UNUSED GError **error)
{
    g_autoptr(sqlite3) target = NULL;
    if (open_target(job->path, 0, &target) == SQLITE_OK)
        recover(target);
    return TRUE;
}
