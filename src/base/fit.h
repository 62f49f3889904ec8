/* fit.h: a reply, made to fit its budget of JSON bytes. A budget of 0 is no limit. Notes of the
 * level `info` give way first, then items of lists. Warnings stay. */
#pragma once
#include "base/json.h"

/* Takes items from the ends of `lists` (arrays within `reply`; ends with NULL), always from the
 * largest, and leaves each its first. If it takes any, it leaves `spare` bytes for a word on that,
 * and gives TRUE. */
gboolean smew_fit_lists(json_object *reply, json_object *const *lists, gint64 bytes, gint64 spare);

/* The same for the rows of `results`, a Table or an array of them, which then say that they are
 * cut.
 */
void smew_fit_results(json_object *reply, json_object *results, gint64 bytes);
