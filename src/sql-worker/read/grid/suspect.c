#include "sql-worker/read/grid/suspect.h"

#include <math.h>

/* Above it, the first rows' figures were added up exactly. */
enum { FEWEST_ROWS_ABOVE = 250 };

/* A cell's number in multiples of its column's usual one; or -1. */
static double size_of(const SmewField *field, const SmewCell *cell)
{
    SmewValue value = {0};
    if (field->usual_size > 0)
        smew_value_read(cell, SMEW_SENSE_BLANK, &value);
    return value.sense == SMEW_SENSE_NUMBER
               ? fabs(smew_value_real(&value, field->mark)) / field->usual_size
               : -1;
}

typedef struct {
    int labels, figures, gaps, key_gaps;
} Look;

/* FALSE at a small figure, or past `most_labels`. */
static gboolean look_at(const SmewSection *section, const SmewCursor *cursor, int most_labels,
                        Look *look)
{
    for (size_t column = section->left; column < section->fields->len; column++) {
        const SmewField *field = smew_section_field(section, column);
        if (column >= cursor->count || cursor->cells[column].kind == SMEW_CELL_EMPTY) {
            look->gaps += field->constant;
            look->key_gaps +=
                field->constant && (field->usual_size == 0 || column == section->left);
            continue;
        }
        double size = size_of(field, &cursor->cells[column]);
        look->labels += size < 0;
        look->figures += size >= 0;
        if (size < 0 ? look->labels > most_labels : size < 2)
            return FALSE;
    }
    return TRUE;
}

gboolean smew_suspect_sparse_row(const SmewSection *section, const SmewCursor *cursor)
{
    Look look = {0};
    return look_at(section, cursor, 1, &look) &&
           (look.figures > 0 ? look.key_gaps > 0 : look.gaps > 1);
}

gboolean smew_suspect_large_row(const SmewSection *section, const SmewCursor *cursor)
{
    Look look = {0};
    return look_at(section, cursor, G_MAXINT, &look) && look.figures > 0;
}

gboolean smew_suspect_first_sum(const SmewSection *section, const SmewCursor *cursor, size_t column)
{
    double rows = (double)(cursor->row - section->first_row);
    double size = size_of(smew_section_field(section, column), &cursor->cells[column]);
    return rows >= FEWEST_ROWS_ABOVE && size >= rows / 2 && size <= rows * 2 &&
           smew_suspect_large_row(section, cursor);
}
