/* zone.h: time zones, as the system knows them. */
#pragma once
#include <glib.h>

/* Whether `name` is one of the IANA names. */
gboolean smew_zone_exists(const char *name);

/* `name` or, for NULL, the system's zone with its offsets, as "JST (UTC+09:00)". Owned. */
char *smew_zone_describe(const char *name);
