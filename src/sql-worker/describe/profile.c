/* profile.c: the figures of a table's columns, a column at a time.
 * Counts, extremes, the mean and the deviation always come from every row. So does the rest, unless
 * the table is large: then a sample gives the quartiles and the candidates for `top`, every row is
 * counted against those, and the column's `approximate` names the figures that this touched. */
#include "sql-worker/describe/profile.h"

#include "base/kinds.h"
#include "base/notes.h"
#include "base/text.h"
#include "sandbox/job.h"
#include "sql-worker/duckdb/db.h"

enum {
    EXACT_CELLS = 20000000,
    COLUMNS_COUNTED = 100, /* towards EXACT_CELLS; a reply holds about as many */
    EXACT_ROW_BYTES = 48,  /* an exact quartile holds its column in memory */
    SAMPLE_ROWS = 100000,
    GROUP_COLUMNS = 32,
    MOST_GROUP_COLUMNS = 256,
    TOP_VALUES = 5,
    TOP_CANDIDATES = 50,
    VALUE_BYTES = 80,
    NAME_BYTES = 300,
    BINS = 16,
};

typedef struct {
    SmewDb db;
    const SmewProfileJob *job;
    const char *table; /* holds the current group of columns */
    size_t group_columns;
    gint64 rows, exact_rows;
    GPtrArray *not_finite; /* names, borrowed */
    GError **error;
} Profile;

typedef struct {
    json_object *out;
    SmewKind kind;
    const char *name;
    const char *all, *sampled; /* relations of one column, v, without its NULLs */
    gint64 filled;
} Column;

static json_object *cell(json_object *rows, size_t row, size_t column)
{
    return smew_json_at(smew_json_at(rows, row), column);
}

static gint64 count_at(json_object *rows, size_t row, size_t column)
{
    return json_object_get_int64(cell(rows, row, column));
}

static void mark_approximate(Column *column, const char *figure)
{
    json_object *figures = smew_json_get(column->out, "approximate");
    if (figures == NULL)
        figures = smew_json_set(column->out, "approximate", json_object_new_array());
    SMEW_JSON_EACH (marked, figures)
        if (g_str_equal(json_object_get_string(marked), figure))
            return;
    smew_json_push_text(figures, figure);
}

/* `value` for a figure, owned: long text is cut, which makes the figure approximate. */
static json_object *shown(Column *column, const char *figure, json_object *value)
{
    if (json_object_get_string_len(value) <= VALUE_BYTES)
        return json_object_get(value);
    mark_approximate(column, figure);
    g_autofree char *text = smew_text_shorten(json_object_get_string(value), VALUE_BYTES);
    return json_object_new_string(text);
}

static gboolean add_top(Profile *profile, Column *column, const char *values)
{
    g_autoptr(json_object) rows = smew_db_select(
        profile->db, profile->error,
        "WITH counts AS MATERIALIZED (SELECT v, count(*) AS n FROM %s GROUP BY v) SELECT v, n, "
        "(SELECT count(*) FROM counts) FROM (FROM counts ORDER BY n DESC, v LIMIT %d) ORDER BY n "
        "DESC, v",
        values, TOP_VALUES);
    smew_json_set_int(column->out, "distinct", count_at(rows, 0, 2));
    for (size_t i = 0; i < smew_json_length(rows); i++) {
        json_object *top =
            smew_json_push(smew_json_get(column->out, "top"), json_object_new_object());
        smew_json_set(top, "value", shown(column, "top", cell(rows, i, 0)));
        smew_json_set_int(top, "count", count_at(rows, i, 1));
    }
    return rows != NULL;
}

/* The engine's own estimate, `rough`, is often a tenth off. Counting the values whose hash falls in
 * one share of all hashes is within a hundredth. */
static gboolean estimate_counts(Profile *profile, Column *column, gint64 rough)
{
    g_autofree char *candidates = g_strdup_printf(
        "(FROM %s WHERE v IN (SELECT v FROM %s GROUP BY v ORDER BY count(*) DESC, v "
        "LIMIT %d))",
        column->all, column->sampled, TOP_CANDIDATES);
    if (!add_top(profile, column, candidates))
        return FALSE;
    gint64 shares = rough / SAMPLE_ROWS + 1;
    g_autoptr(json_object) rows = smew_db_select(
        profile->db, profile->error,
        "SELECT count(DISTINCT v) FROM %s WHERE (hash(v) >> 8) %% %" G_GINT64_FORMAT " = 0",
        column->all, shares);
    smew_json_set_int(column->out, "distinct", MIN(count_at(rows, 0, 0) * shares, column->filled));
    mark_approximate(column, "distinct");
    mark_approximate(column, "top");
    return rows != NULL;
}

/* NaN and the infinities would swallow every other value. */
static char *finite_doubles(const Column *column, const char *values)
{
    return g_strdup_printf("(SELECT v, %s AS x FROM %s WHERE isfinite(%s))",
                           column->kind == SMEW_KIND_DATE ? "epoch(v)" : "v::DOUBLE", values,
                           column->kind == SMEW_KIND_DATE ? "v" : "v::DOUBLE");
}

static gboolean add_spread(Profile *profile, Column *column, gboolean is_exact)
{
    g_autofree char *all = finite_doubles(column, column->all);
    g_autofree char *sampled = finite_doubles(column, column->sampled);
    g_autoptr(json_object) rows = smew_db_select(
        profile->db, profile->error,
        "SELECT count(*), count(*) FILTER (x < q1 - 1.5 * (q3 - q1) OR x > q3 + 1.5 * (q3 - q1)), "
        "max(abs(x)) FROM %s, (SELECT q[1] AS q1, q[2] AS q3 FROM (SELECT quantile_cont(x, [0.25, "
        "0.75]) AS q FROM %s))",
        all, is_exact ? all : sampled);
    if (rows == NULL)
        return FALSE;
    smew_json_set_int(column->out, "outliers", count_at(rows, 0, 1));
    if (count_at(rows, 0, 0) < column->filled)
        g_ptr_array_add(profile->not_finite, (gpointer)column->name);
    double largest = json_object_get_double(cell(rows, 0, 2));
    gboolean loses_digits = column->kind == SMEW_KIND_INTEGER && largest >= 0x1p53;
    if (!is_exact || loses_digits)
        mark_approximate(column, "outliers");
    if (loses_digits) {
        mark_approximate(column, "mean");
        mark_approximate(column, "stddev");
    }

    /* Squares of the largest doubles overflow; a power of two scales them with no loss. */

    g_autoptr(json_object) moments = smew_db_select(
        profile->db, profile->error,
        "SELECT favg(x / s) * min(s), stddev_samp(x / s) * min(s) FROM (SELECT x, pow(2, %d) AS s "
        "FROM %s)",
        largest > 0x1p400 ? 600 : 0, all);
    smew_json_set(column->out, "mean", json_object_get(cell(moments, 0, 0)));
    smew_json_set(column->out, "stddev", json_object_get(cell(moments, 0, 1)));
    return moments != NULL;
}

/* Equal bins from the least value to the greatest. Whole numbers get bins of whole widths, or some
 * bins would hold more of them than others. */
static gboolean add_histogram(Profile *profile, Column *column)
{
    g_autofree char *all = finite_doubles(column, column->all);
    const char *width =
        column->kind == SMEW_KIND_INTEGER ? "ceil(span + 1 / n)" : "nullif(span, 0)";
    g_autoptr(json_object) rows = smew_db_select(
        profile->db, profile->error,
        "SELECT least(coalesce(floor(TRY((x - low) / %s)), 0), n - 1)::INTEGER AS bin, count(*) "
        "FROM "
        "%s, (SELECT %d AS n, min(x) AS low, max(x) / n - min(x) / n AS span FROM %s) GROUP BY bin "
        "ORDER BY bin",
        width, all, BINS, all);
    json_object *bins = smew_json_set(column->out, "histogram", json_object_new_array());
    for (size_t i = 0; i < smew_json_length(rows); i++) {
        while ((gint64)smew_json_length(bins) < count_at(rows, i, 0))
            smew_json_push(bins, json_object_new_int(0));
        smew_json_push(bins, json_object_get(cell(rows, i, 1)));
    }
    return rows != NULL;
}

static gboolean add_figures(Profile *profile, Column *column)
{
    gboolean is_large = profile->rows > profile->exact_rows;
    g_autoptr(json_object) rows =
        smew_db_select(profile->db, profile->error, "SELECT count(*), %s, %s FROM %s",
                       column->kind == SMEW_KIND_NESTED ? "NULL, NULL" : "min(v), max(v)",
                       is_large ? "approx_count_distinct(v)" : "0", column->all);
    if (rows == NULL)
        return FALSE;
    column->filled = count_at(rows, 0, 0);
    smew_json_set_int(column->out, "nulls", profile->rows - column->filled);
    smew_json_set(column->out, "min", shown(column, "min", cell(rows, 0, 1)));
    smew_json_set(column->out, "max", shown(column, "max", cell(rows, 0, 2)));

    gboolean is_exact = column->filled <= profile->exact_rows;
    gboolean is_number = column->kind == SMEW_KIND_INTEGER || column->kind == SMEW_KIND_FRACTION;
    gboolean is_drawn = (is_number || column->kind == SMEW_KIND_DATE) && profile->job->histograms;
    gint64 rough = count_at(rows, 0, 3);
    return (is_exact || rough <= SAMPLE_ROWS ? add_top(profile, column, column->all)
                                             : estimate_counts(profile, column, rough)) &&
           (!is_number || add_spread(profile, column, is_exact)) &&
           (!is_drawn || add_histogram(profile, column));
}

static json_object *profile_column(Profile *profile, json_object *given)
{
    static const char *const figures[] = {"nulls", "distinct", "min", "max",
                                          "mean",  "stddev",   "top", "outliers"};
    static const char values[] = "(SELECT %s%s AS v FROM %s WHERE %s IS NOT NULL)";
    g_autoptr(json_object) out = json_object_new_object();
    Column column = {.out = out,
                     .kind = smew_kind_of(smew_json_text(given, "type")),
                     .name = smew_json_text(given, "name")};
    g_autofree char *short_name = smew_text_shorten(column.name, NAME_BYTES);
    g_autofree char *short_type = smew_text_shorten(smew_json_text(given, "type"), NAME_BYTES);
    smew_json_set_text(out, "name", short_name);
    smew_json_set_text(out, "type", short_type);
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        smew_json_set(out, figures[i], NULL);
    smew_json_set(out, "top", json_object_new_array());

    g_autofree char *name = smew_sql_name(column.name);
    const char *cast = column.kind == SMEW_KIND_NESTED ? "::JSON::VARCHAR" : "";
    g_autofree char *all = g_strdup_printf(values, name, cast, profile->table, name);
    g_autofree char *sampled = g_strdup_printf(values, name, cast, "\"profile sample\"", name);
    column.all = all;
    column.sampled = sampled;
    return add_figures(profile, &column) ? g_steal_pointer(&out) : NULL;
}

/* Text that is read in place, and a view, would be worked through again for every figure, and a
 * wide table bound again. */
static gboolean start_group(Profile *profile, size_t first)
{
    json_object *columns = profile->job->columns;
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = first; i < MIN(first + profile->group_columns, smew_json_length(columns));
         i++) {
        g_autofree char *name = smew_sql_name(smew_json_text(smew_json_at(columns, i), "name"));
        g_string_append_printf(names, "%s, ", name);
    }
    profile->table = profile->job->table;
    if (profile->job->copy || smew_json_length(columns) > profile->group_columns) {
        if (!smew_db_run(profile->db, profile->error,
                         "CREATE OR REPLACE TEMP TABLE \"profile rows\" AS SELECT %s FROM %s",
                         names->str, profile->table))
            return FALSE;
        profile->table = "\"profile rows\"";
    }
    g_autoptr(json_object) count =
        smew_db_select(profile->db, profile->error, "SELECT count(*) FROM %s", profile->table);
    profile->rows = count_at(count, 0, 0);
    if (profile->rows <= profile->exact_rows)
        return count != NULL;
    return smew_db_run(profile->db, profile->error,
                       "CREATE OR REPLACE TEMP TABLE \"profile sample\" AS SELECT %s FROM %s USING "
                       "SAMPLE %.9f PERCENT (bernoulli, 1)",
                       names->str, profile->table, 100.0 * SAMPLE_ROWS / (double)profile->rows);
}

static gint64 rows_done_exactly(size_t columns)
{
    gint64 in_time = EXACT_CELLS / CLAMP(columns, 1, COLUMNS_COUNTED);
    gint64 in_memory = (smew_granted()->memory_mb << 20) / EXACT_ROW_BYTES;
    return MAX(SAMPLE_ROWS, MIN(in_time, in_memory));
}

/* Each group costs a pass over the table, but a small one gives its first figures sooner. */
static size_t columns_in_group(gboolean is_timed)
{
    return is_timed ? GROUP_COLUMNS
                    : CLAMP(smew_granted()->memory_mb / 4, GROUP_COLUMNS, MOST_GROUP_COLUMNS);
}

gboolean smew_profile_job(const SmewProfileJob *job, SmewProfiled *reply, GError **error)
{
    json_object *given = job->columns;
    size_t first = job->first, count = smew_json_length(given);
    gint64 room = job->bytes;
    gint64 time = job->microseconds, began = g_get_monotonic_time();
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(GPtrArray) not_finite = g_ptr_array_new();
    Profile profile = {.db = db,
                       .job = job,
                       .group_columns = columns_in_group(time > 0),
                       .exact_rows = rows_done_exactly(count),
                       .not_finite = not_finite,
                       .error = error};

    json_object *columns = reply->columns = json_object_new_array();
    gint64 bytes = 0;
    for (size_t i = first; i < count; i++) {
        if ((i - first) % profile.group_columns == 0 && !start_group(&profile, i))
            return FALSE;
        json_object *column = profile_column(&profile, smew_json_at(given, i));
        if (column == NULL)
            return FALSE;
        bytes += (gint64)strlen(smew_json_print(smew_json_push(columns, column)));
        if ((room > 0 && bytes > room) || (time > 0 && g_get_monotonic_time() - began > time))
            break;
        smew_job_progress((double)(i + 1 - first) / (double)(count - first));
    }
    reply->row_count = profile.rows;
    g_autofree char *names = smew_text_list(not_finite, TOP_VALUES);
    if (not_finite->len > 0)
        smew_notes_add(reply->notes = json_object_new_array(), "not_finite",
                       "NaN and infinities are left out of mean, stddev and outliers, in: %s.",
                       names);
    return TRUE;
}
