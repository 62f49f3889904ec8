/* sqlite_schema.h: what the writer asks of a SQLite target about one of its tables. */
#pragma once
#include "base/json.h"
#include <sqlite3.h>

/* [[name, type, has_default]], owned; empty when there is no such table, and NULL on failure. */
json_object *smew_sqlite_columns(sqlite3 *target, const char *table);

/* Whether it has, or is the object of, anything that a new table would lack: a key, constraint,
 * default, collation, index or trigger. */
gboolean smew_sqlite_has_rules(sqlite3 *target, const char *table);

/* Whether it is a view, whose triggers take the rows. */
gboolean smew_sqlite_is_view(sqlite3 *target, const char *table);

/* How many rows break a foreign key from or to it, and how many views of the file do not work. */
gint64 smew_sqlite_count_orphans(sqlite3 *target, const char *table);
gint64 smew_sqlite_count_broken_views(sqlite3 *target);

/* A trigger that `sql` would fire, and that deletes or changes rows of another table; or NULL.
 * Owned. Runs nothing. */
char *smew_sqlite_cascading_trigger(sqlite3 *target, const char *table, const char *sql);
