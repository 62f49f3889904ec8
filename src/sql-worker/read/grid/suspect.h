/* suspect.h: signs that a large table has rows that are no records. With none, it is not sifted. */
#pragma once
#include "sql-worker/read/grid/section.h"

/* For a row with blank cells: whether it may be a heading, or a total in any language. */
gboolean smew_suspect_sparse_row(const SmewSection *section, const SmewCursor *cursor);
