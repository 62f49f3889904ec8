/* Reading artifacts for the panel. New versions come through the tool show_artifact. */
#include "doors/console/console.h"
#include "host/chart/chart.h"
#include "host/chart/pages.h"
#include "host/tools/artifact/store.h"

json_object *smew_console_artifacts(const SmewVisit *visit, GError **error)
{
    return smew_artifacts_list(visit->call->state, error);
}

json_object *smew_console_artifact(const SmewVisit *visit, GError **error)
{
    if (visit->id == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no artifact's `id`.");
    return smew_artifact_get(visit->call->state, visit->id,
                             smew_json_int(visit->body, "version", 0), error);
}

/* Gives {svg} or {html}, as `format` asks. */
json_object *smew_console_export_artifact(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) artifact = smew_console_artifact(visit, error);
    if (artifact == NULL)
        return NULL;
    const char *code = smew_json_text(artifact, "code");
    if (smew_json_is(visit->body, "format", "svg"))
        return smew_chart_draw(&visit->call->access, code, FALSE, error);
    g_autofree char *page = smew_chart_page(code, NULL);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, "html", page);
    return reply;
}
