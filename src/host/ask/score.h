/* score.h: whether a model's result holds a known answer. */
#pragma once
#include "base/json.h"

/* Both are rows, [[value, …], …]. `found` must have the same rows as `known`, in the same order if
 * `ordered`, but may name and order its columns as it likes, and may have more of them.
 * Whole numbers must be equal. Others may differ as by rounding to two places, up to 0.5%. */
gboolean smew_score_matches(json_object *known, json_object *found, gboolean ordered);
