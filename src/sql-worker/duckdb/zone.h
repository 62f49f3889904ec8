/* zone.h: the engine cuts times into days, and the C library spells them. Both must use one zone.
 */
#pragma once
#include "sql-worker/duckdb/db.h"

/* Gives the engine the system's zone, or one that has the same offsets. It reads the system's
 * files, so it comes before the sandbox. */
gboolean smew_zone_follow_system(SmewDb db, GError **error);

/* Gives both this IANA zone. */
gboolean smew_zone_set(SmewDb db, const char *name, GError **error);
