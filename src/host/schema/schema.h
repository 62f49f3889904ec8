/* schema.h: what the tables hold and how they join, as people and models are told it.
 * A table that cannot be read gets a note and stops nothing; only a cancelled call fails. */
#pragma once
#include "base/shape.h"
#include "host/catalog/tables.h"

/* [{name, kind, path, row_count, column_count}] for each of `wanted` (SmewTable), owned. A table
 * that cannot be read goes to `skipped`; with no such list it stays, with null counts. How the
 * tables were read goes to `notes`. */
json_object *smew_schema_sources(SmewTables *tables, const GPtrArray *wanted, json_object *notes,
                                 json_object *skipped, GError **error);

/* JSON Schema of that list, for a tool's `output`. */
extern const SmewShape smew_shape_source[];

/* What a model reads before its first query, owned: the team's definitions, then each listed table
 * as DDL, with REFERENCES, row counts, category values and date ranges. To fit in `max_bytes`
 * (0: no limit) it gives less detail, down to names alone, and says so in `notes`. */
char *smew_schema_ddl(SmewTables *tables, gint64 max_bytes, json_object *notes, GError **error);
