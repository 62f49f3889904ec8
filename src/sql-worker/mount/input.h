/* input.h: from a job's reading to the readers. */
#pragma once
#include "protocol/read.h"
#include "sql-worker/read/reader.h"

/* The descriptor that a job calls by this number; -1 for none. */
int smew_mount_descriptor(gint64 number);

/* Sets aside the descriptors that lent copies will take, and gives them (int); borrowed. */
const GArray *smew_mount_keep_spares(void);

/* Fills `input`, which borrows from `reading`. Its files last as long as the worker, since a table
 * may be read from them at each query. */
gboolean smew_mount_input(const SmewReading *reading, SmewInput *input, GError **error);

/* Creates `target`, and gives its facts, owned. */
json_object *smew_mount_load(const SmewReading *reading, SmewDb db, const char *target,
                             gboolean copy, GError **error);
