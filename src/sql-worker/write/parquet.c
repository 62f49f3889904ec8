#include "sql-worker/write/jobs.h"

#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/write/scratch.h"

enum { MOST_GROUP_ROWS = 122880, LEAST_GROUP_ROWS = 2048, CELLS_A_MB = 4096, LONG_CELLS_A_MB = 64 };
enum { LEAST_DICTIONARY_BYTES = 1 << 10, MOST_DICTIONARY_BYTES = 1 << 20 };

/* The engine would write a HUGEINT, which every sum of integers is, as a DOUBLE. */
static char *exact_columns(const SmewRows *rows)
{
    g_autoptr(GRegex) huge = g_regex_new("\\bU?HUGEINT(?=$|[[,)])", 0, 0, NULL);
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < smew_rows_width(rows); i++) {
        const char *type = smew_rows_type(rows, i);
        g_autofree char *name = smew_sql_name(smew_rows_name(rows, i));
        g_autofree char *exact =
            g_regex_replace_literal(huge, type, -1, 0, "DECIMAL(38,0)", 0, NULL);
        gboolean differs = !g_str_equal(type, exact);
        g_string_append_printf(list, "#%zu%s%s AS %s, ", i + 1, differs ? "::" : "",
                               differs ? exact : "", name);
    }
    return g_string_free(list, FALSE);
}

/* Each thread holds a row group whole. One thread is also what the host falls back on when the
 * values were too long for that. */
static gint64 group_rows(size_t width)
{
    const SmewGranted *granted = smew_granted();
    gint64 cells = granted->memory_mb * (granted->threads == 1 ? LONG_CELLS_A_MB : CELLS_A_MB);
    return CLAMP(cells / (gint64)width, LEAST_GROUP_ROWS, MOST_GROUP_ROWS);
}

/* The writer sets this much aside for each column of text. */
static gint64 dictionary_bytes(size_t width)
{
    gint64 share = (smew_granted()->memory_mb << 20) / 8 / smew_granted()->threads / (gint64)width;
    return CLAMP(share, LEAST_DICTIONARY_BYTES, MOST_DICTIONARY_BYTES);
}

gboolean smew_parquet_job(const SmewSql *job, SmewWritten *reply, GError **error)
{
    const char *sql = job->sql;
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *probe = g_strdup_printf("FROM (%s\n) LIMIT 0", sql);
    g_autoptr(SmewRows) rows = smew_rows_open(db, probe, error);
    if (rows == NULL)
        return FALSE;
    g_autofree char *columns = exact_columns(rows);
    g_autofree char *path = smew_scratch_path("export.parquet"), *target = smew_sql_text(path);
    g_autofree char *copy = g_strdup_printf(
        "COPY (SELECT %s FROM (%s\n)) TO %s (FORMAT parquet, ROW_GROUP_SIZE %" G_GINT64_FORMAT
        ", STRING_DICTIONARY_PAGE_SIZE_LIMIT %" G_GINT64_FORMAT ")",
        columns, sql, target, group_rows(smew_rows_width(rows)),
        dictionary_bytes(smew_rows_width(rows)));
    g_clear_pointer(&rows, smew_rows_free);
    reply->row_count = smew_scratch_write(db, copy, error);
    return reply->row_count >= 0 && smew_scratch_send(path, error);
}
