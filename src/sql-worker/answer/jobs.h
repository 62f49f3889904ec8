/* jobs.h: the handlers of protocol/answer.h. */
#pragma once
#include "protocol/answer.h"
#include "sandbox/job.h"

gboolean smew_rows_job(const SmewRowsJob *job, SmewCuts *reply, GError **error);
gboolean smew_count_job(const SmewSql *job, SmewCount *reply, GError **error);
gboolean smew_stream_job(const SmewStreamJob *job, SmewStreamed *reply, GError **error);

extern const SmewHandler smew_answer_handlers[];
