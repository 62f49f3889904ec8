/* figures.h: whether the numbers in a model's words are ones that it was shown. A number may be
 * rounded, a fraction may be given as a percentage, and a word such as "million" may scale it.
 * Either decimal mark is taken, and signs are not compared. */
#pragma once
#include "base/json.h"

/* Adds the note figure_unverified for the figures of `words` that are nowhere in `shown`. */
void smew_figures_check(const char *words, const char *shown, json_object *notes);
