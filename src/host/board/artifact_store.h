/* artifact_store.h: artifacts, each with its chain of versions. A version is never changed once
 * written. */
#pragma once
#include "host/settings/settings.h"
#include "host/state/state.h"

/* [{id, kind, title, version, updated}], oldest change first, owned. `version` is the latest;
 * versions count from 1 with no gap. */
json_object *smew_artifacts_list(SmewState *state, GError **error);

/* {id, kind, title, version, latest, change, code, ref}, owned. `change` is "create", "update" or
 * "rewrite". `version` 0 is the latest. Fails with SMEW_ERROR_INPUT when there is no such one. */
json_object *smew_artifact_get(SmewState *state, const char *id, gint64 version, GError **error);

typedef struct {
    const char *id; /* NULL makes a new artifact */
    const char *kind, *title, *code, *change;
    gint64 after; /* fails unless this is still the latest version; 0 follows any */
} SmewArtifactVersion;

/* Appends a version that has been checked. Gives {id, version, ref}, owned. */
json_object *smew_artifact_add(SmewState *state, const SmewArtifactVersion *version,
                               GError **error);

/* Removes it, with all its versions. */
gboolean smew_artifact_remove(SmewState *state, const char *id, GError **error);

/* The path of a version's SVG in the workspace, owned. */
char *smew_artifact_picture(const SmewSettings *settings, const char *id, gint64 version);

/* Keeps the warnings among `notes`, on the query that gave its rows, as the `warnings` of every
 * version: a list of texts. */
gboolean smew_artifact_warn(SmewState *state, const char *id, json_object *notes, GError **error);
