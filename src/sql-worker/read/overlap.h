/* overlap.h: the warning for merged files that repeat each other's rows. */
#pragma once
#include "sql-worker/read/reader.h"

/* Looks at load->target, which has about `row_count` rows, and adds a note to the load's facts.
 * `columns` is the SQL list of the files' own columns; `source_file` is a quoted name. */
gboolean smew_overlap_note(SmewLoad *load, const char *columns, const char *source_file,
                           gint64 row_count, GError **error);
