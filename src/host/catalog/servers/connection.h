/* connection.h: one call's use of a server. The socket and the password stay in a smew-remote
 * worker, which rests between calls. Nothing that the server said outlasts the call. */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/servers/address.h"
#include "host/catalog/table.h"

struct SmewConnection {
    SmewAddress *address;
    char *name;       /* that its tables' names begin with */
    GError *failure;  /* why its tables could not be listed */
    GHashTable *told; /* the facts of the tables described so far, by their entries */
};

/* Moves `address`. Connects to nothing yet. */
SmewConnection *smew_connection_new(SmewAddress *address);
void smew_connection_free(SmewConnection *connection);

/* Connects anew. Fills a zeroed `server`. */
gboolean smew_connection_try(SmewConnection *connection, const SmewAccess *access,
                             SmewServer *server, GError **error);

/* Runs a job of smew-remote under the call's task. An error about the server names it. */
gboolean smew_connection_ask(SmewConnection *connection, const SmewAccess *access,
                             const SmewRequest *request, GError **error);

/* Learns the facts of each of `tables` (SmewTable) that is one of its own, as the job
 * describe_tables gives them. */
gboolean smew_connection_describe(SmewConnection *connection, const SmewAccess *access,
                                  const GPtrArray *tables, gint64 estimate_ms, GError **error);

/* Those facts, borrowed; NULL until then. */
json_object *smew_connection_facts(const SmewTable *table);

/* The server's estimate of a table's rows, or -1. */
gint64 smew_connection_estimate(const SmewAccess *access, const SmewTable *table);

/* Whether `key`, one of the `references` in the facts of `table`, leads to `other`. */
gboolean smew_connection_is_target(const SmewTable *other, const SmewTable *table,
                                   json_object *key);

/* The table's full name on its server, quoted; owned. */
char *smew_connection_table_sql(const SmewTable *table);
