/* information.h: SHOW TABLES, information_schema.tables and information_schema.columns. They become
 * views of smew's own list of tables, so the engine's catalog is never read. */
#pragma once
#include "host/catalog/tables.h"

/* `sql` with each of them as such a view, which it adds to `tables`. Owned. */
char *smew_information_rewrite(SmewTables *tables, const char *sql, GError **error);
