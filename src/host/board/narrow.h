/* narrow.h: the host's half of protocol/narrow.h. */
#pragma once
#include "host/query/query.h"

/* Fits `conditions` (of host/board/filter.h) to `query`. Gives {sql?, filter?, keeps_figures,
 * notes}, owned: the SQL to run in its place, the conditions that hold there in words, and why any
 * other does not. */
json_object *smew_narrow(SmewQuery *query, json_object *conditions, GError **error);

/* SmewLineage's columns, owned; empty when they cannot be found. */
json_object *smew_narrow_lineage(SmewQuery *query);
