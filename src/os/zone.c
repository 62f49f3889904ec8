#include "os/zone.h"

#include "os/files.h"
#include <stdlib.h>
#include <time.h>

char *smew_zone_folder(void)
{
    return g_file_test(SMEW_ZONE_FOLDER "/UTC", G_FILE_TEST_EXISTS)
               ? g_strdup(SMEW_ZONE_FOLDER)
               : smew_files_private("zoneinfo");
}

gboolean smew_zone_exists(const char *name)
{
    g_autofree char *folder = smew_zone_folder();
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_ascii_isupper(*name) && strchr(name, '.') == NULL &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *smew_zone_system_name(void)
{
    const char *variable = g_getenv("TZ");
    g_autofree char *given = variable ? g_strdup(variable + (*variable == ':'))
                                      : g_file_read_link("/etc/localtime", NULL);
    const char *folder = given ? strstr(given, "zoneinfo/") : NULL;
    const char *name = folder ? folder + strlen("zoneinfo/") : given;
    return name && smew_zone_exists(name) && !g_str_has_suffix(name, "UTC") ? g_strdup(name) : NULL;
}

char *smew_zone_today(const char *name)
{
    g_autofree char *folder = smew_zone_folder();
    g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(path);
    g_autoptr(GDateTime) now = zone ? g_date_time_new_now(zone) : g_date_time_new_now_local();
    return g_date_time_format(now, "%F");
}

char *smew_zone_describe(const char *name)
{
    char *known = name ? g_strdup(name) : smew_zone_system_name();
    if (known != NULL)
        return known;
    tzset();
    gboolean has_summer = daylight && !g_str_equal(tzname[0], tzname[1]);
    long east = -timezone / 60;
    if (east == 0 && !has_summer)
        return g_strdup("UTC");
    return g_strdup_printf("%s%s%s (UTC%c%02ld:%02ld)", tzname[0], has_summer ? "/" : "",
                           has_summer ? tzname[1] : "", east < 0 ? '-' : '+', labs(east) / 60,
                           labs(east) % 60);
}
