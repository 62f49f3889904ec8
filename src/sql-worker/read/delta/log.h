/* log.h: replays the log of a Delta Lake table, as its PROTOCOL.md lays down. */
#pragma once
#include "sql-worker/read/reader.h"

typedef struct SmewDeltaLog SmewDeltaLog;

SmewDeltaLog *smew_delta_log_new(void);
void smew_delta_log_free(SmewDeltaLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewDeltaLog, smew_delta_log_free)

/* Applies the actions of a commit or a checkpoint, which are a line of JSON each. FALSE for a line
 * that is not. */
gboolean smew_delta_log_add_lines(SmewDeltaLog *log, const char *text, size_t length,
                                  gboolean is_checkpoint);

/* The same for input->files: a checkpoint with its sidecars, if there is one, and then the commits.
 */
gboolean smew_delta_log_add_files(SmewDeltaLog *log, const SmewInput *input, SmewDb db,
                                  GError **error);

/* The table as the log leaves it, owned: {live: [{path, partition}], declared}, where `declared` is
 * for smew_delta_columns(). Fails if its rows cannot be had without a feature that smew lacks. */
json_object *smew_delta_log_state(const SmewDeltaLog *log, GError **error);
