/* versions.h: whether the newer of two files repeats the older, as full exports do. */
#pragma once
#include "sql-worker/duckdb/db.h"

/* `table` (SQL) holds both files, with each row's file in its last column. Gives, owned:
 *   rows       how many of the older file's rows were looked at
 *   different  how many different ones those are
 *   repeated   how many of the different ones the newer file has too
 *   stamp      a column with one value for each file, such as a date, which was not compared
 * A column that only one of the files fills is not compared either. */
json_object *smew_versions_compare(SmewDb db, const char *table, const char *older_label,
                                   GError **error);
