/* outline.h: the tables as a model may know them under model_sees = schema. An outline is built up
 * from names, types, joins and row counts, so nothing else that is known of a table can be in it:
 *
 *   [{name, rows?, columns: [{name, type, references?}]}] */
#pragma once
#include "host/catalog/tables.h"

/* `type`, or VARCHAR for one that spells out values, as an ENUM does at any depth. Borrowed. */
const char *smew_outline_type(const char *type);

/* Of every listed table that can be read. Owned. `notes` are for the reader. */
json_object *smew_outline_new(SmewTables *tables, json_object *notes, GError **error);

/* Adds a table with the names and types of `columns`, and gives it, borrowed. */
json_object *smew_outline_add(json_object *outline, const char *name, json_object *columns);

/* As DDL, in about `max_bytes`. Adds the note schema_cut if some did not fit. Owned. */
char *smew_outline_ddl(json_object *outline, size_t max_bytes, json_object *notes);

/* The same for the tables that have `text` in their name or in a column's. */
char *smew_outline_search(json_object *outline, const char *text, size_t max_bytes);

/* Adds each table of the outline to `tables`, with its columns and no row. */
void smew_outline_stand_in(json_object *outline, SmewTables *tables);
