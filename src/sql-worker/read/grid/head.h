/* head.h: a copy of a file's first rows that are not blank, to judge its layout by. */
#pragma once
#include "sql-worker/read/grid/blocks.h"

typedef struct {
    gint64 number;
    SmewCell *cells;
    guint8 *senses;
    size_t count;       /* of cells, blank or not */
    size_t first, end;  /* of those that are not blank */
    int filled, values; /* values are numbers, dates and the like */
    gboolean after_gap;
} SmewHeadRow;

typedef struct {
    SmewHeadRow *rows;
    int count;
} SmewHead;

/* Starts at row `first_row`. Clear `head` either way. */
gboolean smew_head_read(SmewHead *head, SmewBlocks *blocks, const SmewKeys *keys, gint64 first_row,
                        GError **error);
void smew_head_clear(SmewHead *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewHead, smew_head_clear)

static inline SmewSense smew_head_sense(const SmewHeadRow *row, size_t column)
{
    return column < row->count ? row->senses[column] : SMEW_SENSE_BLANK;
}

typedef struct {
    int words, values;
} SmewHeadMix;

/* What one column holds in rows[first] up to rows[end]. */
SmewHeadMix smew_head_mix(const SmewHead *head, size_t column, int first, int end);
