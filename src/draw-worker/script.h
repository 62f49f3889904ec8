/* script.h: Vega, Vega-Lite and web/draw, running in QuickJS. */
#pragma once
#include "sandbox/job.h"

/* Runs the embedded bytecode, the only code that this process will ever run. */
gboolean smew_script_load(GError **error);

/* Frees what earlier jobs left in cycles. */
void smew_script_collect(void);

/* The jobs of web/draw/main.ts. A refusal is SMEW_ERROR_CHART. */
json_object *smew_script_job(const SmewJob *job, GError **error);
