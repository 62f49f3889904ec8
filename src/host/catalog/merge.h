/* merge.h: makes one table of the files in a series that have the same columns. */
#pragma once
#include "host/catalog/shelf.h"

/* `members` are SmewFound with one `series`. */
void smew_merge_series(SmewShelf *shelf, const GPtrArray *members);
