#include "sql-worker/read/json/retype.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/values/value.h"

#define FILE_COLUMN "\"smew file\""

/* The engine's planning takes time by the square of a query's aggregates. */
enum { COLUMNS_PER_QUERY = 64 };

/* The objects have the columns' names in lower case as their keys. */
typedef struct {
    const SmewLoad *load;
    json_object *types;   /* of the columns that hold a value in some file */
    json_object *doubted; /* → the name as it is spelled */
    json_object *filled;  /* for each file, the set of its columns that hold a value */
} Retyping;

static char *key_of(json_object *column)
{
    return g_ascii_strdown(smew_json_text_at(column, 0), -1);
}

static gboolean is_nested(const char *type)
{
    return strpbrk(type, "([") != NULL;
}

/* The string in column %1$zu if it is as long as a date, or is a short time. */
#define MAYBE_MOMENT "if(strlen(#%1$zu) BETWEEN 6 AND 64 OR #%1$zu LIKE '%%:__', #%1$zu, NULL)"

/* For each column in turn: its count of values, and two of its strings that may be moments. */
static json_object *sample(SmewDb db, size_t file, json_object *columns, GError **error)
{
    g_autoptr(json_object) answers = json_object_new_array();
    g_autoptr(GString) sql = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        g_string_append_printf(sql,
                               g_str_equal(smew_json_text_at(column, 1), "VARCHAR")
                                   ? "count(#%1$zu), min(" MAYBE_MOMENT "), max(" MAYBE_MOMENT "), "
                                   : "count(#%1$zu), NULL, NULL, ",
                               column_index + 1);
        if ((column_index + 1) % COLUMNS_PER_QUERY != 0 &&
            column_index + 1 < smew_json_length(columns))
            continue;
        g_autoptr(json_object) rows =
            smew_db_select(db, error, "SELECT %s FROM " SMEW_JSON_STAGED, sql->str, file);
        if (rows == NULL)
            return NULL;
        SMEW_JSON_EACH (answer, smew_json_at(rows, 0))
            json_object_array_add(answers, json_object_get(answer));
        g_string_truncate(sql, 0);
    }
    return g_steal_pointer(&answers);
}

static gboolean is_moment(const char *text)
{
    SmewValue value = {0};
    if (text != NULL)
        smew_value_read(&(SmewCell){SMEW_CELL_TEXT, strlen(text), {text}}, SMEW_SENSE_BLANK,
                        &value);
    return value.sense == SMEW_SENSE_DATE || value.sense == SMEW_SENSE_TIME;
}

static gboolean find_doubts(Retyping *work, size_t file, json_object *columns, GError **error)
{
    g_autoptr(json_object) answers = sample(work->load->db, file, columns, error);
    if (answers == NULL)
        return FALSE;
    json_object *filled = smew_json_push(work->filled, json_object_new_object());
    SMEW_JSON_EACH (column, columns) {
        size_t at = column_index * 3;
        if (json_object_get_int64(smew_json_at(answers, at)) == 0)
            continue;
        g_autofree char *key = key_of(column);
        const char *type = smew_json_text_at(column, 1), *other = smew_json_text(work->types, key);
        gboolean differs = other && !g_str_equal(type, other) && !is_nested(type);
        if (differs || g_str_equal(type, "JSON") || is_moment(smew_json_text_at(answers, at + 1)) ||
            is_moment(smew_json_text_at(answers, at + 2)))
            smew_json_set_text(work->doubted, key, smew_json_text_at(column, 0));
        smew_json_set_text(work->types, key, type);
        smew_json_set_bool(filled, key, TRUE);
    }
    return TRUE;
}

/* The first cell of each row is its file's index. */
static gboolean fill(SmewGrid *grid, size_t file, SmewRows *rows, GError **error)
{
    size_t width = smew_rows_width(rows);
    g_autofree SmewCell *cells = g_new(SmewCell, width);
    g_autoptr(GString) texts = g_string_new(NULL);
    GError *failure = NULL;
    for (gint64 row = 1; row == 1 || smew_rows_next(rows, &failure); row++) {
        g_string_truncate(texts, 0);
        for (size_t i = 0; i < width; i++) {
            size_t start = texts->len;
            if (row == 1)
                g_string_append(texts, smew_rows_name(rows, i));
            gboolean is_null = row > 1 && smew_rows_text(rows, i, texts) == SMEW_VALUE_NULL;
            cells[i] = (SmewCell){is_null ? SMEW_CELL_EMPTY : SMEW_CELL_TEXT, texts->len - start,
                                  .whole = (gint64)start};
        }
        for (size_t i = 0; i < width; i++)
            cells[i].text = texts->str + cells[i].whole;
        if (row > 1)
            cells[0] = (SmewCell){SMEW_CELL_INTEGER, .whole = (gint64)file};
        if (!smew_grid_row(grid, row, cells, width, error))
            return FALSE;
    }
    if (failure != NULL)
        g_propagate_error(error, failure);
    return failure == NULL;
}

static char *select_doubted(const Retyping *work, size_t file)
{
    GString *sql = g_string_new("SELECT NULL AS " FILE_COLUMN);
    json_object_object_foreach (work->doubted, key, spelled) {
        g_autofree char *name = smew_sql_name(json_object_get_string(spelled));
        gboolean has = smew_json_bool(smew_json_at(work->filled, file), key);
        g_string_append_printf(sql, ", %s::VARCHAR AS %s", has ? name : "NULL", name);
    }
    g_string_append_printf(sql, " FROM " SMEW_JSON_STAGED, file);
    return g_string_free(sql, FALSE);
}

/* The user's keys, but for those that name a column which the grid does not get. */
static json_object *keys_for_grid(const Retyping *work)
{
    json_object *keys = json_object_new_object();
    if (work->load->input->options == NULL)
        return keys;
    json_object_object_foreach (work->load->input->options, key, value) {
        g_autofree char *lower = g_ascii_strdown(key, -1);
        if (!g_str_has_prefix(key, "type.") ||
            smew_json_get(work->doubted, lower + strlen("type.")) != NULL)
            smew_json_set(keys, key, json_object_get(value));
    }
    return keys;
}

/* One grid for all the files, so that they agree on each type and on the order of dates. */
static gboolean run_grid(const Retyping *work, GError **error)
{
    const SmewLoad *load = work->load;
    g_autoptr(json_object) keys = keys_for_grid(work), facts = json_object_new_object();
    const SmewInput input = {load->input->kind, load->input->files, load->input->file_count,
                             .options = keys};
    SmewLoad inner = {&input, load->db, load->name, "memory.main.\"smew grid\"", TRUE, facts};
    g_autoptr(SmewGrid) grid = smew_grid_new(&inner, SMEW_GRID_RECORDS, error);
    if (grid == NULL)
        return FALSE;
    for (size_t file = 0; file < input.file_count; file++) {
        g_autofree char *sql = select_doubted(work, file);
        g_autoptr(SmewRows) rows = smew_rows_open(load->db, sql, error);
        smew_grid_begin(grid, &input.files[file], NULL);
        if (rows == NULL || !fill(grid, file, rows, error))
            return FALSE;
    }
    if (!smew_grid_finish(grid, error))
        return FALSE;
    smew_notes_merge(smew_notes_of(load->facts), smew_notes_of(facts));
    /* The grid makes a lasting table, and this one is to go with the connection. */
    return smew_db_run(load->db, error,
                       "CREATE TEMP TABLE \"smew typed\" AS FROM \"smew grid\"; "
                       "DROP TABLE \"smew grid\"");
}

static char *select_retyped(const Retyping *work, size_t file, json_object *columns,
                            json_object *places)
{
    GString *sql = g_string_new("SELECT ");
    SMEW_JSON_EACH (column, columns) {
        g_autofree char *key = key_of(column), *name = smew_sql_name(smew_json_text_at(column, 0));
        gint64 place = smew_json_int(places, key, 0);
        const char *type = smew_json_text(work->types, key);
        if (place > 0)
            g_string_append_printf(sql, "#%zu", smew_json_length(columns) + (size_t)place);
        else if (type != NULL && !smew_json_bool(smew_json_at(work->filled, file), key))
            g_string_append_printf(sql, "NULL::%s", type); /* or it would make the others text */
        else
            g_string_append_printf(sql, "#%zu", column_index + 1);
        g_string_append_printf(sql, " AS %s, ", name);
    }
    g_string_append_printf(sql, "FROM " SMEW_JSON_STAGED, file);
    if (json_object_object_length(places) > 0)
        g_string_append_printf(
            sql, " POSITIONAL JOIN (FROM \"smew typed\" WHERE " FILE_COLUMN " = %zu)", file);
    return g_string_free(sql, FALSE);
}

GPtrArray *smew_json_retype(const SmewLoad *load, json_object *files, GError **error)
{
    g_autoptr(json_object) types = json_object_new_object(), doubted = json_object_new_object();
    g_autoptr(json_object) filled = json_object_new_array(), places = json_object_new_object();
    Retyping work = {load, types, doubted, filled};
    SMEW_JSON_EACH (columns, files)
        if (!find_doubts(&work, columns_index, columns, error))
            return NULL;
    if (json_object_object_length(doubted) > 0 && !run_grid(&work, error))
        return NULL;
    json_object_object_foreach (doubted, key, name) {
        (void)name;
        smew_json_set_int(places, key, json_object_object_length(places) + 2);
    }
    GPtrArray *queries = g_ptr_array_new_with_free_func(g_free);
    SMEW_JSON_EACH (columns, files)
        g_ptr_array_add(queries, select_retyped(&work, columns_index, columns, places));
    return queries;
}
