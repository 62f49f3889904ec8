#include "sql-worker/duckdb/statement.h"

#include "sql-worker/gate/gate.h"

#define KIND(name) (1ULL << DUCKDB_STATEMENT_TYPE_##name)
#define CHANGES (KIND(INSERT) | KIND(UPDATE) | KIND(DELETE) | KIND(CREATE))

typedef struct {
    duckdb_extracted_statements all;
    size_t count;
    duckdb_prepared_statement last;
} Statements;

static void statements_clear(Statements *statements)
{
    duckdb_destroy_prepare(&statements->last);
    duckdb_destroy_extracted(&statements->all);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Statements, statements_clear)

static gboolean refuse_kind(GError **error)
{
    return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, SMEW_GATE_WHAT_IF_RULE);
}

/* The engine's words for what the gate refuses in a query get the gate's code. */
static void restate(GError **error)
{
    g_autoptr(GError) cause = error ? g_steal_pointer(error) : NULL;
    const char *message = cause ? cause->message : "";
    if (g_str_has_prefix(message, "Permission Error"))
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                  "A change can open no file. Name its files in extra_tables or attach.");
    else if (g_str_has_prefix(message, "Catalog Error: Table with name"))
        smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                  "%.*s The file at `path` is the table data; the others are those of "
                  "extra_tables and attach.",
                  (int)strcspn(message, "\n"), message);
    else if (cause != NULL)
        g_propagate_error(error, g_steal_pointer(&cause));
}

static gboolean extract(Statements *statements, SmewDb db, const char *sql, GError **error)
{
    statements->count = duckdb_extract_statements(db, sql, &statements->all);
    const char *fault = duckdb_extract_statements_error(statements->all);
    return fault == NULL || smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "%s", fault);
}

/* With no semicolon, several statements are one with a PIVOT that first finds its columns. */
static gboolean is_one(const Statements *statements, const char *sql, GError **error)
{
    return statements->count == 1 || (statements->count > 1 && strchr(sql, ';') == NULL) ||
           refuse_kind(error);
}

/* `kinds` is a set of KIND(). */
static gboolean prepare(Statements *statements, SmewDb db, size_t index, guint64 kinds,
                        GError **error)
{
    duckdb_destroy_prepare(&statements->last);
    if (duckdb_prepare_extracted_statement(db, statements->all, index, &statements->last) !=
        DuckDBSuccess)
        return smew_db_fail(duckdb_prepare_error(statements->last), error);
    return (kinds >> duckdb_prepared_statement_type(statements->last) & 1) || refuse_kind(error);
}

/* Gives how many rows it changed, or -1. */
static gint64 execute(duckdb_prepared_statement statement, GError **error)
{
    duckdb_result result;
    gint64 affected = -1;
    if (duckdb_execute_prepared(statement, &result) != DuckDBSuccess)
        smew_db_fail(duckdb_result_error(&result), error);
    else if (duckdb_result_return_type(result) == DUCKDB_RESULT_TYPE_QUERY_RESULT) /* RETURNING */
        affected = (gint64)duckdb_row_count(&result);
    else /* one count, or no row; duckdb_rows_changed() misses that of CREATE TABLE AS */
        affected = duckdb_value_int64(&result, 0, 0);
    duckdb_destroy_result(&result);
    return affected;
}

/* Around such a PIVOT the engine puts BEGIN and COMMIT, so the last count is not the wanted one. */
static gint64 execute_all(Statements *statements, SmewDb db, guint64 kinds, GError **error)
{
    gint64 affected = 0;
    for (size_t i = 0; i < statements->count; i++) {
        gint64 count =
            prepare(statements, db, i, kinds, error) ? execute(statements->last, error) : -1;
        if (count < 0)
            return -1;
        if (duckdb_prepared_statement_type(statements->last) != DUCKDB_STATEMENT_TYPE_TRANSACTION)
            affected = count;
    }
    return affected;
}

gint64 smew_statement_write(SmewDb db, const char *sql, GError **error)
{
    g_auto(Statements) statements = {0};
    return extract(&statements, db, sql, error) ? execute_all(&statements, db, G_MAXUINT64, error)
                                                : -1;
}

gint64 smew_statement_change(SmewDb db, const char *sql, GError **error)
{
    g_auto(Statements) statements = {0};
    if (!extract(&statements, db, sql, error) || !is_one(&statements, sql, error))
        return -1;
    guint64 kinds = CHANGES | (statements.count > 1 ? KIND(TRANSACTION) : 0);
    gint64 affected = execute_all(&statements, db, kinds, error);
    restate(error);
    return affected;
}

gboolean smew_statement_can_plan(SmewDb db, const char *sql, gboolean is_query, GError **error)
{
    g_auto(Statements) statements = {0};
    if (!extract(&statements, db, sql, error))
        return FALSE;
    if (statements.count > 1)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "This PIVOT must run to find its columns, and explain runs nothing. List "
                         "them, as in ON region IN ('north', 'south').");
    gboolean prepared = prepare(&statements, db, 0, is_query ? KIND(SELECT) : CHANGES, error);
    restate(error);
    return prepared;
}
