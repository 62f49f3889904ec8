/* kept.h: the probes that this worker has answered, so that a fact about a column is found once for
 * all the queries that need it. A key covers the probe's SQL and the versions of its tables.
 *
 * json-c counts references without a lock. So the job's thread shares the kept objects, and its
 * scout, which passes `copy`, gives and gets copies. */
#pragma once
#include "base/json.h"

/* A new reference, or NULL. After NULL the caller must call smew_kept_put(), since the other thread
 * waits here for that key meanwhile. */
json_object *smew_kept_claim(const char *key, gboolean copy);

/* `answer` is NULL when the probe gave none. */
void smew_kept_put(const char *key, json_object *answer, gboolean copy, gboolean was_slow);

/* The answers that were slow, by their keys, since the last call. Owned. No scout may be running.
 */
json_object *smew_kept_take_slow(void);
