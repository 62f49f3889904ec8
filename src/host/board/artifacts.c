/* Artifacts, for the panel. New versions come through the tool show_artifact. */
#include "host/board/artifact_store.h"
#include "host/board/board.h"
#include "host/chart/chart.h"
#include "host/chart/pages.h"
#include <glib/gstdio.h>

json_object *smew_board_artifacts(const SmewVisit *visit, GError **error)
{
    return smew_artifacts_list(visit->call->state, error);
}

json_object *smew_board_artifact(const SmewVisit *visit, GError **error)
{
    if (visit->id == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no artifact's `id`.");
    return smew_artifact_get(visit->call->state, visit->id,
                             smew_json_int(visit->body, "version", 0), error);
}

/* Its spec, which takes the artifact's title if it has none of its own. Owned. */
static char *titled_code(json_object *artifact)
{
    enum { MAX_DEPTH = 128 };
    const char *code = smew_json_text(artifact, "code"), *name = smew_json_text(artifact, "title");
    g_autoptr(json_object) spec = smew_json_parse(code, -1, MAX_DEPTH, NULL);
    json_object *title = smew_json_get(spec, "title");
    gboolean has_parts = json_object_is_type(title, json_type_object);
    json_object *text = has_parts ? smew_json_get(title, "text") : title;
    if (spec == NULL || name == NULL || *name == '\0' || (text && *json_object_get_string(text)))
        return g_strdup(code);
    smew_json_set_text(has_parts ? title : spec, has_parts ? "text" : "title", name);
    return g_strdup(smew_json_print(spec));
}

/* Gives {svg}, {html} or {json}, as `format` asks. */
json_object *smew_board_export_artifact(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) artifact = smew_board_artifact(visit, error);
    if (artifact == NULL)
        return NULL;
    g_autofree char *code = titled_code(artifact);
    if (smew_json_is(visit->body, "format", "svg"))
        return smew_chart_draw(&visit->call->access, code, FALSE, error);
    gboolean is_spec = smew_json_is(visit->body, "format", "json");
    g_autofree char *page = is_spec ? NULL : smew_chart_page(code, NULL);
    json_object *reply = json_object_new_object();
    smew_json_set_text(reply, is_spec ? "json" : "html", is_spec ? code : page);
    return reply;
}

/* Its pictures lie where show_artifact saved them. */
json_object *smew_board_remove_artifact(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) artifact = smew_board_artifact(visit, error);
    if (artifact == NULL || !smew_artifact_remove(visit->call->state, visit->id, error))
        return NULL;
    for (gint64 version = smew_json_int(artifact, "latest", 0); version > 0; version--) {
        g_autofree char *path =
            smew_artifact_picture(visit->call->access.settings, visit->id, version);
        g_unlink(path);
    }
    return json_object_new_object();
}
