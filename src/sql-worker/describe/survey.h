/* survey.h: what one table holds, from its first rows and at most one scan. */
#pragma once
#include "protocol/checks.h"
#include "sandbox/job.h"

gboolean smew_survey_job(const SmewSurveyJob *job, SmewSurveyed *reply, GError **error);
