/* trace.h: where the values of an expression come from. All is borrowed from the plan's tree. */
#pragma once
#include "sql-worker/checks/plan.h"

typedef struct {
    SmewField *field;    /* a stored column; NULL for a literal */
    const char *sql;     /* the value, over that column's table, as lower("name") */
    const char *type;    /* of the value */
    gboolean is_derived; /* no longer the column's own values, as after strftime() */
} SmewOrigin;

/* One SmewOrigin for each arm or branch that feeds `expression`, if each is a literal or a stored
 * column that has passed only through aliases, subqueries, MIN and the like, or functions of text.
 * Else NULL. */
GPtrArray *smew_trace(const SmewPlan *plan, json_object *expression);

/* The same, if all are text, none is derived, and one at least is stored. */
GPtrArray *smew_trace_text(const SmewPlan *plan, json_object *expression);

/* As smew_trace_text(), and also text that is cut from one stored column or printed from it. */
GPtrArray *smew_trace_any_text(const SmewPlan *plan, json_object *expression);

/* The one stored column whose own values `expression` has, or NULL. */
SmewField *smew_trace_stored(const SmewPlan *plan, json_object *expression);

/* The first stored column among `origins`, or NULL. */
SmewField *smew_trace_field(const GPtrArray *origins);

/* "table.column", for a note. */
const char *smew_trace_field_label(const SmewPlan *plan, const SmewField *field);
const char *smew_trace_label(const SmewPlan *plan, const GPtrArray *origins);

/* The fields that `expression` reads, each once. With `values_only`, not those that only choose a
 * branch of CASE. NULL when it reads something that is not bound. */
GPtrArray *smew_trace_reads(const SmewPlan *plan, json_object *expression, gboolean values_only);
