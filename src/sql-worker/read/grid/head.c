#include "sql-worker/read/grid/head.h"

#include "sql-worker/read/grid/header.h"
#include "sql-worker/read/grid/labels.h"
#include "sql-worker/read/values/marks.h"

enum { KEPT_TEXT_BYTES = 600 };

/* Enough of a long text to judge it, to name a column or to describe a table. */
static guint32 kept_length(const SmewCell *cell)
{
    return smew_cell_has_text(cell) ? smew_cell_cut(cell, KEPT_TEXT_BYTES) : 0;
}

static void measure(SmewHeadRow *row)
{
    for (size_t i = 0; i < row->count; i++) {
        if (row->senses[i] == SMEW_SENSE_BLANK)
            continue;
        row->first = row->filled++ == 0 ? i : row->first;
        row->end = i + 1;
        row->values += row->senses[i] > SMEW_SENSE_WORDS;
    }
}

/* The cells, their senses and their text share one allocation. */
static SmewHeadRow copy_row(const SmewCursor *cursor)
{
    size_t count = cursor->count, senses = (count + 7) / 8 * 8;
    size_t bytes = senses + count * sizeof(SmewCell);
    for (size_t i = 0; i < count; i++)
        bytes += kept_length(&cursor->cells[i]);
    SmewHeadRow row = {.number = cursor->row, .senses = g_malloc(bytes), .count = count};
    row.cells = (SmewCell *)(row.senses + senses);
    char *text = (char *)(row.cells + count);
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
    }
    measure(&row);
    return row;
}

/* Where each of a row's words under a value is a marker, they are missing values and no header.
 * `above` has the last sense in each column, and is brought up to date. */
static void read_markers(SmewHeadRow *row, guint8 *above)
{
    gboolean are_markers = TRUE;
    for (size_t i = row->first + 1; i < row->end && are_markers; i++)
        if (row->senses[i] == SMEW_SENSE_WORDS && above[i] > SMEW_SENSE_WORDS)
            are_markers = smew_marker_is_evident(smew_cell_words(&row->cells[i]));
    for (size_t i = row->first; i < row->end; i++) {
        if (are_markers && i > row->first && row->senses[i] == SMEW_SENSE_WORDS &&
            above[i] > SMEW_SENSE_WORDS)
            row->senses[i] = SMEW_SENSE_MISSING;
        else if (row->senses[i] > SMEW_SENSE_MISSING)
            above[i] = row->senses[i];
    }
}

gboolean smew_head_read(SmewHead *head, SmewBlocks *blocks, const SmewKeys *keys, gint64 first_row,
                        SmewHeadLimits limits, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(SmewHeadRow));
    g_autofree guint8 *above = g_malloc0(SMEW_GRID_MAX_COLUMNS + 1);
    SmewCursor cursor;
    smew_cursor_start(&cursor, blocks, keys, NULL);
    gboolean is_cut = FALSE;
    gint64 previous = 0;
    for (size_t cells = 0; smew_cursor_next(&cursor);) {
        is_cut =
            (int)rows->len == limits.rows || cells >= limits.cells || cursor.block >= limits.blocks;
        if (is_cut)
            break;
        gboolean is_blank = cursor.row < first_row || smew_row_is_blank(cursor.cells, cursor.count);
        cells += is_blank && blocks->is_text ? 0 : cursor.count;
        if (is_blank || (rows->len > 0 && smew_label_is_rule(cursor.cells, cursor.count)))
            continue;
        SmewHeadRow row = copy_row(&cursor);
        row.after_gap = previous > 0 && row.number > previous + 1;
        previous = row.number;
        read_markers(&row, above);
        g_array_append_val(rows, row);
    }
    *head = (SmewHead){.count = (int)rows->len, .is_cut = is_cut};
    head->rows = g_array_steal(rows, NULL);
    return smew_cursor_end(&cursor, error);
}

SmewHead smew_head_crop(const SmewHead *head, int first, int end, size_t first_column,
                        size_t end_column)
{
    SmewHead crop = {g_new(SmewHeadRow, end - first), 0, FALSE};
    gboolean after_gap = FALSE;
    for (const SmewHeadRow *row = head->rows + first; row < head->rows + end; row++) {
        SmewHeadRow copy = {row->number, row->cells, .count = MIN(row->count, end_column)};
        copy.senses = g_malloc0(copy.count + 1);
        if (first_column < copy.count)
            memcpy(copy.senses + first_column, row->senses + first_column,
                   copy.count - first_column);
        measure(&copy);
        copy.after_gap = crop.count > 0 && (after_gap || row->after_gap);
        after_gap = copy.filled == 0;
        if (after_gap)
            g_free(copy.senses);
        else
            crop.rows[crop.count++] = copy;
    }
    crop.is_cut = head->is_cut && end == head->count && !after_gap;
    return crop;
}

void smew_head_mark_unusual(SmewHead *head)
{
    int fullest = 0, pairs = 0;
    for (int i = 0; i < head->count; i++) {
        fullest = MAX(fullest, head->rows[i].filled);
        pairs += head->rows[i].filled == 2;
    }
    gboolean pairs_are_stray = fullest > 3 && pairs * 2 <= head->count;
    for (SmewHeadRow *row = head->rows; row < head->rows + head->count; row++) {
        gboolean is_stray =
            row->filled == 2 && (pairs_are_stray || (row > head->rows && row[-1].is_unusual));
        row->is_unusual = row->filled < fullest &&
                          (is_stray || smew_label_of(smew_head_lead(row)) >= SMEW_LABEL_PHRASE);
    }
}

void smew_head_close_spacing(SmewHead *head)
{
    int gaps = 0;
    for (int i = 0; i < head->count; i++)
        gaps += head->rows[i].after_gap;
    for (int i = 1; i < head->count && gaps * 4 > (head->count - 1) * 3; i++)
        head->rows[i].after_gap = head->rows[i].number > head->rows[i - 1].number + 2;
}

void smew_head_add_titles(const SmewHead *head, GPtrArray *titles)
{
    enum { MOST_TITLES = 1000, MOST_LINES = 10 };
    for (int first = 0, end; first < head->count; first = end + 1) {
        gboolean is_apart = first == 0;
        for (end = first; end < head->count && head->rows[end].filled == 1; end++)
            is_apart |= head->rows[end].after_gap;
        if (end == first ||
            (!is_apart && (end == head->count || !smew_header_is_labels(head, end))))
            continue;
        /* A long run of them is a table of one column. */
        for (int i = first; i < end && titles->len < MOST_TITLES; i++) {
            gboolean is_near =
                i < first + MOST_LINES || i >= end - MOST_LINES || head->rows[i].after_gap;
            g_autofree char *text = is_near ? smew_head_text(&head->rows[i]) : NULL;
            if (text != NULL && strlen(text) <= SMEW_CAPTION_BYTES &&
                (head->rows[i].values == 0 || end < head->count))
                g_ptr_array_add(titles, g_steal_pointer(&text));
        }
    }
}

void smew_head_clear(SmewHead *head)
{
    for (int i = 0; i < head->count; i++)
        g_free(head->rows[i].senses);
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
