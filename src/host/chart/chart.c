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
static json_object *ask(const SmewAccess *access, SmewRequest *request, GError **error)
{
    const SmewSettings *settings = access->settings;
    gint64 seconds = settings->timeout_s > 0 ? settings->timeout_s : FALLBACK_TIMEOUT_S;
    request->deadline = g_get_monotonic_time() + seconds * G_USEC_PER_SEC;
    request->activity = "Drawing";
    request->task = access->task;

    g_autoptr(GError) cause = NULL;
    json_object *reply = smew_engine_ask(access->engine, PROGRAM, settings, request, &cause);
    if (g_error_matches(cause, SMEW_ERROR, SMEW_ERROR_QUERY_TIMEOUT))
        smew_fail(error, SMEW_ERROR_CHART,
                  "Drawing was stopped after %" G_GINT64_FORMAT " s (timeout_s). " LIGHTEN,
                  seconds);
    else if (g_error_matches(cause, SMEW_ERROR, SMEW_ERROR_QUERY_MEMORY))
        smew_fail(error, SMEW_ERROR_CHART, "Drawing ran out of memory (memory_mb). " LIGHTEN);
    else if (cause != NULL)
        g_propagate_error(error, g_steal_pointer(&cause));
    return reply;
}

gboolean smew_chart_fits(size_t size, GError **error)
{
    return size <= SMEW_CHART_MAX_BYTES ||
           smew_fail(error, SMEW_ERROR_CHART,
                     "The chart is %zu kB with its rows, and the limit is %zu kB. Aggregate the "
                     "rows, or keep only the columns that it draws.",
                     size / 1024, SMEW_CHART_MAX_BYTES / 1024);
}

/* Runs `job` on a table. */
static json_object *ask_about(const SmewAccess *access, json_object *job, json_object *table,
                              GError **error)
{
    if (!smew_chart_fits(strlen(smew_json_print(table)), error))
        return NULL;
    smew_json_set(job, "table", json_object_get(table));
    return ask(access, &(SmewRequest){.json = job}, error);
}

json_object *smew_chart_recommend(const SmewAccess *access, json_object *table, GError **error)
{
    g_autoptr(json_object) job = smew_job_new("recommend");
    return ask_about(access, job, table, error);
}

json_object *smew_chart_bind(const SmewAccess *access, json_object *table, const char *spec,
                             const char *title, GError **error)
{
    if (spec != NULL && !smew_chart_fits(strlen(spec), error))
        return NULL;
    g_autoptr(json_object) job = smew_job_new("bind");
    smew_json_set_text(job, "spec", spec);
    smew_json_set_text(job, "title", title);
    g_autoptr(json_object) reply = ask_about(access, job, table, error);
    if (reply != NULL && smew_json_text(reply, "code") == NULL)
        return smew_fail_null(error, SMEW_ERROR_CHART, "The drawing worker sent no spec.");
    return g_steal_pointer(&reply);
}

json_object *smew_chart_draw(const SmewAccess *access, const char *code, gboolean dark,
                             GError **error)
{
    if (!smew_chart_fits(strlen(code), error))
        return NULL;
    g_autoptr(json_object) job = smew_job_new("draw");
    smew_json_set_text(job, "code", code);
    smew_json_set_bool(job, "dark", dark);
    g_autoptr(json_object) reply = ask(access, &(SmewRequest){.json = job}, error);
    if (reply != NULL && smew_json_text(reply, "svg") == NULL)
        return smew_fail_null(error, SMEW_ERROR_CHART, "The drawing worker sent no picture.");
    return g_steal_pointer(&reply);
}

static gboolean collect(const void *bytes, size_t length, gpointer png,
                        GError **error G_GNUC_UNUSED)
{
    g_byte_array_append(png, bytes, (guint)length);
    return TRUE;
}

GBytes *smew_chart_png(const SmewAccess *access, const char *svg, int scale, GError **error)
{
    g_autoptr(json_object) job = smew_job_new("png");
    smew_json_set_int(job, "scale", scale);
    g_autoptr(GByteArray) png = g_byte_array_new();
    SmewRequest request = {.json = job,
                           .payload = svg,
                           .payload_length = strlen(svg),
                           .sink = collect,
                           .sink_data = png};
    g_autoptr(json_object) reply = ask(access, &request, error);
    return reply != NULL ? g_byte_array_free_to_bytes(g_steal_pointer(&png)) : NULL;
}
