/* quote.h: rows and cells in words, for notes and descriptions. Each text is owned. */
#pragma once
#include "sql-worker/read/values/value.h"

/* "row 3" or "rows 3-5". */
char *smew_rows_phrase(gint64 first, gint64 last);

/* "A" for column 0. */
char *smew_column_letters(size_t column);

/* The cells that are not blank, on one line of a bounded length. */
char *smew_row_text(const SmewCell *cells, size_t count);

/* The first words, in quotes. */
char *smew_text_quote(const char *text);
char *smew_row_quote(const SmewCell *cells, size_t count);

/* The length of as many of a text cell's characters as fit in `bytes`. */
guint32 smew_cell_cut(const SmewCell *cell, guint32 bytes);
