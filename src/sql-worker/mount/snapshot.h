/* snapshot.h: a snapshot is a DuckDB file with the tables `content` and `facts`. */
#pragma once
#include "protocol/read.h"
#include "sql-worker/read/reader.h"

/* Creates job->target from job->snapshot, and gives its facts, owned. */
json_object *smew_snapshot_mount(const SmewMountJob *job, SmewDb db, GError **error);

/* The same from job->earlier and the rows that the file has gained since. NULL with no error if it
 * has changed in any other way. */
json_object *smew_snapshot_extend(const SmewMountJob *job, SmewDb db, GError **error);
