/* page.h: web pages as workbooks, since reporting tools save their tables under a workbook's name.
 *
 *   a web archive -> mime.h -> its pages -+
 *   a page -------------------------------+-> UTF-8 -> tables.h -> a sheet */
#pragma once
#include "sql-worker/read/books/book.h"

extern const SmewBookFormat smew_book_html;

/* Whether a file that starts with these bytes, and then a NUL, is a page or a web archive. */
gboolean smew_html_starts(const char *head, size_t length);
