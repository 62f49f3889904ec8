/* sqlite_file.h: a SQLite database and its -wal or -journal file, opened from descriptors. Nothing
 * is written or created there, not even the -shm file that an ordinary reader needs. */
#pragma once
#include "sql-worker/read/reader.h"
#include <sqlite3.h>

typedef struct SmewSqlite SmewSqlite;

/* Shows one commit, and holds a reader's lock, until it is freed. The descriptors of `file` must
 * stay open until then. */
SmewSqlite *smew_sqlite_open(const SmewInputFile *file, GError **error);
void smew_sqlite_free(SmewSqlite *sqlite);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSqlite, smew_sqlite_free)

/* Borrowed. */
sqlite3 *smew_sqlite_handle(const SmewSqlite *sqlite);

/* Whether a writer has moved its log into the database since it was opened. Writers learn of
 * readers through the -shm file, so they do not wait, and what was read may mix two versions. */
gboolean smew_sqlite_overtaken(const SmewSqlite *sqlite);

/* Whether it was opened from this same file. */
gboolean smew_sqlite_is_of(const SmewSqlite *sqlite, const SmewInputFile *file);

/* Whether the file holds half of a write that was cut off, which reads do not show. */
gboolean smew_sqlite_was_rolled_back(const SmewSqlite *sqlite);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* NULL on failure, which sqlite3_step() takes as one. */
sqlite3_stmt *smew_sqlite_prepare(sqlite3 *handle, const char *sql);

/* A column of the current row, borrowed; "" for NULL. */
const char *smew_sqlite_text(sqlite3_stmt *statement, int column);
