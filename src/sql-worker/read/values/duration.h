/* duration.h: lengths of time that are no time of day: 36:15:00, -0:45, 2 days 03:00:00, PT90M. */
#pragma once
#include "sql-worker/read/values/moment.h"

/* FALSE unless all of `text`, which is trimmed, is one. It is in moment->micros. */
gboolean smew_duration_read(SmewSpan text, SmewMoment *moment);
