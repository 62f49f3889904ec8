/* plan.h: the engine's plan as steps with stable ids. */
#pragma once
#include "protocol/describe.h"

/* `tree` is what EXPLAIN (FORMAT json) gives. `views` is [[database, schema, name, sql, [column]]]:
 * the plan shows only what lies behind a view, and a step names the view. Gives the `steps` of
 * run_sql's reply, owned. */
json_object *smew_plan_steps(json_object *tree, json_object *views);

gboolean smew_plan_job(const SmewPlanJob *job, SmewPlanned *reply, GError **error);
