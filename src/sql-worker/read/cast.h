/* cast.h: a type key as SQL, for the files that the engine reads itself. */
#pragma once
#include "sql-worker/read/keys.h"

/* The column `name` (quoted), whose type is `type`, as `key` wants it. A value that would change
 * is an error. Owned; NULL when the column is right as it is. */
char *smew_cast_by_key(const char *name, const char *type, const SmewTypeKey *key);
