#include "sql-worker/describe/survey.h"

#include "base/kinds.h"
#include "base/text.h"
#include "sql-worker/duckdb/rows.h"

enum {
    MAX_COLUMNS = 250,
    HEAD_ROWS = 20000,
    HEAD_CELLS = 300000,
    CATEGORY_VALUES = 12,
    CATEGORY_BYTES = 48,
    KEY_BYTES = 80,
    KEY_SKETCH = 4096,
    OTHER_SKETCH = 256,
    SCANNED_KEYS = 2,
};

typedef struct {
    json_object *out; /* borrowed */
    char *sql, *hash_sql;
    SmewKind kind;
    gint64 filled;
    size_t longest;
    GHashTable *hashes;
    GPtrArray *values; /* up to one more than a category has */
    double least, most;
    gboolean scanned_as_key, scanned_as_category;
} Column;

static void column_free(gpointer data)
{
    Column *column = data;
    g_free(column->sql);
    g_free(column->hash_sql);
    g_hash_table_unref(column->hashes);
    g_ptr_array_unref(column->values);
    g_free(column);
}

/* NULL for a kind that is not surveyed. A fraction counts for as long as its values are whole. */
static const char *surveyed_as(SmewKind kind)
{
    if (kind == SMEW_KIND_INTEGER || kind == SMEW_KIND_FRACTION)
        return "integer";
    if (kind == SMEW_KIND_TEXT)
        return "text";
    return kind == SMEW_KIND_DATE ? "time" : NULL;
}

static Column *column_new(json_object *out, SmewKind kind)
{
    Column *column = g_new0(Column, 1);
    column->out = out;
    column->kind = kind;
    column->sql = smew_sql_name(smew_json_text(out, "name"));
    /* Ids with gaps are often saved as 17.0, and must hash like 17. */
    column->hash_sql = g_strdup_printf(kind == SMEW_KIND_FRACTION
                                           ? "(hash(TRY_CAST(%s AS BIGINT)::VARCHAR) >> 32)::BIGINT"
                                           : "(hash(%s::VARCHAR) >> 32)::BIGINT",
                                       column->sql);
    column->hashes = g_hash_table_new(NULL, NULL);
    column->values = g_ptr_array_new_with_free_func(g_free);
    return column;
}

static void see_value(Column *column, const GString *value, guint32 hash)
{
    column->longest = MAX(column->longest, value->len);
    if (column->kind == SMEW_KIND_INTEGER || column->kind == SMEW_KIND_FRACTION) {
        double number = g_ascii_strtod(value->str, NULL);
        column->least = column->filled ? MIN(column->least, number) : number;
        column->most = column->filled ? MAX(column->most, number) : number;
        if (!(ABS(number) < 9e18) || number != (double)(gint64)number)
            column->kind = SMEW_KIND_OTHER;
    }
    column->filled++;
    if (g_hash_table_add(column->hashes, GUINT_TO_POINTER(hash)) &&
        column->values->len <= CATEGORY_VALUES)
        g_ptr_array_add(column->values, g_strndup(value->str, KEY_BYTES));
}

/* Gives how many rows it read, or -1. */
static gint64 read_head(SmewDb db, const char *table, GPtrArray *columns, gint64 limit,
                        GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (guint i = 0; i < columns->len; i++) {
        const Column *column = columns->pdata[i];
        g_string_append_printf(sql, "%s, %s, ", column->sql, column->hash_sql);
    }
    g_string_append_printf(sql, "1 FROM (FROM %s LIMIT %" G_GINT64_FORMAT ")", table, limit);
    g_autoptr(SmewRows) rows = smew_rows_open(db, sql->str, error);
    if (rows == NULL)
        return -1;

    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) hash = g_string_new(NULL);
    GError *failure = NULL;
    gint64 count = 0;
    for (; smew_rows_next(rows, &failure); count++) {
        for (guint i = 0; i < columns->len; i++) {
            Column *column = columns->pdata[i];
            if (column->kind == SMEW_KIND_OTHER ||
                smew_rows_text(rows, 2 * i, g_string_truncate(value, 0)) == SMEW_VALUE_NULL)
                continue;
            if (column->kind == SMEW_KIND_DATE) {
                /* ISO 8601 sorts as text. */
                const char *least = smew_json_text(column->out, "min");
                if (least == NULL || strcmp(value->str, least) < 0)
                    smew_json_set_text(column->out, "min", value->str);
                if (g_strcmp0(value->str, smew_json_text(column->out, "max")) > 0)
                    smew_json_set_text(column->out, "max", value->str);
                continue;
            }
            smew_rows_text(rows, 2 * i + 1, g_string_truncate(hash, 0));
            see_value(column, value, g_ascii_strtoull(hash->str, NULL, 10));
        }
    }
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure ? -1 : count;
}

static int by_hash(gconstpointer a, gconstpointer b)
{
    guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
    return (left > right) - (left < right);
}

static void set_sketch(json_object *out, GArray *hashes, guint limit)
{
    g_array_sort(hashes, by_hash);
    g_autofree char *text =
        g_base64_encode((const guchar *)hashes->data, MIN(limit, hashes->len) * sizeof(guint32));
    smew_json_set_text(out, "sketch", text);
    smew_json_set_bool(out, "sketch_cut", hashes->len > limit);
}

static gboolean may_be_key(const Column *column)
{
    return column->kind != SMEW_KIND_OTHER && column->filled > 0 && column->longest <= KEY_BYTES;
}

/* Two of thousands of values may share a 32-bit hash, so a long head is allowed a few. */
static gboolean looks_unique(const Column *column, gint64 rows)
{
    return may_be_key(column) && column->filled == rows &&
           g_hash_table_size(column->hashes) + rows / 10000 >= rows;
}

static gboolean looks_like_category(const Column *column)
{
    return column->kind == SMEW_KIND_TEXT && column->filled > 0 &&
           column->values->len <= CATEGORY_VALUES && column->longest <= CATEGORY_BYTES;
}

static void describe_head(Column *column, gint64 rows, gboolean is_whole)
{
    if (column->kind == SMEW_KIND_OTHER) /* or a fraction that turned out to be one */
        return;
    smew_json_set_text(column->out, "kind", surveyed_as(column->kind));
    if (column->kind == SMEW_KIND_DATE && !is_whole) {
        json_object_object_del(column->out, "min");
        json_object_object_del(column->out, "max");
    }
    if (!may_be_key(column))
        return;
    if (column->kind != SMEW_KIND_TEXT) {
        smew_json_set_int(column->out, "min", (gint64)column->least);
        smew_json_set_int(column->out, "max", (gint64)column->most);
    }
    gboolean unique = is_whole && looks_unique(column, rows);
    smew_json_set_int(column->out, "distinct", g_hash_table_size(column->hashes));
    smew_json_set_bool(column->out, "unique", unique);

    g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint32));
    GHashTableIter each;
    g_hash_table_iter_init(&each, column->hashes);
    for (gpointer hash; g_hash_table_iter_next(&each, &hash, NULL);)
        g_array_append_vals(hashes, &(guint32){GPOINTER_TO_UINT(hash)}, 1);
    set_sketch(column->out, hashes, unique ? KEY_SKETCH : OTHER_SKETCH);

    if (is_whole && looks_like_category(column)) {
        json_object *values = smew_json_set(column->out, "values", json_object_new_array());
        for (guint i = 0; i < column->values->len; i++)
            smew_json_push_text(values, column->values->pdata[i]);
    }
}

static gboolean has_range(const Column *column)
{
    return column->kind == SMEW_KIND_DATE || column->kind == SMEW_KIND_INTEGER;
}

/* Settles for the whole table what its first rows suggested. Gives its row count, or -1. */
static gint64 scan(SmewDb db, const char *table, GPtrArray *columns, gint64 head, GError **error)
{
    g_autoptr(GString) sql = g_string_new("count(*)");
    guint keys = 0;
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        column->scanned_as_key = looks_unique(column, head) && keys++ < SCANNED_KEYS;
        column->scanned_as_category = looks_like_category(column);
        if (has_range(column))
            g_string_append_printf(sql, ", min(%s), max(%s)", column->sql, column->sql);
        if (column->scanned_as_key)
            g_string_append_printf(sql, ", count(DISTINCT %s), min(%s, %d)", column->sql,
                                   column->hash_sql, KEY_SKETCH + 1);
        if (column->scanned_as_category)
            g_string_append_printf(sql, ", approx_top_k(left(%s::VARCHAR, %d), %d)", column->sql,
                                   KEY_BYTES, CATEGORY_VALUES + 1);
    }
    g_autoptr(json_object) rows = smew_db_select(db, error, "SELECT %s FROM %s", sql->str, table);
    if (rows == NULL)
        return -1;

    json_object *row = smew_json_at(rows, 0);
    size_t at = 0;
    gint64 count = json_object_get_int64(smew_json_at(row, at++));
    for (guint i = 0; i < columns->len; i++) {
        Column *column = columns->pdata[i];
        if (has_range(column)) {
            smew_json_set(column->out, "min", json_object_get(smew_json_at(row, at++)));
            smew_json_set(column->out, "max", json_object_get(smew_json_at(row, at++)));
        }
        if (column->scanned_as_key) {
            smew_json_set_bool(column->out, "unique",
                               json_object_get_int64(smew_json_at(row, at++)) == count);
            json_object *smallest = smew_json_at(row, at++);
            g_autoptr(GArray) hashes = g_array_new(FALSE, FALSE, sizeof(guint32));
            SMEW_JSON_EACH (hash, smallest)
                g_array_append_vals(hashes, &(guint32){json_object_get_int64(hash)}, 1);
            set_sketch(column->out, hashes, KEY_SKETCH);
        }
        json_object *values = column->scanned_as_category ? smew_json_at(row, at++) : NULL;
        if (values != NULL && smew_json_length(values) <= CATEGORY_VALUES)
            smew_json_set(column->out, "values", json_object_get(values));
    }
    return count;
}

gboolean smew_survey_job(const SmewSurveyJob *job, SmewSurveyed *reply, GError **error)
{
    const char *table = job->table;
    reply->facts = json_object_new_object();
    json_object *described = smew_json_set(reply->facts, "columns", json_object_new_array());
    g_autoptr(GPtrArray) columns = g_ptr_array_new_with_free_func(column_free);
    SMEW_JSON_EACH (given, job->columns) {
        json_object *out = smew_json_push(described, smew_json_copy(given));
        SmewKind kind = smew_kind_of(smew_json_text(given, "type"));
        if (surveyed_as(kind) != NULL && columns->len < MAX_COLUMNS)
            g_ptr_array_add(columns, column_new(out, kind));
    }

    g_auto(SmewDb) db = smew_db_connect();
    gint64 limit = MIN(HEAD_ROWS, HEAD_CELLS / MAX(1, columns->len));
    gint64 count = read_head(db, table, columns, limit, error);
    if (count < 0)
        return FALSE;
    gboolean is_whole = count < limit;
    for (guint i = 0; i < columns->len; i++)
        describe_head(columns->pdata[i], count, is_whole);
    if (!is_whole && !job->scan)
        return TRUE;
    if (!is_whole && (count = scan(db, table, columns, count, error)) < 0)
        return FALSE;
    smew_json_set_int(reply->facts, "row_count", count);
    return TRUE;
}
