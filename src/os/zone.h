/* zone.h: time zones, as the system knows them. */
#pragma once
#include <glib.h>

#define SMEW_ZONE_FOLDER "/usr/share/zoneinfo"

/* SMEW_ZONE_FOLDER or, on a system without it, the bundle's copy. Owned. */
char *smew_zone_folder(void);

/* The IANA name that TZ or /etc/localtime gives; owned. NULL for none, and for UTC, whose file a
 * container may have covered with another zone's. */
char *smew_zone_system_name(void);

/* Whether `name` is one of the IANA names. */
gboolean smew_zone_exists(const char *name);

/* Today as YYYY-MM-DD, in the zone `name` or, for NULL, the system's. Owned. */
char *smew_zone_today(const char *name);

/* `name` or, for NULL, the system's zone: by its name, or as "JST (UTC+09:00)". Owned. */
char *smew_zone_describe(const char *name);
