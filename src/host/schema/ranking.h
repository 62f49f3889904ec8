/* ranking.h: which tables to look at first, when there are too many to read them all. Each gives
 * SmewTable, borrowed, in an array that the caller owns. */
#pragma once
#include "host/catalog/tables.h"

/* Every listed table: views and steps, then the others from the largest down. */
GPtrArray *smew_rank_by_size(SmewTables *tables);

/* `table`, and then a bounded number of the others: first those that its `columns` seem to name. */
GPtrArray *smew_rank_by_kinship(SmewTables *tables, const SmewTable *table, json_object *columns);
