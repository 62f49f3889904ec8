/* ddl.h: surveys written as DDL, within a number of bytes. Bytes are counted as in a JSON string.
 */
#pragma once
#include "host/schema/survey.h"

/* The definitions, then each of `surveys`. With `max_bytes` (0: no limit) some tables get less
 * detail, and `notes` says so. Owned by the caller. */
char *smew_ddl_write(const GPtrArray *surveys, const char *definitions, gint64 max_bytes,
                     json_object *notes);
