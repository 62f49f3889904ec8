/* outline.h: where the rows of a JSON text lie: in its one array, in an array that its one object
 * wraps, or in a run of values. It looks at brackets only, and leaves faults to the records. */
#pragma once
#include "sql-worker/read/spool.h"

typedef struct {
    SmewExtent rows;     /* from the first to the end of the last */
    SmewExtent lines;    /* the text that was read, if it is a run of records; else nothing */
    gboolean is_open;    /* the text ends inside its outermost brackets */
    gboolean is_one;     /* the one row is the text's one object */
    gboolean lost_last;  /* its last line is only part of a record, and was left out */
    char *key;           /* of the array, if an object wraps it; else NULL */
    GPtrArray *names;    /* of the columns, if the wrapper lists them for rows that are arrays */
    GPtrArray *all_keys; /* of each array of records that the wrapper holds */
} SmewOutline;

/* Without `unwraps`, an object is always a row. `wanted` is one of all_keys, or NULL. Clear
 * `outline` either way. */
gboolean smew_outline_find(const SmewExtent *text, gboolean unwraps, const char *wanted,
                           SmewOutline *outline, GError **error);
void smew_outline_clear(SmewOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewOutline, smew_outline_clear)
