/* scratch.h: files that a job makes in the worker's private folder, to hand to the host. */
#pragma once
#include "sql-worker/duckdb/db.h"

/* Owned by the caller. Any earlier file of that name is removed. */
char *smew_scratch_path(const char *name);

/* Sends the file's bytes ahead of the reply, and removes it. */
gboolean smew_scratch_send(const char *path, GError **error);

/* Sets SMEW_ERROR_WRITE_FAILED from an errno, and returns FALSE. */
gboolean smew_scratch_fail(int cause, GError **error);

/* Runs a statement that gives a count of rows. Gives that, or -1. The engine's failure to
 * write becomes SMEW_ERROR_WRITE_FAILED. */
gint64 smew_scratch_write(SmewDb db, const char *sql, GError **error);
