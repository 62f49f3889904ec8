#include "doors/cli/progress.h"

#include "doors/cli/cells.h"
#include "doors/cli/print.h"

#include <unistd.h>

static struct {
    gint64 started, quiet_since;
    gboolean shown, paused;
} line;

static void show(const char *activity, double fraction, G_GNUC_UNUSED gpointer data)
{
    gint64 now = g_get_monotonic_time();
    if (line.paused || now - line.quiet_since < G_USEC_PER_SEC)
        return;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "%.1f s  ", (double)(now - line.started) / G_USEC_PER_SEC);
    smew_cells_append_safe(text, activity ? activity : "Working", -1, FALSE);
    if (fraction >= 0)
        g_string_append_printf(text, "  %.0f%%", 100 * MIN(fraction, 1));

    int width = 0;
    const char *end = smew_cells_take(text->str, smew_print_window(STDERR_FILENO) - 1, &width);
    fprintf(stderr, "\r%.*s\033[K", (int)(end - text->str), text->str);
    line.shown = TRUE;
}

SmewTask *smew_progress_task(void)
{
    line.started = line.quiet_since = g_get_monotonic_time();
    line.paused = FALSE;
    gboolean can_redraw = isatty(STDERR_FILENO) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
    return smew_task_new(can_redraw ? show : NULL, NULL);
}

void smew_progress_clear(void)
{
    if (line.shown)
        fputs("\r\033[K", stderr);
    line.shown = FALSE;
    line.quiet_since = g_get_monotonic_time();
}

void smew_progress_pause(gboolean paused)
{
    smew_progress_clear();
    line.paused = paused;
}
