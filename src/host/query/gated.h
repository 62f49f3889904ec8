/* gated.h: the host's half of the gate: a worker judges the statement, and the set of tables judges
 * each name in it. */
#pragma once
#include "host/query/query.h"

/* Gives the text that passed, owned, and adds the tables that it needs to `wanted`. */
char *smew_gate_statement(SmewTables *tables, const char *sql, SmewPolicy policy,
                          SmewStatement *statement, GPtrArray *wanted, GError **error);

/* Adds `table` to `wanted`, after whatever it reads if it is a view. */
gboolean smew_gate_table(SmewTables *tables, SmewTable *table, GPtrArray *wanted, GError **error);
