/* params.h: binds $name parameters, as constants. The engine's own binding would not reach a step,
 * a PIVOT that finds its values, or the answer checks. */
#pragma once
#include "protocol/gate.h"

gboolean smew_params_job(const SmewParamsJob *job, SmewBoundSql *reply, GError **error);
