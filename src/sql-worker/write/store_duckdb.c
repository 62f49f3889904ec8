#include "sql-worker/write/store.h"

#include "base/text.h"

enum { RETRY_MS = 50, WIDE_COLUMNS = 500 };

/* Sets `error` only for a refusal of smew's own; the engine's words go to `cause`. */
typedef struct {
    SmewStore *store;
    GError **error, *cause;
} Writer;

static gboolean attach(Writer *writer)
{
    g_autofree char *file = smew_sql_text(writer->store->file);
    gboolean is_wide =
        writer->store->is_new && smew_json_length(writer->store->columns) > WIDE_COLUMNS;
    for (int waited = 0; waited < SMEW_STORE_PATIENCE_MS; waited += RETRY_MS) {
        if (smew_db_run(writer->store->db, &writer->cause, "ATTACH %s AS target (TYPE duckdb%s)",
                        file, is_wide ? ", " SMEW_SMALL_BLOCKS : ""))
            return TRUE;
        if (strstr(writer->cause->message, "Could not set lock") == NULL)
            return FALSE;
        g_clear_error(&writer->cause);
        g_usleep(RETRY_MS * G_TIME_SPAN_MILLISECOND);
    }
    return smew_store_fail_locked(writer->store, writer->error);
}

static gboolean need_schema(Writer *writer)
{
    SmewStore *store = writer->store;
    g_autoptr(json_object) schemas =
        smew_db_select(store->db, &writer->cause,
                       "SELECT schema_name FROM duckdb_schemas() WHERE database_name = 'target'");
    if (schemas == NULL || smew_store_find(schemas, store->schema) != NULL)
        return schemas != NULL;
    if (!store->may_create_schema)
        return smew_fail(writer->error, SMEW_ERROR_WRITE_REFUSED,
                         "%s has no schema %s. Set create_schema_if_missing to make it.",
                         store->label, store->schema);
    g_autofree char *schema = smew_sql_name(store->schema);
    store->created_schema = TRUE;
    return smew_db_run(store->db, &writer->cause, "CREATE SCHEMA target.%s", schema);
}

/* INSERT would round 1.5 into an INTEGER, and drop the zeros of '007', without a word. */
static gboolean keeps_values(Writer *writer, json_object *present)
{
    SmewStore *store = writer->store;
    SMEW_JSON_EACH (column, store->columns) {
        const char *name = smew_json_text_at(column, 0), *type = smew_json_text_at(column, 1);
        const char *wanted = smew_json_text_at(smew_store_find(present, name), 1);
        if (g_str_equal(type, wanted))
            continue;
        g_autofree char *value = smew_sql_name(name);
        g_autoptr(json_object) changed = smew_db_select(store->db, NULL,
                                                        "SELECT 1 FROM " SMEW_STAGED_ROWS
                                                        " WHERE TRY_CAST(TRY_CAST(%s AS %s) AS "
                                                        "%s) IS DISTINCT FROM %s LIMIT 1",
                                                        value, wanted, type, value);
        if (changed == NULL || smew_json_length(changed) > 0)
            return smew_store_fail_type(store, column, wanted, writer->error);
    }
    return TRUE;
}

static gboolean put_rows(Writer *writer)
{
    SmewStore *store = writer->store;
    g_autofree char *schema_text = smew_sql_text(store->schema);
    g_autofree char *table_text = smew_sql_text(store->table);
    g_autoptr(json_object) present = smew_db_select(
        store->db, &writer->cause,
        "SELECT column_name, data_type, column_default IS NOT NULL FROM duckdb_columns() WHERE "
        "database_name = 'target' AND lower(schema_name) = lower(%s) AND lower(table_name) = "
        "lower(%s) ORDER BY column_index",
        schema_text, table_text);
    if (present == NULL || !smew_store_check(store, present, writer->error))
        return FALSE;
    g_autofree char *schema = smew_sql_name(store->schema);
    g_autofree char *table = smew_sql_name(store->table);
    if (store->mode != SMEW_STORE_APPEND)
        return smew_db_run(store->db, &writer->cause,
                           "CREATE OR REPLACE TABLE target.%s.%s AS FROM " SMEW_STAGED_ROWS, schema,
                           table);
    return keeps_values(writer, present) &&
           smew_db_run(store->db, &writer->cause,
                       "INSERT INTO target.%s.%s BY NAME FROM " SMEW_STAGED_ROWS, schema, table);
}

gboolean smew_store_duckdb(SmewStore *store, GError **error)
{
    Writer writer = {.store = store, .error = error};
    SmewDb db = store->db;
    /* The commit goes to the log alone, so its outcome is the write's. A checkpoint that then finds
     * no room leaves the rows in the log, which only a new file cannot take with it. */
    gboolean stored = smew_db_run(db, &writer.cause, "SET checkpoint_threshold = '1000TB'") &&
                      attach(&writer) && smew_db_run(db, &writer.cause, "BEGIN") &&
                      need_schema(&writer) && put_rows(&writer) &&
                      smew_db_run(db, &writer.cause, "COMMIT");
    if (!stored)
        smew_db_run(db, NULL, "ROLLBACK");
    else if (!smew_db_run(db, &writer.cause, "CHECKPOINT target"))
        stored = !store->is_new;
    smew_db_run(db, NULL, "DETACH target");
    if (!stored && g_error_matches(writer.cause, SMEW_ERROR, SMEW_ERROR_QUERY_MEMORY))
        g_propagate_error(error, g_steal_pointer(&writer.cause));
    else if (!stored && writer.cause != NULL)
        smew_store_fail(store, writer.cause->message, error);
    g_clear_error(&writer.cause);
    return stored;
}
