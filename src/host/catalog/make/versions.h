/* versions.h: dated files that repeat each other's rows are versions of a table, and not parts. */
#pragma once
#include "host/catalog/make/merge.h"

/* `table` is on the shelf, and merges `pieces`. If they are versions, leaves it only the newest,
 * adds an unlisted table of them all, and returns TRUE. */
gboolean smew_versions_settle(SmewShelf *shelf, const GPtrArray *pieces, SmewTable *table);
