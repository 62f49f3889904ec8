/* ddl.h: surveys written as DDL, within a number of bytes. Bytes are counted as in a JSON string.
 */
#pragma once
#include "host/schema/survey.h"

/* The definitions, then each of `surveys`. With `max_bytes` (0: no limit) the last ones get less
 * detail, and `notes` says so. Owned by the caller. */
char *smew_ddl_write(const GPtrArray *surveys, const char *definitions, gint64 max_bytes,
                     json_object *notes);

/* The same for a reader who can ask for more: the first `*shown` have their columns and types. The
 * others are only named, as are those of `later` (SmewTable; may be NULL). `slack` bytes of the
 * limit are used for nothing but columns and types. */
char *smew_ddl_write_page(const GPtrArray *surveys, const GPtrArray *later, const char *definitions,
                          gint64 max_bytes, gint64 slack, guint *shown, json_object *notes);

/* The comments that open it, on which dialect to write for `tables` (SmewTable). Owned; "" with no
 * connection among them. */
char *smew_ddl_dialects(const GPtrArray *tables);
