/* delta.h: a Delta Lake table is the Parquet files that its log calls live. The host only chooses
 * the log's files by their names; a worker reads them (sql-worker/read/delta/log.c). */
#pragma once
#include "host/catalog/access.h"
#include "host/catalog/table.h"

/* A copy of `table`, whose path is the folder, with those files. Its option "declared" has the
 * columns of the log. Owned. */
SmewTable *smew_delta_live(const SmewAccess *access, const SmewTable *table, GError **error);
