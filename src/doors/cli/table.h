/* table.h: a Table of the replies, laid out for a terminal. */
#pragma once
#include "base/json.h"

#define SMEW_SGR_PLAIN "\033[0m"
#define SMEW_SGR_BOLD "\033[1m"
#define SMEW_SGR_DIM "\033[2m"

/* Lines of at most `window` columns (0: any number), owned by the caller. To fit, text is cut
 * first and then columns are left out, which the last line says. Numbers and dates are never cut.
 * A lone row that does not fit is turned on its side, and shown whole. */
GString *smew_table_draw(json_object *table, int window, gboolean styled);
