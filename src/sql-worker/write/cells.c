/* cells.c: a result as the file of cells from which smew-report makes a sheet. */
#include "sql-worker/write/jobs.h"

#include "protocol/report.h"
#include "sql-worker/answer/fitted.h"
#include "sql-worker/duckdb/watch.h"

enum { PIECE_BYTES = 1 << 18, HEAD_BYTES = 1 + sizeof(guint32) };
enum { FIRST_ROWS_BYTES = 1 << 16, FIRST_ROWS_DEPTH = 32 };

static size_t start_cell(GString *out)
{
    return g_string_set_size(out, out->len + HEAD_BYTES)->len;
}

static void end_cell(GString *out, size_t start, SmewValueKind kind)
{
    guint32 length = out->len - start;
    out->str[start - HEAD_BYTES] = (char)(kind == SMEW_VALUE_BOOL     ? SMEW_SPOOLED_BOOL
                                          : kind == SMEW_VALUE_NUMBER ? SMEW_SPOOLED_NUMBER
                                          : kind == SMEW_VALUE_EXACT  ? SMEW_SPOOLED_EXACT
                                          : kind == SMEW_VALUE_TIME   ? SMEW_SPOOLED_TIME
                                                                      : SMEW_SPOOLED_TEXT);
    memcpy(out->str + start - sizeof length, &length, sizeof length);
}

static void put_head(GString *out, const SmewRows *rows)
{
    guint32 width = smew_rows_width(rows);
    g_string_append_len(out, (const char *)&width, sizeof width);
    for (size_t i = 0; i < 2 * (size_t)width; i++) {
        size_t start = start_cell(out);
        g_string_append(out, i < width ? smew_rows_name(rows, i) : smew_rows_type(rows, i - width));
        end_cell(out, start, SMEW_VALUE_TEXT);
    }
}

static gboolean put_row(GString *out, SmewRows *rows, gint64 number, GError **error)
{
    for (size_t i = 0; i < smew_rows_width(rows); i++) {
        size_t start = start_cell(out);
        end_cell(out, start, smew_rows_text(rows, i, out));
        if (out->len - start > SMEW_CELL_CHARACTERS &&
            g_utf8_strlen(out->str + start, -1) > SMEW_CELL_CHARACTERS)
            return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                             "Nothing was written: row %" G_GINT64_FORMAT
                             " of column %.80s has more "
                             "than the %d characters of a cell. Export it as CSV or Parquet.",
                             number, smew_rows_name(rows, i), SMEW_CELL_CHARACTERS);
    }
    return TRUE;
}

static gboolean fail_too_large(GError **error)
{
    return smew_fail(error, SMEW_ERROR_WRITE_REFUSED,
                     "Nothing was written: a sheet ends at %d rows and %d columns, and the result "
                     "has more. Export it as CSV or Parquet.",
                     SMEW_SHEET_ROWS, SMEW_SHEET_COLUMNS);
}

gboolean smew_cells_job(const SmewSql *job, SmewSpool *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch G_GNUC_UNUSED = smew_watch_new(db);
    g_autoptr(SmewRows) rows = smew_rows_open(db, job->sql, error);
    if (rows == NULL)
        return FALSE;
    if (smew_rows_width(rows) > SMEW_SHEET_COLUMNS)
        return fail_too_large(error);
    g_autoptr(GString) out = g_string_new(NULL);
    g_autoptr(SmewFitted) first = smew_fitted_new(rows, FIRST_ROWS_BYTES);
    gboolean has_more = FALSE;
    put_head(out, rows);
    GError *failure = NULL;
    while (smew_rows_next(rows, &failure)) {
        if (++reply->row_count > SMEW_SHEET_ROWS)
            return fail_too_large(error);
        has_more = has_more || !smew_fitted_add(first);
        if (out->len >= PIECE_BYTES) {
            smew_job_send(out->str, out->len);
            g_string_truncate(out, 0);
        }
        if (!put_row(out, rows, reply->row_count, error))
            return FALSE;
    }
    if (failure != NULL)
        return g_propagate_error(error, failure), FALSE;
    smew_job_send(out->str, out->len);
    g_autoptr(json_object) cuts = json_object_new_array();
    g_autoptr(GString) table = smew_fitted_print(first, has_more, reply->row_count, cuts);
    reply->head = smew_json_parse(table->str, (gssize)table->len, FIRST_ROWS_DEPTH, NULL);
    return TRUE;
}
