/* allowed.h: which functions and types a query on a server may name. */
#pragma once
#include "remote-worker/client.h"

/* Whether `name` is standard SQL, or on the client's own list. */
gboolean smew_allowed_has(const SmewClient *client, const char *name);

/* Fails with SMEW_ERROR_QUERY_REFUSED, and the nearest names, at the first that is neither. */
gboolean smew_allowed_check(const SmewClient *client, json_object *calls, GError **error);
