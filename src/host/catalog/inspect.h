/* inspect.h: a cheap look inside files, in a worker, kept for each version of a file. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"

/* For each of `tables` (SmewTable, of one file), in order: {parts} or {columns}, as in
 * sql-worker/read/reader.h, or {error}. `columns` asks for those even of a format with parts.
 * Owned.
 */
json_object *smew_inspect(const SmewAccess *access, const GPtrArray *tables, gboolean columns);

/* The outcome of one table, with no columns asked for. */
json_object *smew_inspect_outcome(const SmewAccess *access, const SmewTable *table);

/* The same for one table, whose {error} is a failure. */
json_object *smew_inspect_table(const SmewAccess *access, const SmewTable *table, GError **error);

/* For each of `pairs` (a merged SmewTable of two files, the older first), in order: how far they
 * repeat each other, as in sql-worker/read/versions.h; or {error}. Owned. */
json_object *smew_inspect_overlap(const SmewAccess *access, const GPtrArray *pairs);

/* The cells of the table's first file as they were saved, as in sql-worker/read/peek.h. Owned. */
json_object *smew_inspect_cells(const SmewAccess *access, const SmewTable *table, gint64 offset,
                                gint64 limit, GError **error);
