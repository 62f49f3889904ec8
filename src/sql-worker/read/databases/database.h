/* database.h: the two kinds of database file. Each function is that of a SmewReader. */
#pragma once
#include "sql-worker/read/reader.h"

json_object *smew_sqlite_inspect(const SmewInput *input, SmewDb db, GError **error);
gboolean smew_sqlite_load(SmewLoad *load, GError **error);

/* Until this is called, the tables loaded from a SQLite file are all of one commit, and the file
 * has a reader's lock. */
void smew_databases_rest(void);

json_object *smew_duckdb_inspect(const SmewInput *input, SmewDb db, GError **error);
gboolean smew_duckdb_load(SmewLoad *load, GError **error);

/* Add to the declared keys in `facts`. */
void smew_database_add_key(json_object *facts, const char *column);
void smew_database_add_reference(json_object *facts, const char *column, const char *part,
                                 const char *to_column);

/* Each sets `error` and returns FALSE. */
gboolean smew_database_damaged(const SmewInputFile *file, const char *cause, GError **error);
gboolean smew_database_locked(const SmewInputFile *file, GError **error);
