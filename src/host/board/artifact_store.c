/* Two kinds of record:
 *   artifact          ID            {kind, title, version, warnings?}
 *   artifact-version  ID/VERSION    {title, change, code} */
#include "host/board/artifact_store.h"

#include "base/notes.h"
#include "base/text.h"

#define HEADS "artifact"
#define VERSIONS "artifact-version"

json_object *smew_artifacts_list(SmewState *state, GError **error)
{
    g_autoptr(json_object) records = smew_state_list(state, HEADS, NULL, error);
    if (records == NULL)
        return NULL;
    json_object *list = json_object_new_array();
    SMEW_JSON_EACH (record, records) {
        json_object *entry = smew_json_push(list, json_object_get(smew_json_get(record, "body")));
        smew_json_set_text(entry, "id", smew_json_text(record, "id"));
        smew_json_set_int(entry, "updated", smew_json_int(record, "updated", 0));
    }
    return list;
}

static json_object *must_get(SmewState *state, const char *kind, const char *key, GError **error)
{
    GError *cause = NULL;
    json_object *record = smew_state_get(state, kind, key, &cause);
    if (cause != NULL)
        g_propagate_error(error, cause);
    else if (record == NULL) {
        g_autofree char *shown = smew_text_shorten(key, 80);
        smew_fail(error, SMEW_ERROR_INPUT,
                  "There is no artifact \"%s\". Use an id from an earlier reply, or leave it out "
                  "to make a new artifact.",
                  shown);
    }
    return record;
}

static char *key_of(const char *id, gint64 version)
{
    return g_strdup_printf("%s/%" G_GINT64_FORMAT, id, version);
}

static json_object *identify(json_object *object, const char *id, gint64 version)
{
    g_autofree char *key = key_of(id, version);
    g_autofree char *ref = g_strconcat("smew://artifacts/", key, NULL);
    smew_json_set_text(object, "id", id);
    smew_json_set_int(object, "version", version);
    smew_json_set_text(object, "ref", ref);
    return object;
}

json_object *smew_artifact_get(SmewState *state, const char *id, gint64 version, GError **error)
{
    g_autoptr(json_object) head = must_get(state, HEADS, id, error);
    if (head == NULL)
        return NULL;
    gint64 latest = smew_json_int(head, "version", 0);
    gint64 wanted = version != 0 ? version : latest;
    g_autofree char *key = key_of(id, wanted);
    json_object *record = must_get(state, VERSIONS, key, error);
    if (record == NULL)
        return NULL;
    smew_json_set_text(record, "kind", smew_json_text(head, "kind"));
    smew_json_set_int(record, "latest", latest);
    if (smew_json_get(head, "warnings") != NULL)
        smew_json_set(record, "warnings", json_object_get(smew_json_get(head, "warnings")));
    return identify(record, id, wanted);
}

typedef struct {
    const SmewArtifactVersion *given;
    const char *id;
    gint64 number;
} Addition;

static gboolean append(SmewState *state, gpointer data, GError **error)
{
    Addition *addition = data;
    const SmewArtifactVersion *given = addition->given;
    g_autoptr(json_object) head =
        given->id != NULL ? must_get(state, HEADS, given->id, error) : json_object_new_object();
    if (head == NULL)
        return FALSE;
    gint64 latest = smew_json_int(head, "version", 0);
    if (given->after != 0 && given->after != latest)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "The artifact changed while this edit was being drawn. Send it again.");
    addition->number = latest + 1;
    smew_json_set_text(head, "kind", given->kind);
    smew_json_set_text(head, "title", given->title);
    smew_json_set_int(head, "version", addition->number);

    g_autoptr(json_object) record = json_object_new_object();
    smew_json_set_text(record, "title", given->title);
    smew_json_set_text(record, "change", given->change);
    smew_json_set_text(record, "code", given->code);
    g_autofree char *key = key_of(addition->id, addition->number);
    return smew_state_put(state, VERSIONS, key, record, error) &&
           smew_state_put(state, HEADS, addition->id, head, error);
}

json_object *smew_artifact_add(SmewState *state, const SmewArtifactVersion *version, GError **error)
{
    g_autofree char *fresh = g_strdup_printf("a%07x%07x", g_random_int() >> 4, g_random_int() >> 4);
    Addition addition = {.given = version, .id = version->id != NULL ? version->id : fresh};
    if (!smew_state_transact(state, append, &addition, error))
        return NULL;
    return identify(json_object_new_object(), addition.id, addition.number);
}

static gboolean remove_versions(SmewState *state, gpointer id, GError **error)
{
    g_autoptr(json_object) head = must_get(state, HEADS, id, error);
    for (gint64 version = smew_json_int(head, "version", 0); version > 0; version--) {
        g_autofree char *key = key_of(id, version);
        if (!smew_state_remove(state, VERSIONS, key, error))
            return FALSE;
    }
    return head != NULL && smew_state_remove(state, HEADS, id, error);
}

gboolean smew_artifact_remove(SmewState *state, const char *id, GError **error)
{
    return smew_state_transact(state, remove_versions, (gpointer)id, error);
}

char *smew_artifact_picture(const SmewSettings *settings, const char *id, gint64 version)
{
    return g_strdup_printf("%s/charts/%s-v%" G_GINT64_FORMAT ".svg", settings->workspace_dir, id,
                           version);
}

gboolean smew_artifact_warn(SmewState *state, const char *id, json_object *notes, GError **error)
{
    g_autoptr(json_object) warnings = json_object_new_array();
    SMEW_JSON_EACH (note, notes)
        if (smew_note_is_warning(note))
            smew_json_push_text(warnings, smew_json_text(note, "message"));
    if (smew_json_length(warnings) == 0)
        return TRUE;
    g_autoptr(json_object) head = must_get(state, HEADS, id, error);
    if (head == NULL)
        return FALSE;
    smew_json_set(head, "warnings", json_object_get(warnings));
    return smew_state_put(state, HEADS, id, head, error);
}
