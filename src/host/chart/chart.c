#include "host/chart/chart.h"

#define PROGRAM "smew-draw"
/* Drawing is limited even where queries are not. */
#define FALLBACK_TIMEOUT_S 60

#define LIGHTEN "Aggregate in SQL, or simplify the spec."

void smew_chart_warm(const SmewAccess *access)
{
    smew_pool_warm(smew_engine_pool(access->engine, PROGRAM));
}

/* The pool words a stopped job for queries; here the spec is the cause. */
static gboolean ask(const SmewAccess *access, SmewRequest *request, GError **error)
{
    const SmewSettings *settings = access->settings;
    gint64 seconds = settings->timeout_s > 0 ? settings->timeout_s : FALLBACK_TIMEOUT_S;
    request->deadline = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    request->activity = "Drawing";
    request->task = access->task;

    g_autoptr(GError) cause = NULL;
    gboolean done = smew_engine_ask(access->engine, PROGRAM, settings, request, &cause);
    if (g_error_matches(cause, SMEW_ERROR, SMEW_ERROR_QUERY_TIMEOUT))
        smew_fail(error, SMEW_ERROR_CHART,
                  "Drawing was stopped after %" G_GINT64_FORMAT " s (timeout_s). " LIGHTEN,
                  seconds);
    else if (g_error_matches(cause, SMEW_ERROR, SMEW_ERROR_QUERY_MEMORY))
        smew_fail(error, SMEW_ERROR_CHART, "Drawing ran out of memory (memory_mb). " LIGHTEN);
    else if (cause != NULL)
        g_propagate_error(error, g_steal_pointer(&cause));
    return done;
}

gboolean smew_chart_fits(size_t size, GError **error)
{
    return size <= SMEW_CHART_MAX_BYTES ||
           smew_fail(error, SMEW_ERROR_CHART,
                     "The chart is %zu kB with its rows, and the limit is %zu kB. Aggregate the "
                     "rows, or keep only the columns that it draws.",
                     size / 1024, SMEW_CHART_MAX_BYTES / 1024);
}

json_object *smew_chart_bind(const SmewAccess *access, json_object *table, const char *spec,
                             const char *title, GError **error)
{
    g_auto(SmewBound) bound = {0};
    if ((spec != NULL && !smew_chart_fits(strlen(spec), error)) ||
        !smew_chart_fits(smew_json_size(table), error) ||
        !ask(access,
             &(SmewRequest){.job = smew_job_bind(&(SmewBindJob){table, spec, title}, &bound)},
             error))
        return NULL;
    return smew_message_pack(&SmewBound_layout, &bound, NULL);
}

json_object *smew_chart_draw(const SmewAccess *access, const char *code, gboolean dark,
                             GError **error)
{
    return smew_chart_draw_at(access, code, dark, 0, error);
}

json_object *smew_chart_draw_at(const SmewAccess *access, const char *code, gboolean dark,
                                int width, GError **error)
{
    g_auto(SmewDrawn) drawn = {0};
    if (!smew_chart_fits(strlen(code), error) ||
        !ask(access,
             &(SmewRequest){.job = smew_job_draw(&(SmewDrawJob){code, dark, width}, &drawn)},
             error))
        return NULL;
    return smew_message_pack(&SmewDrawn_layout, &drawn, NULL);
}

static gboolean collect(const void *bytes, size_t length, gpointer png,
                        GError **error G_GNUC_UNUSED)
{
    g_byte_array_append(png, bytes, (guint)length);
    return TRUE;
}

GBytes *smew_chart_png(const SmewAccess *access, const char *svg, int scale, GError **error)
{
    g_autoptr(GByteArray) png = g_byte_array_new();
    SmewRequest request = {smew_job_png(&(SmewPngJob){svg, scale}, NULL), .sink = collect,
                           .sink_data = png};
    return ask(access, &request, error) ? g_byte_array_free_to_bytes(g_steal_pointer(&png)) : NULL;
}
