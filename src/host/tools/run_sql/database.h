/* database.h: an existing database and its logs, as all that a writer is granted. A right to make
 * or remove a file would cover its whole folder, so the logs are made and removed here. */
#pragma once
#include "base/error.h"

typedef struct SmewDatabase SmewDatabase;

/* `folder` is borrowed until the database is freed. `path` is the file's true path.
 * Fails with SMEW_ERROR_WRITE_FAILED. */
SmewDatabase *smew_database_open(int folder, const char *path, GError **error);

/* Removes the logs that are empty, unless another program is using the database. */
void smew_database_free(SmewDatabase *database);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewDatabase, smew_database_free)

/* Of int: the file, then its logs. Borrowed. */
const GArray *smew_database_files(const SmewDatabase *database);

/* By its first bytes. */
gboolean smew_database_is_duckdb(const SmewDatabase *database);

/* Whether another program has since removed a log, as it does at each commit. A writer that failed
 * may then succeed with the database opened afresh. */
gboolean smew_database_lost_a_log(const SmewDatabase *database);

/* Whether a new file of this name is to be DuckDB's. */
gboolean smew_database_is_named_duckdb(const char *path);
