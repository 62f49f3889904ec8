/* jobs.h: the handlers of protocol/write.h. */
#pragma once
#include "protocol/write.h"
#include "sandbox/job.h"

gboolean smew_change_job(const SmewSql *job, SmewChanged *reply, GError **error);
gboolean smew_parquet_job(const SmewSql *job, SmewWritten *reply, GError **error);
gboolean smew_cells_job(const SmewSql *job, SmewSpool *reply, GError **error);
gboolean smew_origins_job(const SmewSql *job, SmewOrigins *reply, GError **error);
gboolean smew_stage_job(const SmewStageJob *job, SmewWritten *reply, GError **error);
gboolean smew_store_job(const SmewStoreJob *job, SmewStored *reply, GError **error);
gboolean smew_commit_job(const SmewNothing *job, SmewNothing *reply, GError **error);
gboolean smew_recover_job(const SmewRecoverJob *job, SmewNothing *reply, GError **error);

extern const SmewHandler smew_write_handlers[];
