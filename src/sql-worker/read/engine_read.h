/* engine_read.h: for readers whose files the engine reads itself. */
#pragma once
#include "sql-worker/read/group.h"

/* [{name, type}] of `relation`, which reads `file`. Owned. */
json_object *smew_engine_read_columns(SmewDb db, const SmewInputFile *file, const char *relation,
                                      GError **error);

/* Creates load->target from `groups` (SmewGroup), as a view unless the load wants a copy. It obeys
 * the type keys, and adds a merged table's partitions and `source_file`. */
gboolean smew_engine_read_groups(SmewLoad *load, const GPtrArray *groups, GError **error);

/* Counts the rows of the table that was created from `groups`, and looks for files that overlap. */
gboolean smew_engine_read_survey(SmewLoad *load, const GPtrArray *groups, GError **error);

/* Both of those for `queries` (text, one for each file), as a table or else a view. */
gboolean smew_engine_read_create(SmewLoad *load, const GPtrArray *queries, gboolean as_table,
                                 GError **error);

/* Turns the engine's complaint about `file` into a reader's. Returns FALSE. */
gboolean smew_engine_read_blame(const SmewInputFile *file, GError **error);
