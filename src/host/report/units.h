/* units.h: which columns of a result are money or percentages, from how their files wrote them. */
#pragma once
#include "host/query/query.h"

/* {column: pattern of base/number_format.h} for those of `columns` ([{name}]) that are such a
 * column of a file, or its sum, mean or the like. Owned. */
json_object *smew_units_of(SmewQuery *query, json_object *columns);
