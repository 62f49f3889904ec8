/* memo.h: small results worth keeping, such as a probe of the data. They live in memory, and in
 * the cache folder unless cache_mb is 0. Any of them may vanish. Any thread may call. */
#pragma once
#include "base/json.h"
#include "host/settings/settings.h"

/* A copy of what was kept under `key` (any text), owned by the caller; or NULL. */
json_object *smew_memo_get(const SmewSettings *settings, const char *key);

/* Keeps a copy of `value`, an object or array. */
void smew_memo_put(const SmewSettings *settings, const char *key, json_object *value);

/* Removes them all, since any may hold a value of a table that is to be forgotten. */
void smew_memo_forget(const SmewSettings *settings);
