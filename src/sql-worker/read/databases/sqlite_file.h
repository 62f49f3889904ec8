/* sqlite_file.h: a SQLite database and its -wal file, opened from descriptors. Nothing is written
 * or created, not even the -shm file that an ordinary reader needs. */
#pragma once
#include "sql-worker/read/reader.h"
#include <sqlite3.h>

typedef struct SmewSqlite SmewSqlite;

/* Holds a reader's lock until it is freed. `file` is borrowed. */
SmewSqlite *smew_sqlite_open(const SmewInputFile *file, GError **error);
void smew_sqlite_free(SmewSqlite *sqlite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSqlite, smew_sqlite_free)

/* Borrowed. */
sqlite3 *smew_sqlite_handle(const SmewSqlite *sqlite);

/* Whether a writer has moved its log into the database since it was opened. Writers learn of
 * readers through the -shm file, so they do not wait, and what was read may mix two versions. */
gboolean smew_sqlite_overtaken(const SmewSqlite *sqlite);

/* Whether a rollback journal lies beside it that no running writer owns. */
gboolean smew_sqlite_has_stray_journal(const SmewSqlite *sqlite);
