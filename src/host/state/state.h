/* state.h: what users store: one project's JSON records by kind and id, in a SQLite file that all
 * projects and processes share. The file is opened on first use, and made or upgraded on the first
 * write. Any thread may call. Failures are SMEW_ERROR_STATE, and leave the records as they were. */
#pragma once
#include "base/error.h"

typedef struct SmewState SmewState;

/* The project is the set of `paths`: true paths, in any order, ending with NULL. */
SmewState *smew_state_new(const char *file, const char *const *paths);
void smew_state_free(SmewState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewState, smew_state_free)

/* The record, owned by the caller. NULL without an error when there is none. */
json_object *smew_state_get(SmewState *state, const char *kind, const char *id, GError **error);

/* [{id, updated, body}], oldest change first, owned. `updated` is in milliseconds since 1970.
 * `members` (ends with NULL) names the only members of each body to give; NULL gives all. */
json_object *smew_state_list(SmewState *state, const char *kind, const char *const *members,
                             GError **error);

gboolean smew_state_put(SmewState *state, const char *kind, const char *id, json_object *body,
                        GError **error);
gboolean smew_state_remove(SmewState *state, const char *kind, const char *id, GError **error);

/* Runs `work` with no other writer in between, and keeps all its writes or, on FALSE, none. */
typedef gboolean (*SmewStateWork)(SmewState *state, gpointer data, GError **error);
gboolean smew_state_transact(SmewState *state, SmewStateWork work, gpointer data, GError **error);

/* Format 1 kept no projects. Its charts, pins, conversations and filter lie in the project without
 * a PATH, until another adopts them. This counts those that this project could: {kind: count},
 * owned, and empty when there are none. */
json_object *smew_state_adoptable(SmewState *state, GError **error);

/* Moves them into this project, each with its parts: the records whose kind ends in /ID or whose id
 * starts with ID/. Where the project has a record of that kind and id, its own stays. */
gboolean smew_state_adopt(SmewState *state, GError **error);
