#include "sql-worker/write/store.h"

#include "base/text.h"

enum { RETRY_MS = 50, WIDE_COLUMNS = 500 };

/* A new file is for other programs, which may have an earlier DuckDB. */
#define WIDELY_READ "STORAGE_VERSION 'v1.0.0'"

/* Sets `error` only for a refusal of smew's own; the engine's words go to `cause`. */
typedef struct {
    SmewStore *store;
    GError **error, *cause;
} Writer;

static gboolean attach(Writer *writer)
{
    g_autofree char *file = smew_sql_text(writer->store->file);
    gboolean is_wide = smew_json_length(writer->store->columns) > WIDE_COLUMNS;
    const char *layout = !writer->store->is_new ? ""
                         : is_wide              ? ", " WIDELY_READ ", " SMEW_SMALL_BLOCKS
                                                : ", " WIDELY_READ;
    for (int waited = 0; waited < SMEW_STORE_PATIENCE_MS; waited += RETRY_MS) {
        if (smew_db_run(writer->store->db, &writer->cause, "ATTACH %s AS target (TYPE duckdb%s)",
                        file, layout))
            return TRUE;
        if (writer->cause->code != SMEW_ERROR_LOCKED)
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
    store->outcome.created_schema = TRUE;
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

/* Whether a new table would lack anything that this one has. `filter` picks its rows out of the
 * catalog. A definition shows a collation only as text. */
static gboolean has_rules(SmewDb db, const char *filter)
{
    g_autoptr(json_object) found = smew_db_select(
        db, NULL,
        "SELECT 1 FROM (SELECT database_name, schema_name, table_name FROM duckdb_constraints() "
        "UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_indexes() "
        "UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_triggers() "
        "UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_columns() "
        "WHERE column_default IS NOT NULL OR comment IS NOT NULL "
        "UNION ALL SELECT database_name, schema_name, table_name FROM duckdb_tables() "
        "WHERE comment IS NOT NULL OR sql LIKE '%% COLLATE %%') WHERE %s",
        filter);
    return found == NULL || smew_json_length(found) > 0;
}

/* A trigger on DELETE could take other tables' rows with this one's. */
static gboolean deletes_alone(Writer *writer, const char *filter)
{
    g_autoptr(json_object) found = smew_db_select(
        writer->store->db, &writer->cause,
        "SELECT trigger_name FROM duckdb_triggers() WHERE event_manipulation = 'DELETE' AND %s",
        filter);
    return found != NULL &&
           (smew_json_length(found) == 0 ||
            smew_store_fail_trigger(writer->store, smew_json_text_at(smew_json_at(found, 0), 0),
                                    writer->error));
}

/* Binding a view reads no rows, and its failure leaves the transaction open. */
static size_t count_broken_views(SmewDb db)
{
    g_autoptr(json_object) views = smew_db_select(
        db, NULL,
        "SELECT schema_name, view_name FROM duckdb_views() WHERE database_name = 'target'");
    size_t count = 0;
    SMEW_JSON_EACH (view, views) {
        g_autofree char *schema = smew_sql_name(smew_json_text_at(view, 0));
        g_autofree char *name = smew_sql_name(smew_json_text_at(view, 1));
        count += !smew_db_run(db, NULL, "DESCRIBE FROM target.%s.%s", schema, name);
    }
    return count;
}

static gboolean make_table(Writer *writer, const char *table)
{
    SmewStore *store = writer->store;
    gboolean may_break = store->mode == SMEW_STORE_REPLACE;
    g_auto(SmewDb) before = smew_db_connect();
    size_t broken = may_break ? count_broken_views(before) : 0;
    return smew_db_run(store->db, &writer->cause,
                       "CREATE OR REPLACE TABLE %s AS FROM " SMEW_STAGED_ROWS, table) &&
           (!may_break || count_broken_views(store->db) <= broken ||
            smew_store_fail_views(store, writer->error));
}

static gboolean put_rows(Writer *writer)
{
    SmewStore *store = writer->store;
    g_autofree char *schema_text = smew_sql_text(store->schema);
    g_autofree char *table_text = smew_sql_text(store->table);
    g_autofree char *filter =
        g_strdup_printf("database_name = 'target' AND lower(schema_name) = lower(%s) AND "
                        "lower(table_name) = lower(%s)",
                        schema_text, table_text);
    g_autoptr(json_object) present =
        smew_db_select(store->db, &writer->cause,
                       "SELECT column_name, data_type, column_default IS NOT NULL FROM "
                       "duckdb_columns() WHERE %s ORDER BY column_index",
                       filter);
    if (present == NULL || !smew_store_check(store, present, writer->error))
        return FALSE;
    g_autofree char *schema = smew_sql_name(store->schema), *name = smew_sql_name(store->table);
    g_autofree char *table = g_strjoin(".", "target", schema, name, NULL);
    if (store->mode != SMEW_STORE_APPEND &&
        (smew_json_length(present) == 0 || !has_rules(store->db, filter)))
        return make_table(writer, table);
    if (store->mode == SMEW_STORE_REPLACE &&
        !(smew_store_can_refill(store, present, writer->error) && deletes_alone(writer, filter) &&
          smew_db_run(store->db, &writer->cause, "DELETE FROM %s", table)))
        return FALSE;
    return keeps_values(writer, present) &&
           smew_db_run(store->db, &writer->cause, "INSERT INTO %s BY NAME FROM " SMEW_STAGED_ROWS,
                       table);
}

static gboolean give_up(Writer *writer)
{
    smew_db_run(writer->store->db, NULL, "ROLLBACK");
    smew_db_run(writer->store->db, NULL, "DETACH target");
    if (g_error_matches(writer->cause, SMEW_ERROR, SMEW_ERROR_QUERY_MEMORY))
        g_propagate_error(writer->error, g_steal_pointer(&writer->cause));
    else if (writer->cause != NULL)
        smew_store_fail(writer->store, writer->cause->message, writer->error);
    g_clear_error(&writer->cause);
    return FALSE;
}

gboolean smew_store_duckdb(SmewStore *store, GError **error)
{
    Writer writer = {.store = store, .error = error};
    return (smew_db_run(store->db, &writer.cause, "SET checkpoint_threshold = '1000TB'") &&
            attach(&writer) && smew_db_run(store->db, &writer.cause, "BEGIN") &&
            need_schema(&writer) && put_rows(&writer)) ||
           give_up(&writer);
}

/* The commit goes to the log alone, so its outcome is the write's. A checkpoint that then finds no
 * room leaves the rows in the log, which only a new file cannot take with it. */
gboolean smew_commit_duckdb(SmewStore *store, GError **error)
{
    Writer writer = {.store = store, .error = error};
    if (!smew_db_run(store->db, &writer.cause, "COMMIT") ||
        (!smew_db_run(store->db, store->is_new ? &writer.cause : NULL, "CHECKPOINT target") &&
         store->is_new))
        return give_up(&writer);
    smew_db_run(store->db, NULL, "DETACH target");
    return TRUE;
}
