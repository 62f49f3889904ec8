/* retype.h: sends the JSON columns whose type is in doubt through the grid, so that dates, missing
 * values, long ids and type keys are read as in any other file. Other strings stay text. */
#pragma once
#include "sql-worker/read/reader.h"

/* The table that holds the records of the input's file with this index. */
#define SMEW_JSON_STAGED "\"smew records %zu\""

/* `files` has, for each staged file, its columns as [[name, type]]; the type JSON marks a doubt.
 * Gives a query for each file's retyped rows, owned. Notes go to load->facts. */
GPtrArray *smew_json_retype(const SmewLoad *load, json_object *files, GError **error);
