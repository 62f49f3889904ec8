/* footer.h: just enough of a Parquet file's footer to tell which files have the same columns. The
 * engine takes ten times as long for that, which counts when there are thousands. */
#pragma once
#include <glib.h>

typedef struct {
    size_t schema_start, schema_length; /* where in the footer its schema lies, still encoded */
    gint64 rows;
} SmewFooter;

/* `bytes` are the FileMetaData of parquet.thrift, in Thrift's compact protocol. FALSE if they are
 * not. */
gboolean smew_footer_parse(const guint8 *bytes, size_t length, SmewFooter *footer);
