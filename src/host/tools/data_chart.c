#include "host/tools/data_chart.h"

#include "host/board/artifact_store.h"
#include "host/chart/chart.h"
#include "host/query/query.h"
#include "host/registry/service.h"
#include "host/tools/chart_words.h"

json_object *smew_data_chart_spec(SmewCall *call, const char *sql, const char *spec,
                                  const char *title, GError **error)
{
    smew_chart_warm(&call->access);
    SmewLimits limits = {.rows = call->access.settings->chart_row_cap};
    g_autoptr(json_object) answer = smew_query_run(call, sql, SMEW_POLICY_READ, &limits, error);
    if (answer == NULL)
        return NULL;
    json_object *table = smew_json_get(answer, "result");
    if (smew_json_bool(table, "truncated"))
        return smew_fail_null(error, SMEW_ERROR_CHART,
                              "The query gives more than %" G_GINT64_FORMAT
                              " rows (chart_row_cap), "
                              "and a chart of some of them would mislead. Aggregate in SQL with "
                              "GROUP BY, or take a sample with USING SAMPLE.",
                              limits.rows);

    json_object *chart = smew_chart_bind(&call->access, table, spec, title, error);
    if (chart == NULL)
        return NULL;
    json_object *notes = smew_notes_of(answer);
    smew_notes_merge(notes, smew_json_get(chart, "notes"));
    smew_json_set(chart, "notes", json_object_get(notes));
    smew_json_set_int(chart, "row_count", (gint64)smew_json_length(smew_json_get(table, "rows")));
    return chart;
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    SmewPluginFunc show = smew_registry_service(call->registry, "artifact.show");
    if (show == NULL)
        return smew_fail_null(
            error, SMEW_ERROR_SERVICE_MISSING,
            "Charts need the artifact plugin, which is off. The operator turns it "
            "on with `plugins = data;artifact` in %s. Until then, use data_query.",
            call->access.settings->config_file);

    json_object *given = smew_json_get(arguments, "vega_lite_spec");
    const char *spec = json_object_is_type(given, json_type_object)
                           ? smew_json_print(given)
                           : smew_json_text(arguments, "vega_lite_spec");
    const char *title = smew_json_text(arguments, "title");
    g_autoptr(json_object) chart =
        smew_data_chart_spec(call, smew_json_text(arguments, "sql"), spec, title, error);
    if (chart == NULL)
        return NULL;

    g_autoptr(json_object) request = json_object_new_object();
    smew_json_set_text(request, "kind", "vega-lite");
    smew_json_set_text(request, "code", smew_json_text(chart, "code"));
    smew_json_set_text(request, "title", title != NULL ? title : "");
    g_autoptr(json_object) shown = smew_service_run(show, call, request, error);
    if (shown == NULL)
        return NULL;
    /* For the console's panel. Another plugin's artifact is not in the store. */
    if (smew_json_text(shown, "id") != NULL)
        smew_artifact_warn(call->state, smew_json_text(shown, "id"), smew_json_get(chart, "notes"),
                           NULL);

    json_object *reply = json_object_new_object();
    smew_notes_merge(smew_notes_of(reply), smew_json_get(chart, "notes"));
    smew_notes_merge(smew_notes_of(reply), smew_json_get(shown, "notes"));
    smew_json_set_text(reply, "id", smew_json_text(shown, "id"));
    smew_json_set_int(reply, "version", smew_json_int(shown, "version", 1));
    smew_json_set_text(reply, "ref", smew_json_text(shown, "ref"));
    smew_json_set_text(reply, "path", smew_json_text(shown, "path"));
    smew_json_set_int(reply, "row_count", smew_json_int(chart, "row_count", 0));
    g_autofree char *drawn = smew_chart_words(smew_json_text(chart, "code"));
    smew_json_set_text(reply, "drawn", drawn);
    return reply;
}

static const SmewShape params[] = {
    {.name = "sql",
     .type = SMEW_FIELD_TEXT,
     .required = TRUE,
     .help = "A row for each mark. Aggregate and order here."},
    {.name = "vega_lite_spec",
     .type = SMEW_FIELD_OBJECT_OR_TEXT,
     .help = "`mark` and `encoding` only, with columns as fields. Omit to have one chosen."},
    {.name = "title", .type = SMEW_FIELD_TEXT},
    {0},
};

const SmewTool smew_tool_data_chart = {
    .name = "data_chart",
    .title = "Chart a query",
    .help = "Draw a query's rows as a Vega-Lite chart. `path` is its SVG; `drawn` describes it.",
    .effect = SMEW_EFFECT_ADDS,
    .draws_chart = TRUE,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("id", TEXT)}, {SMEW_FIELD("version", INT)},
                          {SMEW_FIELD("ref", TEXT)}, {SMEW_FIELD("path", TEXT)},
                          {SMEW_FIELD("row_count", INT)}, {SMEW_FIELD("drawn", TEXT)}),
    .run = run,
};
