/* columns.h: the columns that a Delta log declares. They hold, whatever each file has. */
#pragma once
#include "base/error.h"

/* From {schema, mapping, partitions}, gives [{name, stored, type, is_partition}], owned. `stored`
 * is its name in the files and in their partition values, and `type` is the engine's. */
json_object *smew_delta_columns(json_object *declared, GError **error);

/* Fails for a table that uses `what`. */
gboolean smew_delta_refuse(const char *what, GError **error);
