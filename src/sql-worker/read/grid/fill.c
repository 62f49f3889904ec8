#include "sql-worker/read/grid/fill.h"

#include "base/notes.h"

typedef struct {
    SmewCell cell;
    char *text;
    gint64 last_row;
} Carried;

struct SmewFill {
    SmewSection *section;
    guint next; /* of the section's merges, which are sorted */
    size_t width;
    gboolean noted;
    Carried carried[];
};

static int compare_merges(gconstpointer a, gconstpointer b)
{
    gint64 first = ((const SmewMerge *)a)->first_row, second = ((const SmewMerge *)b)->first_row;
    return (first > second) - (first < second);
}

SmewFill *smew_fill_new(SmewSection *section)
{
    if (section->merges->len == 0)
        return NULL;
    g_array_sort(section->merges, compare_merges);
    size_t width = section->census.tallies->len;
    SmewFill *fill = g_malloc0(sizeof *fill + width * sizeof(Carried));
    fill->section = section;
    fill->width = width;
    return fill;
}

void smew_fill_free(SmewFill *fill)
{
    for (size_t i = 0; fill != NULL && i < fill->width; i++)
        g_free(fill->carried[i].text);
    g_free(fill);
}

static void pick_up(SmewFill *fill, const SmewMerge *merge, const SmewCell *cell)
{
    SmewValue value;
    smew_value_read(cell, SMEW_SENSE_BLANK, &value);
    /* The first column is a key, even where it holds years or ids. */
    if (value.sense == SMEW_SENSE_BLANK ||
        (value.sense == SMEW_SENSE_NUMBER && merge->first_column != fill->section->left))
        return;
    Carried *carried = &fill->carried[merge->first_column];
    g_free(carried->text);
    *carried = (Carried){*cell, NULL, merge->last_row};
    if (smew_cell_has_text(cell))
        carried->cell.text = carried->text = g_memdup2(cell->text, cell->length);
}

void smew_fill_row(SmewFill *fill, SmewCursor *cursor)
{
    for (; cursor->count < fill->width; cursor->count++)
        cursor->cells[cursor->count] = (SmewCell){0};
    const GArray *merges = fill->section->merges;
    for (; fill->next < merges->len; fill->next++) {
        const SmewMerge *merge = &g_array_index(merges, SmewMerge, fill->next);
        if (merge->first_row > cursor->row)
            break;
        if (merge->first_row == cursor->row && merge->last_row > cursor->row &&
            merge->first_column < fill->width)
            pick_up(fill, merge, &cursor->cells[merge->first_column]);
    }
    for (size_t i = 0; i < fill->width; i++) {
        if (fill->carried[i].last_row < cursor->row || cursor->cells[i].kind != SMEW_CELL_EMPTY)
            continue;
        cursor->cells[i] = fill->carried[i].cell;
        if (!fill->noted)
            smew_notes_add(fill->section->notes, "merged_cells",
                           "repeated each label that is merged over several rows in all of them, "
                           "first in row %" G_GINT64_FORMAT ".",
                           cursor->row);
        fill->noted = TRUE;
    }
}
