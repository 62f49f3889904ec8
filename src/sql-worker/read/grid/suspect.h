/* suspect.h: quick looks at one row of a large table, for a cause to sift all of it. */
#pragma once
#include "sql-worker/read/grid/section.h"

/* Whether a row that has blanks may be a total or a heading. */
gboolean smew_suspect_sparse_row(const SmewSection *section, const SmewCursor *cursor);

/* Whether the row has figures, and each is large for its column. */
gboolean smew_suspect_large_row(const SmewSection *section, const SmewCursor *cursor);

/* Whether the number in `column` is about what all the rows above it would add up to. */
gboolean smew_suspect_first_sum(const SmewSection *section, const SmewCursor *cursor,
                                size_t column);
