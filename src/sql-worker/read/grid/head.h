/* head.h: a copy of a file's first rows that are not blank, to judge its layout by. */
#pragma once
#include "sql-worker/read/grid/blocks.h"
#include "sql-worker/read/grid/quote.h"

/* A longer title gives its table no name. */
enum { SMEW_CAPTION_BYTES = 60 };

typedef struct {
    gint64 number;
    SmewCell *cells;
    guint8 *senses;     /* owns the row's memory */
    size_t count;       /* of cells, blank or not */
    size_t first, end;  /* of those that are not blank */
    int filled, values; /* values are numbers, dates and the like */
    gboolean after_gap;
    gboolean is_unusual; /* see smew_head_mark_unusual() */
} SmewHeadRow;

typedef struct {
    SmewHeadRow *rows;
    int count;
    gboolean is_cut; /* the file may have more rows */
} SmewHead;

typedef struct {
    int rows;
    size_t cells;
    guint blocks;
} SmewHeadLimits;

/* Starts at row `first_row`. Clear `head` either way. */
gboolean smew_head_read(SmewHead *head, SmewBlocks *blocks, const SmewKeys *keys, gint64 first_row,
                        SmewHeadLimits limits, GError **error);
void smew_head_clear(SmewHead *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewHead, smew_head_clear)

/* rows[first] up to [end], with the cells outside those columns taken as blank. It borrows the
 * cells of `head`. Clear it. */
SmewHead smew_head_crop(const SmewHead *head, int first, int end, size_t first_column,
                        size_t end_column);

/* Marks the rows that say little about the columns: totals with blanks, and stray pairs of cells.
 */
void smew_head_mark_unusual(SmewHead *head);

/* Where a blank row follows nearly every row, only more than one is a gap. */
void smew_head_close_spacing(SmewHead *head);

/* Adds the text of each row that would be a table's title, were the rows around it otherwise. An
 * exclusion that was written for one of them must still find its rows. */
void smew_head_add_titles(const SmewHead *head, GPtrArray *titles);

/* The words of the row's first cell. */
static inline SmewSpan smew_head_lead(const SmewHeadRow *row)
{
    return smew_cell_words(&row->cells[row->first]);
}

/* Owned. */
static inline char *smew_head_text(const SmewHeadRow *row)
{
    return smew_row_text(row->cells + row->first, row->end - row->first);
}

static inline SmewSense smew_head_sense(const SmewHeadRow *row, size_t column)
{
    return column < row->count ? row->senses[column] : SMEW_SENSE_BLANK;
}

typedef struct {
    int words, values;
} SmewHeadMix;

/* What one column holds in rows[first] up to rows[end]. */
SmewHeadMix smew_head_mix(const SmewHead *head, size_t column, int first, int end);
