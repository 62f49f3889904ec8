/* guard.h: what an exclusion means for the tables inside a file, whose names change with its cells.
 * In doubt a table is hidden. */
#pragma once
#include "host/catalog/make/shelf.h"

/* The keys of tables.ini for a table of `found`; owned, or NULL. `sheet` and `title` are as the
 * reader spells them, or NULL. Sets `hides_inside` if some other table of the file may be excluded.
 */
json_object *smew_guard_section(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                                const char *title, gboolean *hides_inside);
gboolean smew_guard_excludes(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                             const char *title);

/* Whether one of `titles`, an array of text, is that of an excluded table. */
gboolean smew_guard_excludes_any(SmewShelf *shelf, const SmewFound *found, const char *sheet,
                                 json_object *titles);

/* Settles `hides_cells` and `hides_rows` of a main table. Fails with SMEW_ERROR_SOURCE_REFUSED if
 * it could not be read without the risk of showing an excluded one. */
gboolean smew_guard_table(SmewShelf *shelf, const SmewFound *found, SmewTable *table,
                          GError **error);

gboolean smew_may_hold_further(const SmewTable *table, const SmewFound *found);
