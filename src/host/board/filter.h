/* filter.h: from the filter bar's conditions to the rows of each table. A condition is
 * {table, clause, pin?}, with a pick or a range of host/ask/scope.h; `pin` is the one whose click
 * made it. It narrows its own table, and each table that refers to that. */
#pragma once
#include "host/schema/survey.h"

/* The surveys of every table, with their references. Owned. */
GPtrArray *smew_filter_joins(SmewTables *tables, json_object *notes, GError **error);

/* The survey of the table of this name, or NULL. */
const SmewSurvey *smew_filter_survey(const GPtrArray *joins, const char *table);

/* Fails with SMEW_ERROR_INPUT unless they are NULL or a list of conditions. */
gboolean smew_filter_check(json_object *conditions, GError **error);

/* The scope of `table` under those of `conditions` that reach it, owned. `used` gets how many. */
json_object *smew_filter_scope(const GPtrArray *joins, const char *table, json_object *conditions,
                               size_t *used);

/* The table `scope` of a request: its own `scope`, or else that of the table which most of its
 * `conditions` narrow. Sets `scope`, owned, and to NULL when it has neither. */
gboolean smew_filter_scope_of(SmewTables *tables, json_object *request, json_object **scope,
                              GError **error);
