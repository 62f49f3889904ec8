/* series.h: which files may be pieces of one table, by their names alone. */
#pragma once
#include "host/catalog/walk.h"

/* What `found` shares with the other pieces, and in `name` what their table would be called; both
 * owned. NULL for a file that is no piece. Sets found->partition under Hive-style folders. */
char *smew_series_key(SmewFound *found, char **name);

/* Its stem without dates and part numbers, as a name. Owned; may be "". */
char *smew_series_base(const SmewFound *found);
