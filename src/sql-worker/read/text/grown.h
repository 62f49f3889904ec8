/* grown.h: a log that only grew is its older snapshot and its new lines. */
#pragma once
#include "sql-worker/read/spool.h"

/* Sets facts.whole_bytes, if the load read `text` from one plain file, up to a line end. */
void smew_grown_mark(SmewLoad *load, const SmewExtent *text);

/* Creates load->target from the relation `earlier`, which holds the file's first
 * earlier_facts.whole_bytes bytes, and from the lines after those. FALSE with no error when reading
 * the file whole might give another table, or would cost little more. */
gboolean smew_grown_extend(SmewLoad *load, const char *earlier, json_object *earlier_facts,
                           GError **error);
