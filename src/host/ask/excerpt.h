/* excerpt.h: what a model reads of an answer: the notes, the filter, and the first rows.
 * Only whole rows are given, so that no number loses digits, and every cut is stated. */
#pragma once
#include "base/json.h"

/* `answer` is {notes?, filter?, result: Table} or {error: {code, message}}. Gives at most 30 rows
 * and 4,000 characters, owned. */
char *smew_excerpt(json_object *answer);

/* The same under model_sees = schema: whether it ran, whether it had rows, and which checks warned.
 * Every word is fixed text. Even a count of rows could carry a cell, as a LIMIT can. */
char *smew_excerpt_blind(json_object *answer);
