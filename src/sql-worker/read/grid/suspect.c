#include "sql-worker/read/grid/suspect.h"

#include <math.h>

/* A total leaves keys blank, has one label at most, and each of its figures is a large one. */
gboolean smew_suspect_sparse_row(const SmewSection *section, const SmewCursor *cursor)
{
    int labels = 0, key_gaps = 0, gaps = 0, figures = 0;
    for (size_t column = section->left; column < section->fields->len; column++) {
        const SmewField *field = smew_section_field(section, column);
        if (column >= cursor->count || cursor->cells[column].kind == SMEW_CELL_EMPTY) {
            gaps += field->constant;
            key_gaps += field->constant && (field->usual_size == 0 || column == section->left);
            continue;
        }
        SmewValue value = {0};
        if (field->usual_size > 0)
            smew_value_read(&cursor->cells[column], SMEW_SENSE_BLANK, &value);
        if (value.sense != SMEW_SENSE_NUMBER && ++labels > 1)
            return FALSE;
        if (value.sense == SMEW_SENSE_NUMBER && ++figures &&
            fabs(smew_value_real(&value, field->mark)) < 2 * field->usual_size)
            return FALSE;
    }
    return figures > 0 ? key_gaps > 0 : gaps > 1;
}
