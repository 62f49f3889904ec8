#include "sql-worker/read/partitions.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/grid.h"

#define TYPED "memory.main.\"smew partitions\""

/* Its first column numbers the files, so that no row is blank. */
static const char file_number[] = "smew_file_number";

static json_object *list_keys(const SmewInput *input)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    json_object *keys = json_object_new_array();
    for (size_t i = 0; i < input->file_count; i++) {
        if (input->files[i].partition == NULL)
            continue;
        json_object_object_foreach (input->files[i].partition, key, value) {
            (void)value;
            if (g_hash_table_add(seen, key))
                smew_json_set_text(smew_json_push(keys, json_object_new_object()), "name", key);
        }
    }
    return keys;
}

static SmewCell text_cell(const char *text)
{
    return text ? (SmewCell){.kind = SMEW_CELL_TEXT, .length = strlen(text), .text = text}
                : (SmewCell){.kind = SMEW_CELL_EMPTY};
}

static gboolean fill_grid(SmewLoad *typed, const SmewInput *input, json_object *keys,
                          GError **error)
{
    g_autoptr(SmewGrid) grid = smew_grid_new(typed, SMEW_GRID_RECORDS, error);
    if (grid == NULL)
        return FALSE;
    smew_grid_begin(grid, input->files, NULL);
    g_autofree SmewCell *cells = g_new(SmewCell, smew_json_length(keys) + 1);
    for (size_t row = 0; row <= input->file_count; row++) {
        cells[0] = row ? (SmewCell){.kind = SMEW_CELL_INTEGER, .whole = (gint64)row}
                       : text_cell(file_number);
        SMEW_JSON_EACH (key, keys) {
            const char *name = smew_json_text(key, "name");
            cells[key_index + 1] =
                text_cell(row ? smew_json_text(input->files[row - 1].partition, name) : name);
        }
        if (!smew_grid_row(grid, (gint64)row + 1, cells, smew_json_length(keys) + 1, error))
            return FALSE;
    }
    return smew_grid_finish(grid, error);
}

/* The reading keys that say how a value is read. */
static json_object *keys_for_values(json_object *options, json_object *keys)
{
    json_object *kept = json_object_new_object();
    if (options == NULL)
        return kept;
    json_object_object_foreach (options, option, value) {
        gboolean applies = g_str_equal(option, "date_order");
        SMEW_JSON_EACH (key, keys)
            applies |=
                g_str_has_prefix(option, "type.") &&
                g_ascii_strcasecmp(option + strlen("type."), smew_json_text(key, "name")) == 0;
        if (applies)
            smew_json_set(kept, option, json_object_get(value));
    }
    return kept;
}

static gboolean take_column(SmewDb db, json_object *key, json_object *column, GError **error)
{
    g_autofree char *name = smew_sql_name(smew_json_text(column, "name"));
    g_autofree char *sql = g_strdup_printf("SELECT %s::VARCHAR FROM " TYPED, name);
    g_autoptr(SmewRows) rows = smew_rows_open_few(db, sql, error);
    g_autoptr(GString) text = g_string_new(NULL);
    json_object *texts = smew_json_set(key, "texts", json_object_new_array());
    smew_json_set_text(key, "type", smew_json_text(column, "type"));
    while (rows != NULL && smew_rows_next(rows, NULL)) {
        gboolean is_null = smew_rows_text(rows, 0, g_string_truncate(text, 0)) == SMEW_VALUE_NULL;
        smew_json_push(texts, is_null ? NULL : json_object_new_string(text->str));
    }
    return rows != NULL;
}

/* The grid may add columns, as for a currency, and respell a name. */
static json_object *column_for(json_object *columns, json_object *key, size_t place)
{
    SMEW_JSON_EACH (column, columns)
        if (smew_json_is(column, "name", smew_json_text(key, "name")))
            return column;
    return smew_json_at(columns, place + 1);
}

json_object *smew_partitions_of(SmewLoad *load, GError **error)
{
    g_autoptr(json_object) keys = list_keys(load->input);
    if (smew_json_length(keys) == 0)
        return g_steal_pointer(&keys);
    g_autoptr(json_object) options = keys_for_values(load->input->options, keys);
    g_autoptr(json_object) facts = json_object_new_object();
    const SmewInput input = {load->input->kind, load->input->files, 1, .options = options};
    SmewLoad typed = {&input, load->db, load->name, TYPED, TRUE, facts};
    g_autoptr(json_object) columns = fill_grid(&typed, load->input, keys, error)
                                         ? smew_db_columns(load->db, TYPED, error)
                                         : NULL;
    if (columns == NULL)
        return NULL;
    SMEW_JSON_EACH (key, keys)
        if (!take_column(load->db, key, column_for(columns, key, key_index), error))
            return NULL;
    smew_notes_merge(smew_notes_of(load->facts), smew_json_get(facts, "notes"));
    return smew_db_run(load->db, error, "DROP TABLE " TYPED) ? g_steal_pointer(&keys) : NULL;
}
