/* engine_read.h: for readers whose files the engine reads itself, with a query for each file. */
#pragma once
#include "sql-worker/read/reader.h"

/* {columns: [name]} of `query`, owned. */
json_object *smew_engine_read_inspect(SmewDb db, const SmewInputFile *file, const char *query,
                                      GError **error);

/* Creates load->target from `queries` (text, one for each file), as a table or else a view. */
gboolean smew_engine_read_create(SmewLoad *load, const GPtrArray *queries, gboolean as_table,
                                 GError **error);

/* The same, as a table, for queries that have obeyed the type keys already. */
gboolean smew_engine_read_copy_typed(SmewLoad *load, const GPtrArray *queries, GError **error);

/* Turns the engine's complaint about `file` into a reader's. Returns FALSE. */
gboolean smew_engine_read_blame(const SmewInputFile *file, GError **error);
