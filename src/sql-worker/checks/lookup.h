/* lookup.h: inner joins that look a foreign key up, and so lose the rows for which that fails.
 * A join the other way, from customers to their orders, or to a filtered table, picks rows on
 * purpose and is no lookup. */
#pragma once
#include "sql-worker/checks/links.h"

/* The lookups (SmewLink) that the rows behind `values` (expressions of `block`) pass through, at or
 * under `block`. With no values, as for count(*), those of all its rows. A lookup comes after those
 * that lead to it. */
GPtrArray *smew_lookups(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values);

/* [rows of `from` that find no partner, those of them whose key is NULL, all its rows], or NULL. */
json_object *smew_lookup_misses(SmewProbe *probe, const SmewLink *link);
/* Whether there are such rows, and they look like a loss. */
gboolean smew_lookup_loses_rows(SmewProbe *probe, const SmewLink *link);

/* Edits the tree so that those rows find a partner of NULLs, as under LEFT JOIN. It
 * holds for any order and spelling of the joins. */
void smew_lookup_mend(SmewTree *tree, const SmewLink *link);
