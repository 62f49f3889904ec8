/* Artifacts, for the panel. New versions come through the tool show_artifact. */
#include "host/board/artifact_store.h"
#include "host/board/board.h"
#include "host/chart/chart.h"
#include "host/pages/pages.h"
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

static void add_warnings(json_object *title, json_object *warnings)
{
    g_autoptr(GString) subtitle = g_string_new(smew_json_text(title, "subtitle"));
    SMEW_JSON_EACH (line, smew_json_get(title, "subtitle"))
        g_string_append_printf(subtitle, " %s", json_object_get_string(line));
    SMEW_JSON_EACH (warning, warnings)
        g_string_append_printf(subtitle, " Warning: %s", json_object_get_string(warning));
    smew_json_set_text(title, "subtitle", g_strchug(subtitle->str));
}

/* Its spec, with the artifact's warnings, and its title if the spec has none. Owned. */
static char *titled_code(json_object *artifact)
{
    enum { MAX_DEPTH = 128 };
    const char *code = smew_json_text(artifact, "code");
    g_autoptr(json_object) spec = smew_json_parse(code, -1, MAX_DEPTH, NULL);
    if (!json_object_is_type(spec, json_type_object))
        return g_strdup(code);
    json_object *title = smew_json_get(spec, "title");
    if (!json_object_is_type(title, json_type_object)) {
        json_object *text = json_object_get(title);
        smew_json_set(title = smew_json_set(spec, "title", json_object_new_object()), "text", text);
    }
    if (smew_json_get(title, "text") == NULL || smew_json_is(title, "text", ""))
        smew_json_set_text(title, "text", smew_json_text(artifact, "title"));
    if (smew_json_get(artifact, "warnings") != NULL)
        add_warnings(title, smew_json_get(artifact, "warnings"));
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
