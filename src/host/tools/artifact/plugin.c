/* A version is drawn before it is stored, so every stored version is one that draws. */
#include "host/tools/artifact/plugin.h"

#include "base/text.h"
#include "host/board/artifact_store.h"
#include "host/chart/chart.h"
#include "host/pages/pages.h"
#include "host/registry/service.h"

#include <errno.h>

#define MAX_TITLE_BYTES 200
#define ARGUMENT_DEPTH 128

static char *apply_edit(const char *code, json_object *edit, GError **error)
{
    const char *old = smew_json_text(edit, "old");
    const char *found = *old != '\0' ? strstr(code, old) : NULL;
    if (found == NULL) {
        g_autofree char *start = smew_text_shorten(code, 600);
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "`edit.old` is not in the latest version. Copy it exactly, or send "
                              "`code` to rewrite the whole. That version starts: %s",
                              start);
    }
    if (strstr(found + 1, old) != NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "`edit.old` is in the latest version more than once. Include more of "
                              "the text around it.");
    g_autofree char *before = g_strndup(code, found - code);
    return g_strconcat(before, smew_json_text(edit, "new"), found + strlen(old), NULL);
}

/* The code of the new version. `latest` is NULL for a new artifact. */
static char *code_for(json_object *arguments, json_object *latest, GError **error)
{
    json_object *code = smew_json_get(arguments, "code");
    json_object *edit = smew_json_get(arguments, "edit");
    if ((code == NULL) == (edit == NULL) || (edit != NULL && latest == NULL))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "Give `code` to create an artifact, `id` and `code` to rewrite one, "
                              "or `id` and `edit` to update one.");
    if (edit != NULL)
        return apply_edit(smew_json_text(latest, "code"), edit, error);
    const char *text = smew_json_text(arguments, "code");
    return g_strdup(text != NULL ? text : smew_json_print(code));
}

static gboolean save_picture(const SmewCall *call, json_object *reply, const char *svg,
                             GError **error)
{
    g_autofree char *path = smew_artifact_picture(
        call->access.settings, smew_json_text(reply, "id"), smew_json_int(reply, "version", 0));
    g_autofree char *folder = g_path_get_dirname(path);
    g_autoptr(GError) cause = NULL;
    if (g_mkdir_with_parents(folder, 0700) != 0 ||
        !g_file_set_contents_full(path, svg, -1, G_FILE_SET_CONTENTS_NONE, 0600, &cause))
        return smew_fail(error, SMEW_ERROR_WRITE_FAILED,
                         "The chart is stored as %s, but its picture was not saved in %s: %s.",
                         smew_json_text(reply, "ref"), folder,
                         cause != NULL ? cause->message : g_strerror(errno));
    smew_json_set_text(reply, "path", path);
    return TRUE;
}

typedef struct {
    const SmewAccess *access;
    const char *svg;
    GError *failure;
} Picture;

static gpointer make_png(gpointer data)
{
    Picture *picture = data;
    /* At its own size, since a model pays for a picture by the pixel. */
    return smew_chart_png(picture->access, picture->svg, 1, &picture->failure);
}

/* Stores the version, and gives the door what it can show beside the reply. The PNG is made while
 * the store waits for the disk. */
static json_object *store_and_present(SmewCall *call, const SmewArtifactVersion *version,
                                      json_object *drawn, GError **error)
{
    Picture picture = {.access = &call->access, .svg = smew_json_text(drawn, "svg")};
    GThread *painter = call->attachments != NULL ? g_thread_new("png", make_png, &picture) : NULL;
    g_autoptr(json_object) reply = smew_artifact_add(call->state, version, error);
    gboolean saved = reply != NULL && save_picture(call, reply, picture.svg, error);
    g_autoptr(GBytes) png = painter != NULL ? g_thread_join(painter) : NULL;
    g_autoptr(GError) cause = picture.failure;
    if (!saved)
        return NULL;

    smew_json_set_bool(reply, "ok", TRUE);
    smew_json_set_text(reply, "message", "The chart was drawn without errors, and stored.");
    smew_notes_merge(smew_notes_of(reply), smew_json_get(drawn, "notes"));
    if (call->extras != NULL)
        smew_json_set_text(smew_json_set(call->extras, SMEW_CHART_EXTRA, json_object_new_object()),
                           "code", version->code);
    if (png != NULL)
        smew_call_attach(call, "image/png", png);
    if (cause != NULL)
        smew_notes_add(smew_notes_of(reply), "chart_picture", "No picture is attached. %s",
                       cause->message);
    return g_steal_pointer(&reply);
}

static json_object *show(SmewCall *call, json_object *arguments, GError **error)
{
    const char *id = smew_json_text(arguments, "id");
    g_autoptr(json_object) latest =
        id != NULL ? smew_artifact_get(call->state, id, 0, error) : NULL;
    if (id != NULL && latest == NULL)
        return NULL;
    g_autofree char *code = code_for(arguments, latest, error);
    g_autoptr(json_object) drawn =
        code != NULL ? smew_chart_draw(&call->access, code, FALSE, error) : NULL;
    if (drawn == NULL)
        return NULL;

    gboolean edited = smew_json_get(arguments, "edit") != NULL;
    const char *given = smew_json_text(arguments, "title");
    const char *kept = latest != NULL ? smew_json_text(latest, "title") : "";
    g_autofree char *title = smew_text_shorten(given != NULL ? given : kept, MAX_TITLE_BYTES);
    SmewArtifactVersion version = {
        .id = id,
        .kind = smew_json_text(arguments, "kind"),
        .title = title,
        .code = code,
        .change = id == NULL ? "create" : (edited ? "update" : "rewrite"),
        .after = edited ? smew_json_int(latest, "version", 0) : 0,
    };
    return store_and_present(call, &version, drawn, error);
}

static json_object *refusal(const GError *cause)
{
    json_object *reply = json_object_new_object();
    smew_json_set_bool(reply, "ok", FALSE);
    json_object *failure = smew_json_set(reply, "error", smew_error_to_json(cause));
    smew_json_set_text(reply, "message", smew_json_text(failure, "message"));
    return reply;
}

static json_object *run_tool(SmewCall *call, json_object *arguments, GError **error G_GNUC_UNUSED)
{
    g_autoptr(GError) cause = NULL;
    json_object *reply = show(call, arguments, &cause);
    return reply != NULL ? reply : refusal(cause);
}

static const char *const kinds[] = {"vega-lite", NULL};

static const SmewShape edit_members[] = {
    {SMEW_FIELD("old", TEXT), .required = TRUE},
    {SMEW_FIELD("new", TEXT), .required = TRUE},
    {0},
};

static const SmewShape params[] = {
    {SMEW_FIELD("kind", TEXT), .required = TRUE, .choices = kinds},
    {SMEW_FIELD("code", OBJECT_OR_TEXT)},
    {SMEW_FIELD("title", TEXT)},
    {SMEW_FIELD("id", TEXT)},
    {SMEW_FIELD("edit", OBJECT), .members = edit_members,
     .help = "With id, in place of code: one replacement in its text."},
    {0},
};

static const SmewTool tool = {
    .name = "show_artifact",
    .title = "Show a chart from a spec",
    .help = "Draws a Vega-Lite spec that holds its rows, or adds a version to chart `id`.",
    .effect = SMEW_EFFECT_ADDS,
    .draws_chart = TRUE,
    .params = params,
    .output = SMEW_FIELDS({SMEW_FIELD("ok", BOOL)}, {SMEW_FIELD("id", TEXT)},
                          {SMEW_FIELD("version", INT)}, {SMEW_FIELD("message", TEXT)},
                          {SMEW_FIELD("ref", TEXT)}, {SMEW_FIELD("path", TEXT)}),
    .run = run_tool,
};

static char *run_service(SmewPluginCall *call, const char *text)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_object) arguments = smew_json_parse(text, -1, ARGUMENT_DEPTH, &cause);
    g_autoptr(json_object) reply =
        arguments != NULL ? smew_tool_run(&tool, smew_service_call(call), arguments, &cause) : NULL;
    if (reply == NULL)
        reply = refusal(cause);
    return strdup(smew_json_print(reply));
}

void smew_artifact_plugin_register(SmewRegistry *registry)
{
    smew_registry_add_tool(registry, &tool);
    smew_registry_add_service(registry, "artifact", "show", run_service);
}
