/* smew-draw: the worker that reads chart specs and draws them. */
#include "draw-worker/png.h"
#include "draw-worker/script.h"

#include <stdlib.h>
#include <time.h>

static gboolean prepare(GError **error)
{
    /* A zone without summer time, in which every wall time exists once. */
    setenv("TZ", "UTC0", TRUE);
    tzset();
    return smew_script_load(error);
}

static const SmewHandler handlers[] = {
    SMEW_HANDLER(bind, smew_script_bind),
    SMEW_HANDLER(draw, smew_script_draw),
    SMEW_HANDLER(png, smew_png_paint),
    {0},
};

int main(void)
{
    static const SmewHandler *const lists[] = {handlers, NULL};
    /* For PNG: librsvg and fonts, which a bundle has in lib/smew. */
    static const char *system_paths[] = {
        NULL,
        "/etc/ld.so.cache",
        "/lib",
        "/lib64",
        "/usr/lib",
        "/usr/lib64",
        "/etc/fonts",
        "/usr/share/fontconfig",
        "/usr/share/fonts",
        "/usr/local/share/fonts",
        "/var/cache/fontconfig",
        NULL,
    };
    static const SmewProgram program = {.name = "smew-draw",
                                        .handlers = lists,
                                        .prepare = prepare,
                                        .rest = smew_script_collect,
                                        .system_paths = system_paths};
    system_paths[0] = smew_files_private("");
    return smew_program_main(&program);
}
