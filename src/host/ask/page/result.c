#include "host/ask/page/result.h"
#include "base/notes.h"
#include "host/ask/page/kept.h"
#include "host/ask/page/widgets.h"

enum { MAX_COLUMNS = 1000, MAX_NOTES = 40, MAX_DEPTH = 64 };

/* A kept table is one view, and the gate reads 4 MiB of that. */
enum { WIDGET_ROWS = 100000, WIDGET_BYTES = 3500000 };

static gboolean add_rows(json_object *rows, json_object *more)
{
    SMEW_JSON_EACH (row, more)
        smew_json_push(rows, json_object_get(row));
    return json_object_is_type(more, json_type_array);
}

/* An item's `content` is a list of rows or {rowData}, as JSON text; or the item is itself a row. */
static gboolean add_item(json_object *rows, json_object *item)
{
    const char *text = smew_json_text(item, "content");
    g_autoptr(json_object) content = text ? smew_json_parse(text, -1, MAX_DEPTH, NULL) : NULL;
    if (add_rows(rows, content) || add_rows(rows, smew_json_get(content, "rowData")))
        return TRUE;
    smew_json_push(rows, json_object_get(item));
    return smew_json_get(item, "data_format") == NULL;
}

/* A widget may also give one record, or text. */
static gboolean add_widget_item(json_object *rows, json_object *item)
{
    const char *text = smew_json_text(item, "content");
    json_object *format = smew_json_get(item, "data_format");
    if (text == NULL)
        return FALSE;
    gboolean is_prose =
        smew_json_is(format, "parse_as", "text") || smew_json_is(format, "parse_as", "html");
    g_autoptr(json_object) content = is_prose ? NULL : smew_json_parse(text, -1, MAX_DEPTH, NULL);
    if (content == NULL)
        smew_json_set_text(smew_json_push(rows, json_object_new_object()), "text", text);
    else if (!add_rows(rows, content) && !add_rows(rows, smew_json_get(content, "rowData")))
        smew_json_push(rows, json_object_get(content));
    return TRUE;
}

/* The row objects, owned. */
static json_object *rows_of(json_object *entry, gboolean (*add)(json_object *, json_object *),
                            GError **error)
{
    json_object *items = smew_json_get(entry, "items"), *failure = entry;
    SMEW_JSON_EACH (item, add == add_widget_item ? items : NULL) {
        if (smew_json_text(item, "url") != NULL)
            return smew_fail_null(error, SMEW_ERROR_QUERY_FAILED,
                                  "The widget is a file at an address, and smew downloads none.");
        if (smew_json_text(item, "error_type") != NULL)
            failure = item;
    }
    const char *complaint = smew_json_text(failure, "content");
    if (smew_json_text(failure, "error_type") != NULL)
        return smew_fail_null(error, SMEW_ERROR_QUERY_FAILED, "%s",
                              complaint ? complaint : "The page gave no reason.");
    if (!json_object_is_type(items, json_type_array))
        return smew_fail_null(error, SMEW_ERROR_QUERY_FAILED, "The page sent no result for it.");
    g_autoptr(json_object) rows = json_object_new_array();
    gboolean are_rows = TRUE;
    SMEW_JSON_EACH (item, items)
        are_rows = are_rows && add(rows, item);
    SMEW_JSON_EACH (row, rows)
        are_rows &= json_object_is_type(row, json_type_object);
    return are_rows ? g_steal_pointer(&rows)
                    : smew_fail_null(error, SMEW_ERROR_QUERY_FAILED,
                                     "The page's result is not a JSON list of row objects.");
}

/* {name: the type that the page gave, or null}, in order. Owned. */
static json_object *columns_of(json_object *entry, json_object *rows, size_t height)
{
    json_object *columns = json_object_new_object();
    SMEW_JSON_EACH (column, smew_json_get(entry, "schema"))
        if (smew_json_text(column, "name") != NULL)
            smew_json_set_text(columns, smew_json_text(column, "name"),
                               smew_json_text(column, "type"));
    for (size_t i = 0; i < height; i++) {
        json_object_object_foreach (smew_json_at(rows, i), name, value) {
            (void)value;
            if (!json_object_object_get_ex(columns, name, NULL))
                smew_json_set(columns, name, NULL);
        }
    }
    return columns;
}

/* json-c gives the nearest 64-bit value for an integer that has none. */
static gboolean is_clamped(json_object *value)
{
    return json_object_is_type(value, json_type_int) &&
           (json_object_get_uint64(value) == G_MAXUINT64 ||
            json_object_get_int64(value) == G_MININT64);
}

static gboolean fill_table(json_object *table, json_object *entry, json_object *objects,
                           size_t height, GError **error)
{
    g_autoptr(json_object) columns = columns_of(entry, objects, height);
    if (json_object_object_length(columns) > MAX_COLUMNS)
        return smew_fail(error, SMEW_ERROR_QUERY_FAILED,
                         "The page's result has more than 1,000 columns. Select fewer.");
    json_object *schema = smew_json_set(table, "schema", json_object_new_array());
    json_object *rows = smew_json_set(table, "rows", json_object_new_array());
    for (size_t i = 0; i < height; i++)
        smew_json_push(rows, json_object_new_array());
    json_object_object_foreach (columns, name, declared) {
        SMEW_JSON_EACH (row, rows) {
            json_object *value = smew_json_get(smew_json_at(objects, row_index), name);
            if (is_clamped(smew_json_push(row, json_object_get(value))))
                return smew_fail(error, SMEW_ERROR_QUERY_FAILED,
                                 "%.80s holds an integer past 64 bits. Cast it to VARCHAR.", name);
        }
        const char *type =
            smew_kept_type(json_object_get_string(declared), rows, smew_json_length(schema));
        json_object *column = smew_json_push(schema, json_object_new_object());
        smew_json_set_text(column, "name", name);
        smew_json_set_text(column, "type", type);
    }
    return TRUE;
}

/* Rita's wire has no flag for a cut, so a result that fills its limit may be one. */
static gboolean note_cut(json_object *notes, json_object *query, json_object *entry, size_t count)
{
    gint64 limit =
        MIN(smew_json_int(query, "row_limit", SMEW_CLIENT_DEFAULT_ROWS), SMEW_CLIENT_MAX_ROWS);
    gboolean is_stated = json_object_is_type(smew_json_get(entry, "truncated"), json_type_boolean);
    gboolean is_cut = count > SMEW_CLIENT_MAX_ROWS || smew_json_bool(entry, "truncated");
    if (is_cut)
        smew_notes_add(notes, "result_cut",
                       "The page's result was cut at %zu rows, so counts and totals from it leave "
                       "the rest out.",
                       MIN(count, SMEW_CLIENT_MAX_ROWS));
    else if (!is_stated && (gint64)count >= limit)
        smew_notes_add(notes, "result_cut",
                       "The page's result reached its limit of %ld rows, so it may have been cut.",
                       limit);
    return is_cut;
}

static void copy_notes(json_object *notes, json_object *entry)
{
    SMEW_JSON_EACH (note, smew_json_get(entry, "notes")) {
        const char *code = smew_json_text(note, "code"), *text = smew_json_text(note, "message");
        if (note_index < MAX_NOTES && code && text && !g_str_equal(code, "result_cut"))
            smew_notes_add(notes, code, "%s", text);
    }
}

json_object *smew_client_result_read(json_object *query, json_object *entry)
{
    json_object *answer = json_object_new_object();
    smew_json_set_text(answer, "sql", smew_json_text(query, "sql"));
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) rows = rows_of(entry, add_item, &error);
    g_autoptr(json_object) table = json_object_new_object();
    size_t height = MIN(smew_json_length(rows), SMEW_CLIENT_MAX_ROWS);
    if (rows == NULL || !fill_table(table, entry, rows, height, &error)) {
        smew_json_set(answer, "error", smew_error_to_json(error));
        return answer;
    }
    copy_notes(smew_notes_of(answer), entry);
    smew_json_set_bool(table, "truncated",
                       note_cut(smew_notes_of(answer), query, entry, smew_json_length(rows)));
    smew_json_set(answer, "result", g_steal_pointer(&table));
    return answer;
}

/* Its share of a kept table's SQL, in which a quote is doubled. */
static size_t bytes_of(json_object *value)
{
    size_t bytes = strlen(",");
    for (const char *at = smew_json_print(value); *at; at++)
        bytes += *at == '\'' ? 2 : 1;
    return bytes;
}

static size_t rows_that_fit(json_object *rows)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t bytes = 0, cells = 0;
    SMEW_JSON_EACH (row, rows) {
        json_object_object_foreach (row, name, value) {
            g_hash_table_add(names, name);
            bytes += bytes_of(value);
            cells++;
        }
        size_t gaps = (row_index + 1) * g_hash_table_size(names) - cells;
        if (row_index == WIDGET_ROWS || bytes + gaps * strlen("null,") > WIDGET_BYTES)
            return row_index;
    }
    return smew_json_length(rows);
}

/* A grid that loads its rows page by page says how many there are in all. */
static gint64 stated_count(json_object *entry)
{
    const char *text = smew_json_text(smew_json_at(smew_json_get(entry, "items"), 0), "content");
    g_autoptr(json_object) content =
        text && *text == '{' ? smew_json_parse(text, -1, MAX_DEPTH, NULL) : NULL;
    return smew_json_get(content, "rowData") ? smew_json_int(content, "rowCount", 0) : 0;
}

json_object *smew_widget_result_read(json_object *entry)
{
    json_object *answer = json_object_new_object();
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) rows = rows_of(entry, add_widget_item, &error);
    g_autoptr(json_object) table = json_object_new_object();
    size_t height = rows_that_fit(rows);
    if (rows == NULL || !fill_table(table, entry, rows, height, &error)) {
        smew_json_set(answer, "error", smew_error_to_json(error));
        return answer;
    }
    gint64 total = MAX((gint64)smew_json_length(rows), stated_count(entry));
    if (total > (gint64)height)
        smew_notes_add(
            smew_notes_of(answer), "table_cut",
            "Only the first %zu of the widget's %ld rows were read, so counts and totals "
            "from them leave the rest out.",
            height, total);
    smew_json_set(answer, "result", g_steal_pointer(&table));
    return answer;
}
