/* fields.h: separated text, cut into rows and fields.
 *
 * A row ends at LF, CRLF or CR. A quote opens a field only at its start, and only if the closing
 * quote ends the field; any other quote is text. So no stray quote swallows the rows after it. */
#pragma once
#include "sql-worker/read/grid.h"

/* A buffer of text must have this many writable bytes after its end. */
enum { SMEW_FIELDS_PADDING = 80 };

/* A `quote` for text that has none: no UTF-8 holds this byte. */
#define SMEW_NO_QUOTE '\xff'

typedef struct SmewSplitter SmewSplitter;

typedef struct {
    char separator;               /* '\n' for a file of one column */
    gboolean spaced;              /* spaces around a separator belong to it */
    gboolean backslash;           /* inside quotes, \" is a quote */
    char quote;                   /* 0 stands for the usual one */
    const SmewSplitter *splitter; /* for text that no separator cuts, or NULL; borrowed */
} SmewDialect;

typedef struct {
    SmewDialect dialect;
    char *at, *end;
    /* Of the last row: */
    gboolean stray_quote; /* a field opens a quote and does not end with one */
    gboolean loose_quote; /* it has a quote that RFC 4180 does not allow */
} SmewFields;

/* Starts on `length` bytes, which reading changes. */
void smew_fields_start(SmewFields *fields, SmewDialect dialect, char *text, size_t length);

/* Reads one row, while at < end, and gives its count of fields. `cells` has room for
 * SMEW_GRID_MAX_COLUMNS; a count above that means that a field past them has a value. */
size_t smew_fields_row(SmewFields *fields, SmewCell *cells);

enum { SMEW_END_LF = 1, SMEW_END_CRLF = 2, SMEW_END_CR = 4, SMEW_END_IN_QUOTES = 8 };

typedef struct {
    size_t length;
    gint64 rows;
    guint ends; /* the kinds of line end among them */
} SmewWholeRows;

/* Measures the whole rows at the start of the text, and leaves it as it is. With `is_last`, no
 * more text follows. */
SmewWholeRows smew_fields_measure(const SmewFields *fields, gboolean is_last);

/* Stands in for the two functions above. Any thread may call it. */
struct SmewSplitter {
    size_t (*row)(SmewFields *fields, SmewCell *cells);
    SmewWholeRows (*measure)(const SmewFields *fields, gboolean is_last); /* NULL: lines */
};
