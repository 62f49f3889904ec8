#include "sql-worker/read/grid/regions.h"

#include "sql-worker/read/grid/labels.h"
#include <math.h>

enum { LEAST_TELLING_SUM = 200 };

static double figure_at(const SmewHeadRow *row, size_t column)
{
    if (smew_head_sense(row, column) != SMEW_SENSE_NUMBER ||
        smew_label_of(smew_head_lead(row)) >= SMEW_LABEL_PHRASE)
        return 0;
    SmewValue value;
    smew_value_read(&row->cells[column], SMEW_SENSE_BLANK, &value);
    return smew_value_real(&value, SMEW_WAY_POINT);
}

gboolean smew_piece_blocks_overlap(const SmewPiece *piece, const GArray *starts, size_t column)
{
    const SmewHead *head = &piece->head;
    g_autofree double *sums = g_new0(double, starts->len + 1),
                      *highest = g_new0(double, starts->len + 1);
    g_autofree double *figures = g_new(double, head->count);
    for (int i = 0, block = 0; i < head->count; i++) {
        block += (guint)block < starts->len && g_array_index(starts, int, block) == i;
        figures[i] = figure_at(&head->rows[i], column);
        sums[block] += figures[i];
        highest[block] = MAX(highest[block], figures[i]);
    }
    for (guint block = 0; block <= starts->len; block++) {
        double sum = sums[block];
        /* Smaller sums agree by chance, and shares always do. */
        if (sum < LEAST_TELLING_SUM || sum == highest[block])
            continue;
        for (guint other = 0; other < block; other++)
            if (fabs(sums[other] - sum) <= sum * 1e-11)
                return TRUE;
        for (int i = 0; i < head->count; i++)
            if (fabs(figures[i] - sum) <= sum * 1e-11)
                return TRUE;
    }
    return FALSE;
}
