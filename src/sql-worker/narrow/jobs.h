/* jobs.h: the handlers of protocol/narrow.h. */
#pragma once
#include "sandbox/job.h"

extern const SmewHandler smew_narrow_handlers[];
