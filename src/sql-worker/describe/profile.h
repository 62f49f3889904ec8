/* profile.h: the figures of a table's columns. */
#pragma once
#include "protocol/describe.h"

gboolean smew_profile_job(const SmewProfileJob *job, SmewProfiled *reply, GError **error);
