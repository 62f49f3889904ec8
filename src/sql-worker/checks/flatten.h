/* flatten.h: writes each CTE and view out where it is used, so that every part of a query stands
 * alone and can be probed by itself. The uses of a CTE share its tree: it is checked once, and a
 * mend holds for them all. */
#pragma once
#include "sql-worker/checks/tree.h"

/* The parse tree of `sql`, in which such a subquery has its old name as `label`. `tables` is the
 * job's list. NULL when the query has no tree, or one too large to check, which sets `too_large`.
 */
json_object *smew_flatten(SmewTree *tree, const char *sql, json_object *tables,
                          gboolean *too_large);

/* The one of `tables` that a BASE_TABLE node names, or NULL. */
json_object *smew_flatten_table(json_object *tables, json_object *node);
