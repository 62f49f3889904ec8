/* mixed.h: a series whose files need different readers, as when one month was saved as a workbook.
 */
#pragma once
#include "sql-worker/read/reader.h"

/* Loads the input with its reader or, if it has several, each share with its own. */
gboolean smew_mixed_load(SmewLoad *load, GError **error);
