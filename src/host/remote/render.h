/* render.h: a query in the names of the server that runs it. */
#pragma once
#include "host/catalog/servers/connection.h"
#include "host/catalog/tables.h"

/* Fills a zeroed `rendered` with the text of a gated query that has a `connection`. Each view or
 * step that it reads becomes a subquery. */
gboolean smew_remote_render(SmewTables *tables, const SmewTable *query, SmewRendered *rendered,
                            GError **error);

/* The same for SELECT `list` FROM `table` `rest`, where `list` and `rest` are smew's own SQL. The
 * table may be such a query too. */
gboolean smew_remote_select(SmewTables *tables, const char *list, const SmewTable *table,
                            const char *rest, SmewRendered *rendered, GError **error);

/* The table that one of a query's `spellings` names, borrowed. */
SmewTable *smew_remote_spelled(SmewTables *tables, json_object *spelling);
