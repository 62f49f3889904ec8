/* in_place.h: copies and later loads of a large, regular file are left to the engine's parallel
 * reader, once the census has shown that it will read every value as the grid would. */
#pragma once
#include "sql-worker/read/grid/text.h"

/* How the engine is to read the settled table, owned; NULL where it cannot be trusted to. */
json_object *smew_in_place_plan(const SmewGridTable *table);

/* Creates load->target by the plan in load->facts. */
gboolean smew_in_place_create(SmewLoad *load, GError **error);
