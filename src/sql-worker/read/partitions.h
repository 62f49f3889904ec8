/* partitions.h: the columns that Hive-style folders add to files that the engine reads. The grid
 * types them, so they are what they would be above text files. */
#pragma once
#include "sql-worker/read/reader.h"

/* [{name, type, texts}], owned. `texts` has each file's value as the engine spells it, or null. */
json_object *smew_partitions_of(SmewLoad *load, GError **error);
