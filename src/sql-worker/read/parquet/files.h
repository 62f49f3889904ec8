/* files.h: the Parquet files of one table, sorted by their footers into groups. */
#pragma once
#include "sql-worker/read/group.h"

typedef struct {
    GPtrArray *groups; /* of SmewGroup */
    gint64 rows;
    GArray *twins; /* of guint: files that have rows, and the same footer as another */
} SmewParquetFiles;

/* Fills a zeroed `files`. A merged table leaves out a file that cannot be read, with a note; any
 * other fails. */
gboolean smew_parquet_files_read(SmewLoad *load, SmewParquetFiles *files, GError **error);
void smew_parquet_files_clear(SmewParquetFiles *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewParquetFiles, smew_parquet_files_clear)

/* The relation that reads one file. Owned. */
char *smew_parquet_relation(const SmewInputFile *file);
