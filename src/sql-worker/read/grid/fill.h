/* fill.h: a label that is merged down over several records belongs to each of them. A number is
 * not repeated, since sums would count it again. */
#pragma once
#include "sql-worker/read/grid/section.h"

typedef struct SmewFill SmewFill;

/* NULL when the section has no such cells. */
SmewFill *smew_fill_new(SmewSection *section);
void smew_fill_free(SmewFill *fill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewFill, smew_fill_free)

/* Takes each record in turn, fills its cells, and notes that on the section. */
void smew_fill_row(SmewFill *fill, SmewCursor *cursor);
