/* statement.h: statements that have no parse tree, so that only the engine can tell their kind.
 * Whatever the gate would have refused in a query fails with SMEW_ERROR_QUERY_REFUSED. */
#pragma once
#include "sql-worker/duckdb/db.h"

/* Runs one INSERT, UPDATE, DELETE or CREATE, and no other. Gives how many rows it changed, or -1.
 */
gint64 smew_statement_change(SmewDb db, const char *sql, GError **error);

/* The same for any SQL that smew wrote around a query that passed the gate. */
gint64 smew_statement_write(SmewDb db, const char *sql, GError **error);

/* Whether it is one change, or with `is_query` one query, that can be planned without running any
 * of it. */
gboolean smew_statement_can_plan(SmewDb db, const char *sql, gboolean is_query, GError **error);
