/* db.h: the worker's one DuckDB database. Errors are the engine's own words, as
 * SMEW_ERROR_QUERY_FAILED, or as _QUERY_MEMORY, _DISK_FULL, _LOCKED, _ENGINE_DAMAGED or
 * _ENGINE_BROKEN. */
#pragma once
#include "base/error.h"
#include <duckdb.h>

/* Ends a query for a table's first rows, and takes their number. Under a constant LIMIT the engine
 * scans twice, for the rows' numbers and then for their values, and joins and sorts the two. A
 * subquery in its place would lose the rows' order. */
#define SMEW_FIRST_ROWS " LIMIT %d + 0 * random()"

/* `g_auto(SmewDb) db = smew_db_connect();` */
typedef duckdb_connection SmewDb;
void smew_db_disconnect(SmewDb db);
G_DEFINE_AUTO_CLEANUP_FREE_FUNC(SmewDb, smew_db_disconnect, NULL)

/* Opens the in-memory database, with one thread and no extension loading. Once in a process. */
gboolean smew_db_open(GError **error);

/* Once, in a worker. */
gboolean smew_db_limit_memory(SmewDb db, gint64 megabytes, GError **error);

/* A new connection, owned by the caller. Nothing temporary outlives it. */
SmewDb smew_db_connect(void);

/* Runs SQL that smew wrote. Quote names and texts with smew_sql_name() and smew_sql_text(). */
gboolean smew_db_run(SmewDb db, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, giving every row: [[value, …], …] with values as in a reply. Owned. For small results.
 */
json_object *smew_db_select(SmewDb db, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* [{name, type}] of a table, or of a query in brackets. Owned. Reads no rows. */
json_object *smew_db_columns(SmewDb db, const char *relation, GError **error);

/* Sets `error` from one of the engine's messages, and returns FALSE. */
gboolean smew_db_fail(const char *message, GError **error);
