/* digest.h: a short stand-in for a query's answer, to tell whether a mended query gives another. */
#pragma once
#include "sql-worker/duckdb/db.h"

enum { SMEW_DIGEST_ROWS, SMEW_DIGEST_HASH, SMEW_DIGEST_CELLS };

/* [rows, hash, the first row's cells as numbers or null…], owned. The hash overlooks what a mend
 * may change without mattering: a number's type and last digits, the case of text and the space
 * around it and, unless `is_ordered`, the rows' order.
 */
json_object *smew_digest(SmewDb db, const char *sql, gboolean is_ordered, GError **error);
