/* convert.h: one cell into one place of one of the engine's vectors. */
#pragma once
#include "sql-worker/read/grid/table.h"

typedef struct {
    const SmewGridColumn *column;
    duckdb_vector vector;
    void *data;
    uint64_t *validity; /* NULL until the first NULL */
} SmewSlot;

/* FALSE when the value does not fit the column's type. */
gboolean smew_convert(SmewSlot *slot, idx_t index, const SmewCell *cell,
                      const SmewColumnSource *source);
