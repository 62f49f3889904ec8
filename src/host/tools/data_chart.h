/* data_chart.h: a query's rows, inside a chart spec. */
#pragma once
#include "host/registry/tool.h"

/* Runs `sql` through the gate, and gives {code, row_count, notes}, owned. `code` is `spec` (JSON
 * text; NULL for the recommender's) with the rows inline. `title` may be NULL. */
json_object *smew_data_chart_spec(SmewCall *call, const char *sql, const char *spec,
                                  const char *title, GError **error);
