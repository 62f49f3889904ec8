/* cells.h: text as a terminal shows it, measured in columns. */
#pragma once
#include <glib.h>

/* Appends `length` bytes (-1: up to the NUL) with every control character, and every byte that is
 * not UTF-8, as an escape such as \x1b. With `keep_lines`, line ends and tabs stay as they are. */
void smew_cells_append_safe(GString *out, const char *text, gssize length, gboolean keep_lines);

/* The columns that safe text takes. */
int smew_cells_width(const char *safe);

/* Appends safe text as exactly `width` columns: padded, or cut and ending in "…". */
void smew_cells_append_fitted(GString *out, const char *safe, int width, gboolean to_the_right);

/* Where the longest start of safe text that fits in `room` columns ends. `width` gets its own. */
const char *smew_cells_take(const char *safe, int room, int *width);

/* Appends one paragraph from column `indent` on, broken between words to fit in `columns`. */
void smew_cells_append_wrapped(GString *out, const char *safe, int indent, int columns);
