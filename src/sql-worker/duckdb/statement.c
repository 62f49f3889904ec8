#include "sql-worker/duckdb/statement.h"

#include "protocol/gate.h"

#define KIND(name) (1ULL << DUCKDB_STATEMENT_TYPE_##name)
#define CHANGES (KIND(INSERT) | KIND(UPDATE) | KIND(DELETE) | KIND(CREATE))
/* A statement with a PIVOT that first finds its columns. The header is older than this kind. */
#define KIND_MULTI (1ULL << 27)

typedef duckdb_prepared_statement Prepared;
static void destroy(Prepared statement)
{
    duckdb_destroy_prepare(&statement);
}
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(Prepared, destroy, NULL)

/* The engine's words for what the gate refuses in a query get the gate's code. */
static void restate(GError **error)
{
    g_autoptr(GError) cause = error ? g_steal_pointer(error) : NULL;
    if (cause == NULL)
        return;
    if (cause->code == SMEW_ERROR_LOCKED_DOWN)
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                  "A change can open no file. Name its files in extra_tables or attach.");
    else if (cause->code == SMEW_ERROR_NO_TABLE)
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                  "%.*s The file at `path` is the table data; the others are those of "
                  "extra_tables and attach.",
                  (int)strcspn(cause->message, "\n"), cause->message);
    else
        g_propagate_error(error, g_steal_pointer(&cause));
}

/* Exactly one statement, of one of `kinds`; or NULL. */
static Prepared prepare(SmewDb db, const char *sql, guint64 kinds, GError **error)
{
    g_auto(Prepared) statement = NULL;
    if (duckdb_prepare(db, sql, &statement) != DuckDBSuccess)
        return smew_db_fail(duckdb_prepare_error(statement), error), NULL;
    if (!(kinds >> duckdb_prepared_statement_type(statement) & 1))
        return smew_fail_null(error, SMEW_ERROR_QUERY_REFUSED, SMEW_GATE_WHAT_IF_RULE);
    return g_steal_pointer(&statement);
}

static gint64 rows_changed(duckdb_state state, duckdb_result *result, GError **error)
{
    gint64 affected = -1;
    if (state != DuckDBSuccess)
        smew_db_fail(duckdb_result_error(result), error);
    else if (duckdb_result_return_type(*result) == DUCKDB_RESULT_TYPE_QUERY_RESULT) /* RETURNING */
        affected = (gint64)duckdb_row_count(result);
    else /* one count, or no row; duckdb_rows_changed() misses that of CREATE TABLE AS */
        affected = duckdb_value_int64(result, 0, 0);
    duckdb_destroy_result(result);
    return affected;
}

gint64 smew_statement_write(SmewDb db, const char *sql, GError **error)
{
    duckdb_result result;
    return rows_changed(duckdb_query(db, sql, &result), &result, error);
}

gint64 smew_statement_change(SmewDb db, const char *sql, GError **error)
{
    g_auto(Prepared) statement = prepare(db, sql, CHANGES | KIND_MULTI, error);
    duckdb_result result;
    gint64 affected =
        statement ? rows_changed(duckdb_execute_prepared(statement, &result), &result, error) : -1;
    restate(error);
    return affected;
}

gboolean smew_statement_can_plan(SmewDb db, const char *sql, gboolean is_query, GError **error)
{
    g_auto(Prepared) statement =
        prepare(db, sql, (is_query ? KIND(SELECT) : CHANGES) | KIND_MULTI, error);
    restate(error);
    return statement != NULL &&
           (1ULL << duckdb_prepared_statement_type(statement) != KIND_MULTI ||
            smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                      "This PIVOT must run to find its columns, and explain runs nothing. List "
                      "them, as in ON region IN ('north', 'south')."));
}
