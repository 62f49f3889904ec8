/* records.h: a JSON file's records as plain UTF-8, in a file that the engine can read. */
#pragma once
#include "sql-worker/read/json/outline.h"
#include "sql-worker/read/reader.h"

typedef struct {
    char *path;
    gboolean is_copy; /* in the private folder, and removed with the records */
    SmewOutline outline;
} SmewRecords;

/* Unpacks, decodes and, if `unwraps`, takes the one array of records out of its wrapper. */
SmewRecords *smew_records_find(const SmewInputFile *file, const char *encoding, gboolean unwraps,
                               json_object *notes, GError **error);
void smew_records_free(SmewRecords *records);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewRecords, smew_records_free)
