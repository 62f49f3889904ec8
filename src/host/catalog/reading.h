/* reading.h: the reading keys as the host passes them on, {key: text}. It knows their names; the
 * readers judge their values. Failures are SMEW_ERROR_INPUT. */
#pragma once
#include "base/error.h"

gboolean smew_reading_is_key(const char *key);

/* From KEY=VALUE texts (which end with NULL; may be NULL). Owned. */
json_object *smew_reading_from_pairs(const char *const *pairs, GError **error);

/* From a tool's object (may be NULL), whose values may be numbers too. Owned. */
json_object *smew_reading_from_json(json_object *object, GError **error);

/* Copies the reading keys of `from` (may be NULL) over those of `keys`. */
void smew_reading_overlay(json_object *keys, json_object *from);
