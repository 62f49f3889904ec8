/* servers.h: the tables of a call's connections. A server is asked for them only by a listing, or
 * by a name that no file, view or step has. */
#pragma once
#include "host/catalog/servers/connection.h"
#include "host/catalog/tables.h"

/* Gives the set its connections: those of `addresses` (ends with NULL) and of the setting.
 * `ruling` (borrowed; likewise) are paths whose tables.ini hold for them. */
void smew_servers_add(SmewTables *tables, const char *const *addresses, const char *const *ruling);

/* Lists and shelves their tables, once. One that fails gets a note. */
void smew_servers_shelve(SmewTables *tables);

/* Adds to `meant` the tables whose own name is `name`, with or without their schema's. */
void smew_servers_add_meant(SmewTables *tables, const char *name, GPtrArray *meant);

/* The table that a query calls schema.name or database.schema.name; NULL if none or several. */
SmewTable *smew_servers_resolve(SmewTables *tables, const char *database, const char *schema,
                                const char *name);

/* Why the first connection that was asked gave no tables, borrowed; or NULL. */
const GError *smew_servers_failure(const SmewTables *tables);
