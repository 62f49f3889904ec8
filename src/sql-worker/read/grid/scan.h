/* scan.h: a settled table's records as a table function of the engine. It converts only the
 * columns that a query names, on every thread unless the query needs the rows in their order. */
#pragma once
#include "sql-worker/read/grid/table.h"

/* The SQL that calls the function, owned. `table` is borrowed until smew_scan_withdraw(). */
char *smew_scan_offer(SmewGridTable *table, GError **error);

/* For the table that was offered last. Gives the first failure of a scan, owned, or NULL. */
GError *smew_scan_withdraw(SmewGridTable *table);
