/* jobs.h: the handlers of smew-remote's jobs in protocol/remote.h. */
#pragma once
#include "sandbox/job.h"

extern const SmewHandler smew_client_handlers[];
