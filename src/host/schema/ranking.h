/* ranking.h: which tables to look at first, when there are too many to read them all. */
#pragma once
#include "host/catalog/tables.h"

/* Every listed table (SmewTable, borrowed): views and steps, then the others from the largest down.
 * The array is the caller's. */
GPtrArray *smew_rank_by_size(SmewTables *tables);
