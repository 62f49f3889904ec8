#include "sql-worker/duckdb/zone.h"

#include "base/text.h"
#include "os/zone.h"
#include <time.h>

enum { SAMPLES = 30, DAYS_APART = 25, DAY_S = 86400 };

static gboolean set_engine(SmewDb db, const char *name, GError **error)
{
    g_autofree char *quoted = smew_sql_text(name);
    return smew_db_run(db, NULL, "SET GLOBAL TimeZone = %s", quoted) ||
           smew_fail(error, SMEW_ERROR_INPUT,
                     "The engine has no time zone %s. Set timezone to an IANA name such as "
                     "Europe/Berlin.",
                     name);
}

/* Rows of (moment, offset) over the last two years. NULL when every offset is 0. */
static char *system_offsets(void)
{
    g_autoptr(GString) rows = g_string_new(NULL);
    gboolean is_utc = TRUE;
    for (int i = 0; i < SAMPLES; i++) {
        time_t moment = time(NULL) - (time_t)i * DAYS_APART * DAY_S;
        struct tm local = {0};
        localtime_r(&moment, &local);
        is_utc &= local.tm_gmtoff == 0;
        g_string_append_printf(rows, "%s(%ld, %ld)", i ? ", " : "", moment, local.tm_gmtoff);
    }
    return is_utc ? NULL : g_strdup(rows->str);
}

gboolean smew_zone_follow_system(SmewDb db, GError **error)
{
    tzset();
    g_autofree char *offsets = system_offsets(), *name = smew_zone_system_name();
    if (name != NULL && set_engine(db, name, NULL))
        return TRUE;
    if (offsets == NULL)
        return set_engine(db, "UTC", error);
    g_autoptr(json_object) match = smew_db_select(
        db, NULL,
        "SELECT name FROM pg_timezone_names(), (VALUES %s) AS sample(moment, east) GROUP BY name "
        "HAVING bool_and(epoch(timezone(name, to_timestamp(moment))) - moment = east) "
        "ORDER BY name NOT LIKE 'Etc/%%', name NOT LIKE '%%/%%', name LIMIT 1",
        offsets);
    const char *alike = smew_json_text_at(smew_json_at(match, 0), 0);
    return set_engine(db, alike ? alike : "like the system's", error);
}

gboolean smew_zone_set(SmewDb db, const char *name, GError **error)
{
    g_setenv("TZ", name, TRUE);
    tzset();
    return set_engine(db, name, error);
}
