/* state.h: what users store: JSON records by kind and id, in one SQLite file that several
 * processes share. The file is opened on first use, and made on the first write. Any thread may
 * call. Failures are SMEW_ERROR_STATE, and leave the stored records as they were. */
#pragma once
#include "base/error.h"

typedef struct SmewState SmewState;

SmewState *smew_state_new(const char *file);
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
