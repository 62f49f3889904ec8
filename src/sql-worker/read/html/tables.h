/* tables.h: a page's tables as the rows of one sheet, each below the lines that introduce it. */
#pragma once
#include "sql-worker/read/books/cells.h"
#include "sql-worker/read/spool.h"

/* `text` is UTF-8. FALSE when it has no table; other failures go to the book's fault. */
gboolean smew_html_read_tables(const SmewExtent *text, SmewCells *cells);

/* Whether it has one. */
gboolean smew_html_has_table(SmewBook *book, const SmewExtent *text);
