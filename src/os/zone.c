#include "os/zone.h"

#include <stdlib.h>
#include <time.h>

#define ZONE_FOLDER "/usr/share/zoneinfo"

gboolean smew_zone_exists(const char *name)
{
    g_autofree char *path = g_build_filename(ZONE_FOLDER, name, NULL);
    return g_ascii_isupper(*name) && strchr(name, '.') == NULL &&
           g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

char *smew_zone_describe(const char *name)
{
    if (name != NULL)
        return g_strdup(name);
    tzset();
    gboolean has_summer = daylight && !g_str_equal(tzname[0], tzname[1]);
    long east = -timezone / 60;
    return g_strdup_printf("%s%s%s (UTC%c%02ld:%02ld)", tzname[0], has_summer ? "/" : "",
                           has_summer ? tzname[1] : "", east < 0 ? '-' : '+', labs(east) / 60,
                           labs(east) % 60);
}
