/* strings.h: a workbook's shared strings, which its cells name by their index. */
#pragma once
#include "sql-worker/read/books/cells.h"

typedef struct {
    GString *texts; /* append a string here, then call smew_strings_end() */
    GArray *ends;   /* of guint32 */
} SmewStrings;

SmewStrings *smew_strings_new(void);
void smew_strings_free(SmewStrings *strings);

/* Sets the book's fault when they no longer fit in half of the worker's memory. */
void smew_strings_end(SmewStrings *strings, SmewBook *book);

/* Puts the string at `index`. With NULL for `strings`, as while probing, any text stands in. */
void smew_strings_put(const SmewStrings *strings, gint64 index, SmewCells *cells, gint64 row,
                      gint64 column);
