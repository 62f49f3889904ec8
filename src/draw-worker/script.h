/* script.h: Vega, Vega-Lite and web/draw, running in QuickJS. */
#pragma once
#include "protocol/draw.h"
#include "sandbox/job.h"

/* Runs the embedded bytecode, the only code that this process will ever run. */
gboolean smew_script_load(GError **error);

/* Frees what earlier jobs left in cycles. */
void smew_script_collect(void);

/* The jobs of web/draw/main.ts. */
gboolean smew_script_bind(const SmewBindJob *job, SmewBound *reply, GError **error);
gboolean smew_script_draw(const SmewDrawJob *job, SmewDrawn *reply, GError **error);
