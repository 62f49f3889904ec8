/* kept.h: the probes that this worker has answered, so that a fact about a column is found once for
 * all the queries that need it. A key covers the probe's SQL and the versions of its tables. */
#pragma once
#include "base/json.h"

/* A new reference, or NULL. */
json_object *smew_kept_get(const char *key);
void smew_kept_put(const char *key, json_object *answer);
