/* print.h: a tree of tree.h as SQL. The engine's own printer would cost a query for each probe. */
#pragma once
#include "base/json.h"

/* Each appends to `out`. With `is_plain` the text is for a reader: names are quoted only where they
 * must be, and those that the checks made up are left out. */
void smew_print_query(GString *out, json_object *query);
void smew_print_expression(GString *out, json_object *expression, gboolean is_plain);

/* How every name that the checks make up begins. */
#define SMEW_MADE_UP "__smew_"

/* The next $N of a pattern that is not inside quotes, or NULL. */
const char *smew_print_next_part(const char *pattern);
