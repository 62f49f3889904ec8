/* rows.h: a query's result, streamed a row at a time, with one spelling for every value. */
#pragma once
#include "sql-worker/duckdb/db.h"

typedef struct SmewRows SmewRows;

typedef enum {
    SMEW_VALUE_NULL,
    SMEW_VALUE_BOOL,   /* true, false */
    SMEW_VALUE_NUMBER, /* digits that a double keeps */
    SMEW_VALUE_EXACT,  /* a number that a double would change, NaN or an infinity */
    SMEW_VALUE_TIME,   /* a date, time, timestamp or interval, in ISO 8601 */
    SMEW_VALUE_TEXT,
    SMEW_VALUE_NESTED, /* a list, struct or map, as JSON */
} SmewValueKind;

/* Starts `sql` on `db`, which is borrowed until the rows are freed. */
SmewRows *smew_rows_open(SmewDb db, const char *sql, GError **error);
/* The same, with all the rows in memory. The engine plans this once, and a stream twice. */
SmewRows *smew_rows_open_few(SmewDb db, const char *sql, GError **error);
void smew_rows_free(SmewRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewRows, smew_rows_free)

size_t smew_rows_width(const SmewRows *rows);
/* Borrowed. Names may repeat. */
const char *smew_rows_name(const SmewRows *rows, size_t column);
const char *smew_rows_type(const SmewRows *rows, size_t column);

/* Moves to the next row. FALSE at the end, and on failure, which alone sets `error`. */
gboolean smew_rows_next(SmewRows *rows, GError **error);

/* Passes over the rows after the current one, and counts them; -1 on failure. */
gint64 smew_rows_count_rest(SmewRows *rows, GError **error);

/* Appends a value of the current row as plain text (nothing for NULL), or as JSON. */
SmewValueKind smew_rows_text(SmewRows *rows, size_t column, GString *out);
SmewValueKind smew_rows_json(SmewRows *rows, size_t column, GString *out);
