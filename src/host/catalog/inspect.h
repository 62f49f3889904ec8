/* inspect.h: a cheap look inside files, in a worker, kept for each version of a file. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"

/* For each of `tables` (SmewTable, of one file), in order: {parts} or {columns}, as in
 * sql-worker/read/reader.h, or {error}. `columns` asks for those even of a format with parts.
 * Owned.
 */
json_object *smew_inspect(const SmewAccess *access, const GPtrArray *tables, gboolean columns);
