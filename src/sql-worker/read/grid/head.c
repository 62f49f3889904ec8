#include "sql-worker/read/grid/head.h"

#include "sql-worker/read/grid/labels.h"

enum { MAX_ROWS = 300, MAX_CELLS = 250000, KEPT_TEXT_BYTES = 300 };

/* Enough of a long text to judge it, or to name a column. */
static guint32 kept_length(const SmewCell *cell)
{
    if (!smew_cell_has_text(cell) || cell->length <= KEPT_TEXT_BYTES)
        return smew_cell_has_text(cell) ? cell->length : 0;
    guint32 length = KEPT_TEXT_BYTES;
    while (length > 0 && (cell->text[length] & 0xC0) == 0x80)
        length--;
    return length;
}

/* The cells, their senses and their text share one allocation. */
static SmewHeadRow copy_row(const SmewCursor *cursor)
{
    size_t count = cursor->count, bytes = count * (sizeof(SmewCell) + 1);
    for (size_t i = 0; i < count; i++)
        bytes += kept_length(&cursor->cells[i]);
    SmewHeadRow row = {.number = cursor->row, .cells = g_malloc(bytes), .count = count};
    row.senses = (guint8 *)(row.cells + count);
    char *text = (char *)row.senses + count;
    for (size_t i = 0; i < count; i++) {
        SmewCell *cell = &row.cells[i];
        SmewValue value;
        *cell = cursor->cells[i];
        smew_value_read(cell, SMEW_SENSE_BLANK, &value);
        row.senses[i] = value.sense;
        if (smew_cell_has_text(cell)) {
            cell->length = kept_length(cell);
            cell->text = memcpy(text, cell->text, cell->length);
            text += cell->length;
        }
        if (value.sense == SMEW_SENSE_BLANK)
            continue;
        row.first = row.filled++ == 0 ? i : row.first;
        row.end = i + 1;
        row.values += value.sense > SMEW_SENSE_WORDS;
    }
    return row;
}

gboolean smew_head_read(SmewHead *head, SmewBlocks *blocks, const SmewKeys *keys, gint64 first_row,
                        GError **error)
{
    *head = (SmewHead){.rows = g_new(SmewHeadRow, MAX_ROWS)};
    SmewCursor cursor;
    smew_cursor_start(&cursor, blocks, keys, NULL);
    for (size_t cells = 0;
         head->count < MAX_ROWS && cells < MAX_CELLS && smew_cursor_next(&cursor);) {
        if (cursor.row < first_row || smew_row_is_blank(cursor.cells, cursor.count) ||
            (head->count > 0 && smew_label_is_rule(cursor.cells, cursor.count)))
            continue;
        SmewHeadRow *row = &head->rows[head->count];
        *row = copy_row(&cursor);
        row->after_gap = head->count++ > 0 && row->number > row[-1].number + 1;
        cells += row->count;
    }
    return smew_cursor_end(&cursor, error);
}

void smew_head_clear(SmewHead *head)
{
    for (int i = 0; i < head->count; i++)
        g_free(head->rows[i].cells);
    g_free(head->rows);
}

SmewHeadMix smew_head_mix(const SmewHead *head, size_t column, int first, int end)
{
    SmewHeadMix mix = {0};
    for (int i = first; i < MIN(end, head->count); i++) {
        SmewSense sense = smew_head_sense(&head->rows[i], column);
        mix.words += sense == SMEW_SENSE_WORDS;
        mix.values += sense > SMEW_SENSE_WORDS;
    }
    return mix;
}
