/* carried.h: labels that a file gives once, and that reading puts in each row that they cover. */
#pragma once
#include "sql-worker/read/grid.h"

typedef struct {
    gint64 first_row, last_row;
    SmewCell cell;
} SmewCarried;

typedef struct SmewCarrier SmewCarrier;

/* Copies `labels` (of SmewCarried, by rising row) for one column. `*carrier` may be NULL. */
void smew_carrier_add(SmewCarrier **carrier, size_t column, const GArray *labels);
void smew_carrier_free(SmewCarrier *carrier);

/* Drops the spaces that indent a column's text, since the labels now say what they said. */
void smew_carrier_unindent(SmewCarrier *carrier, size_t column);

/* `carrier` may be NULL. */
gboolean smew_carrier_has(const SmewCarrier *carrier, size_t column);

/* Fills the row's blank cells, and gives its new count of cells. Any thread may. */
size_t smew_carrier_fill(const SmewCarrier *carrier, gint64 row, SmewCell *cells, size_t count);
