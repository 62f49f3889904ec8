/* chart.h: the recommender's choice for an answer, where a page's wire has a type for it. */
#pragma once
#include "host/catalog/tables.h"

/* {sql, mark: "line" | "bar" | "scatter", result: Table}, owned. The table's first column is the x
 * axis, and each of the others is a series. NULL when no such chart suits `answer`, or it is NULL.
 */
json_object *smew_page_chart(const SmewAccess *access, json_object *answer);
