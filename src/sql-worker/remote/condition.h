/* condition.h: a part of a local query's WHERE, as a filter that a server may apply first.
 *
 * The local query applies its own condition again. So a filter may let more rows through, but never
 * fewer, and it is false of a row of NULLs. Only what every engine compares alike becomes one. */
#pragma once
#include "base/json.h"

typedef struct {
    const char *alias;    /* by which the query knows the table */
    json_object *columns; /* [{name, type, declared}] */
} SmewFiltered;

/* The table's column that the expression `node` is, borrowed; or NULL. */
json_object *smew_condition_column(const SmewFiltered *table, json_object *node);

/* Standard SQL, owned; NULL when the expression `node` gives no filter for this table. */
char *smew_condition_for(const SmewFiltered *table, json_object *node);
