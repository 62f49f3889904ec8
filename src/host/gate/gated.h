/* gated.h: the host's half of the gate: a worker judges the statement, and the set of tables judges
 * each name in it. */
#pragma once
#include "host/session/session.h"
#include "protocol/gate.h"

/* Gives the text that passed, owned, and adds the tables that it needs to `wanted`. */
char *smew_gate_statement(SmewTables *tables, const char *sql, SmewPolicy policy,
                          SmewStatement *statement, GPtrArray *wanted, GError **error);

/* The same, giving the statement as a view with no name, owned. Its SQL is without any EXPLAIN, and
 * `*passed` gets the whole text. */
SmewTable *smew_gate_query(SmewTables *tables, const char *sql, SmewPolicy policy,
                           SmewMeanwhile meanwhile, SmewStatement *statement, char **passed,
                           GPtrArray *wanted, GError **error);

/* `sql` with each $name bound to its value in `params`, which may be NULL. Owned. */
char *smew_gate_bind(const SmewAccess *access, const char *sql, json_object *params,
                     GError **error);

/* A session over these tables (SmewTable), and over what any view among them reads. */
SmewSession *smew_query_session(SmewTables *tables, const GPtrArray *wanted,
                                const SmewSessionOptions *options, GError **error);

/* The same for a look at their columns: of a connection, no row is brought. */
SmewSession *smew_query_outline(SmewTables *tables, const GPtrArray *wanted, GError **error);

/* The same for one table, of which a connection gives only the first `rows`. */
SmewSession *smew_query_head(SmewTables *tables, SmewTable *table, gint64 rows, GError **error);

/* Gates `table`, if it is a view or step. That tells whether it has a `connection`. */
gboolean smew_gate_table(SmewTables *tables, SmewTable *table, GError **error);
