/* budget.h: the last word on a reply's size. A tool cuts its own reply, since it knows what matters
 * least; this catches what is still too large, a plugin's reply and a failure included. */
#pragma once
#include "base/json.h"

/* Cuts `reply` to `bytes` of JSON, and says so in it. 0 is no limit. */
void smew_budget_hold(json_object *reply, gint64 bytes);
