#include "sql-worker/read/grid/saved.h"

void smew_saved_choose(const SmewPeek *peek, SmewKeys *keys)
{
    smew_keys_drop_range(keys);
    keys->has_range = keys->has_header_row = TRUE;
    keys->header_first = keys->header_last = 0;
    keys->first_row = peek->offset + 1;
    keys->last_row = peek->offset + peek->limit + 1;
}

void smew_saved_pass(const SmewPeek *peek, gint64 row)
{
    if (row - 1 < smew_json_int(peek->page, "next_offset", G_MAXINT64))
        smew_json_set_int(peek->page, "next_offset", row - 1);
}

static json_object *copy_row(const SmewCursor *cursor)
{
    size_t count = cursor->count;
    while (smew_cell_is_blank(&cursor->cells[count - 1]))
        count--;
    json_object *row = json_object_new_array();
    smew_json_push(row, json_object_new_int64(cursor->row));
    for (const SmewCell *cell = cursor->cells; cell < cursor->cells + count; cell++) {
        SmewSpare spare;
        SmewSpan text = smew_cell_print(cell, &spare);
        json_object_array_add(row, cell->kind == SMEW_CELL_EMPTY
                                       ? NULL
                                       : json_object_new_string_len(text.at, text.end - text.at));
    }
    return row;
}

gboolean smew_saved_copy(const SmewPeek *peek, const SmewSection *section, GError **error)
{
    json_object *columns = smew_json_set(peek->page, "columns", json_object_new_array());
    json_object *rows = smew_json_set(peek->page, "rows", json_object_new_array());
    size_t width = 1;
    SmewCursor cursor;
    smew_cursor_start(&cursor, section->blocks, section->keys, NULL);
    while (smew_cursor_next(&cursor)) {
        if (cursor.row > peek->offset + peek->limit) {
            smew_saved_pass(peek, cursor.row);
        } else if (!smew_row_is_blank(cursor.cells, cursor.count)) {
            size_t count = smew_json_length(smew_json_push(rows, copy_row(&cursor)));
            width = MAX(width, count);
        }
    }
    smew_json_push_text(columns, "row");
    for (size_t column = 0; column + 1 < width; column++) {
        g_autofree char *letters = smew_column_letters(column);
        smew_json_push_text(columns, letters);
    }
    SMEW_JSON_EACH (row, rows)
        while (smew_json_length(row) < width)
            json_object_array_add(row, NULL);
    return smew_cursor_end(&cursor, error);
}
