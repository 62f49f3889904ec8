/* jobs.h: the handlers of the SQL worker's jobs in protocol/remote.h. */
#pragma once
#include "protocol/remote.h"
#include "sandbox/job.h"

gboolean smew_server_sql_job(const SmewTablesJob *job, SmewRendered *reply, GError **error);
gboolean smew_needs_job(const SmewTablesJob *job, SmewNeeds *reply, GError **error);
gboolean smew_receive_job(const SmewReceiveJob *job, SmewReceived *reply, GError **error);

extern const SmewHandler smew_remote_handlers[];
