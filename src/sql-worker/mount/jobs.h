/* jobs.h: the handlers of protocol/read.h. */
#pragma once
#include "protocol/read.h"
#include "sandbox/job.h"
#include "sql-worker/read/reader.h"

gboolean smew_inspect_job(const SmewInspectJob *job, SmewInspection *reply, GError **error);
gboolean smew_mount_job(const SmewMountJob *job, SmewFacts *reply, GError **error);
gboolean smew_lend_job(const SmewNothing *job, SmewNothing *reply, GError **error);
gboolean smew_snapshot_job(const SmewSnapshotJob *job, SmewFacts *reply, GError **error);
gboolean smew_save_job(const SmewSql *job, SmewNothing *reply, GError **error);
gboolean smew_lock_job(const SmewLockJob *job, SmewNothing *reply, GError **error);

extern const SmewHandler smew_mount_handlers[];

/* The engine resolves each path that the lock allows. Where there are many, this has another thread
 * begin on that while the tables load. */
void smew_lock_prepare(void);

/* Makes the schema `name` (NULL: main) in the database `in`, unless that is NULL. */
gboolean smew_mount_make_schema(SmewDb db, const char *in, const char *name, GError **error);

/* Puts each file's label where an error spells its descriptor. */
void smew_mount_name_files(GError *error);
