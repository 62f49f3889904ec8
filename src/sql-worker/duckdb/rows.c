#include "sql-worker/duckdb/rows.h"

#include "base/words.h"
#include "sql-worker/duckdb/values/column.h"

struct SmewRows {
    SmewDb db; /* borrowed */
    char *sql;
    duckdb_prepared_statement statement;
    duckdb_result result;
    duckdb_data_chunk chunk;
    GPtrArray *columns;
    size_t row, chunk_rows; /* `row` counts from 1 */
    gboolean ended;
};

static gboolean start_stream(SmewRows *rows, GError **error)
{
    if (duckdb_prepare(rows->db, rows->sql, &rows->statement) != DuckDBSuccess)
        return smew_db_fail(duckdb_prepare_error(rows->statement), error);
    duckdb_pending_result pending = NULL;
    gboolean started =
        (duckdb_pending_prepared_streaming(rows->statement, &pending) == DuckDBSuccess ||
         smew_db_fail(duckdb_pending_error(pending), error)) &&
        (duckdb_execute_pending(pending, &rows->result) == DuckDBSuccess ||
         smew_db_fail(duckdb_result_error(&rows->result), error));
    duckdb_destroy_pending(&pending);
    return started;
}

static gboolean run_whole(SmewRows *rows, GError **error)
{
    /* Only a prepared statement is sure to be one. */
    if (strchr(rows->sql, ';') != NULL)
        return start_stream(rows, error);
    return duckdb_query(rows->db, rows->sql, &rows->result) == DuckDBSuccess ||
           smew_db_fail(duckdb_result_error(&rows->result), error);
}

typedef gboolean (*Start)(SmewRows *rows, GError **error);
static SmewRows *open_by(Start start, SmewDb db, const char *sql, GError **error);

static gboolean has_opaque_column(const SmewRows *rows)
{
    for (guint i = 0; i < rows->columns->len; i++)
        if (((SmewColumn *)rows->columns->pdata[i])->is_opaque)
            return TRUE;
    return FALSE;
}

/* Runs the query again with its opaque columns as text, under their own names and types. */
static SmewRows *open_as_text(const SmewRows *rows, Start start, GError **error)
{
    g_autoptr(GString) wrapped = g_string_new("SELECT ");
    for (guint i = 0; i < rows->columns->len; i++)
        g_string_append_printf(wrapped, "#%u%s,", i + 1,
                               ((SmewColumn *)rows->columns->pdata[i])->is_opaque ? "::VARCHAR"
                                                                                  : "");
    g_string_append_printf(wrapped, " FROM (%s\n)", rows->sql);
    SmewRows *again = open_by(start, rows->db, wrapped->str, error);
    for (guint i = 0; again != NULL && i < rows->columns->len; i++) {
        SmewColumn *from = rows->columns->pdata[i], *to = again->columns->pdata[i];
        g_free(to->name);
        g_free(to->type_name);
        to->name = g_steal_pointer(&from->name);
        to->type_name = g_steal_pointer(&from->type_name);
    }
    return again;
}

static SmewRows *open_by(Start start, SmewDb db, const char *sql, GError **error)
{
    g_autoptr(SmewRows) rows = g_new0(SmewRows, 1);
    rows->db = db;
    rows->sql = g_strdup(sql);
    rows->columns = g_ptr_array_new_with_free_func((GDestroyNotify)smew_column_free);
    if (!start(rows, error))
        return NULL;
    for (size_t i = 0; i < duckdb_column_count(&rows->result); i++)
        g_ptr_array_add(rows->columns,
                        smew_column_new(duckdb_column_name(&rows->result, i),
                                        duckdb_column_logical_type(&rows->result, i)));
    return has_opaque_column(rows) ? open_as_text(rows, start, error) : g_steal_pointer(&rows);
}

/* Whether it ends in a LIMIT of at most one chunk, which a stream would hold too. */
static gboolean has_few_rows(const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *end = &g_array_index(words, SmewWord, words->len - 1);
    if (words->len < 3 || !smew_word_is(end - 2, " limit "))
        return FALSE;
    g_autofree char *count = g_strndup(end[-1].start, end[-1].end - end[-1].start);
    return g_ascii_string_to_unsigned(count, 10, 0, duckdb_vector_size(), NULL, NULL);
}

SmewRows *smew_rows_open(SmewDb db, const char *sql, GError **error)
{
    return open_by(has_few_rows(sql) ? run_whole : start_stream, db, sql, error);
}

SmewRows *smew_rows_open_few(SmewDb db, const char *sql, GError **error)
{
    return open_by(run_whole, db, sql, error);
}

void smew_rows_free(SmewRows *rows)
{
    if (rows == NULL)
        return;
    duckdb_destroy_data_chunk(&rows->chunk);
    duckdb_destroy_result(&rows->result);
    duckdb_destroy_prepare(&rows->statement);
    g_ptr_array_unref(rows->columns);
    g_free(rows->sql);
    g_free(rows);
}

size_t smew_rows_width(const SmewRows *rows)
{
    return rows->columns->len;
}

const char *smew_rows_name(const SmewRows *rows, size_t column)
{
    return ((SmewColumn *)rows->columns->pdata[column])->name;
}

const char *smew_rows_type(const SmewRows *rows, size_t column)
{
    return ((SmewColumn *)rows->columns->pdata[column])->type_name;
}

/* A thread that fails interrupts the others, and a stream may report that in place of the cause.
 * A run that keeps no rows always reports the cause. */
static gboolean fail_midway(const SmewRows *rows, const char *message, GError **error)
{
    if (!g_str_has_prefix(message, "INTERRUPT"))
        return smew_db_fail(message, error);
    return smew_db_run(rows->db, error, "EXPLAIN ANALYZE %s", rows->sql) &&
           smew_fail(error, SMEW_ERROR_QUERY_FAILED,
                     "The query failed midway, and the engine lost the cause. Run it again.");
}

static gboolean next_chunk(SmewRows *rows, GError **error)
{
    duckdb_destroy_data_chunk(&rows->chunk);
    rows->row = rows->chunk_rows = 0;
    if (rows->ended)
        return FALSE;
    rows->chunk = duckdb_fetch_chunk(rows->result);
    if (rows->chunk == NULL) {
        rows->ended = TRUE;
        const char *message = duckdb_result_error(&rows->result);
        return message != NULL && fail_midway(rows, message, error);
    }
    rows->chunk_rows = duckdb_data_chunk_get_size(rows->chunk);
    for (guint i = 0; i < rows->columns->len; i++)
        smew_column_bind(rows->columns->pdata[i], duckdb_data_chunk_get_vector(rows->chunk, i));
    return TRUE;
}

gboolean smew_rows_next(SmewRows *rows, GError **error)
{
    while (rows->row == rows->chunk_rows)
        if (!next_chunk(rows, error))
            return FALSE;
    rows->row++;
    return TRUE;
}

gint64 smew_rows_count_rest(SmewRows *rows, GError **error)
{
    GError *failure = NULL;
    gint64 count = 0;
    do
        count += (gint64)(rows->chunk_rows - rows->row);
    while (next_chunk(rows, &failure));
    if (failure == NULL)
        return count;
    g_propagate_error(error, failure);
    return -1;
}

SmewValueKind smew_rows_text(SmewRows *rows, size_t column, GString *out)
{
    return smew_column_text(rows->columns->pdata[column], rows->row - 1, out);
}

SmewValueKind smew_rows_json(SmewRows *rows, size_t column, GString *out)
{
    return smew_column_json(rows->columns->pdata[column], rows->row - 1, out);
}
