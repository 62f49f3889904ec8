/* decode.h: from a file's bytes to UTF-8 text. Each step that has work to do writes its result to
 * `spool`, and points `text` at it. With a `limit`, it stops after about that many bytes. */
#pragma once
#include "sql-worker/read/spool.h"

/* Undoes gzip or zstd, which their first bytes tell. */
gboolean smew_decode_unpack(SmewExtent *text, SmewSpool *spool, gint64 limit, GError **error);

/* Passes over a byte-order mark, and gives the encoding that it names, or NULL. */
const char *smew_decode_take_mark(SmewExtent *text);

gboolean smew_decode_convert(SmewExtent *text, const char *encoding, SmewSpool *spool, gint64 limit,
                             GError **error);

/* NUL counts as a character. */
gboolean smew_decode_is_utf8(const char *text, size_t length);
