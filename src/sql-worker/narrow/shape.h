/* shape.h: what a filter must know of a query's blocks and joins. All is borrowed from the plan. */
#pragma once
#include "sql-worker/checks/plan.h"

/* A view's rows are lost among its own tables once it is written out. One whose SQL is wrapped in
 * a subquery of this name and its title stays in sight. */
#define SMEW_VIEW_MARK "smew view "

/* The title of a stored table or a marked view; else NULL. */
const char *smew_shape_title(const SmewRelation *relation);

/* The block that gives its rows: a subquery's, or a PIVOT's source. NULL for none. */
SmewBlock *smew_shape_inner(const SmewPlan *plan, const SmewRelation *relation);

typedef enum {
    SMEW_SIDE_KEPT,
    SMEW_SIDE_OPTIONAL, /* an outer join may leave it empty */
    SMEW_SIDE_TESTED,   /* by a semi or anti join */
} SmewSide;

SmewSide smew_shape_side(const SmewRelation *relation);

/* Whether it is joined by a key of its own, so that it only describes the other side's rows. */
gboolean smew_shape_is_lookup(const SmewPlan *plan, const SmewRelation *relation);

/* Whether `value` names a column of `relation`. */
gboolean smew_shape_reads(const SmewPlan *plan, json_object *value, const SmewRelation *relation);

/* Whether any part of `value` passes `test`. */
gboolean smew_shape_has(json_object *value, gboolean (*test)(json_object *node));
gboolean smew_shape_is_window(json_object *node);
gboolean smew_shape_is_table(json_object *node);
gboolean smew_shape_is_test(json_object *node);
gboolean smew_shape_is_division(json_object *node);

gboolean smew_shape_has_window(const SmewBlock *block);

/* Whether its rows are groups of others, made there or below. */
gboolean smew_shape_is_summary(const SmewPlan *plan, const SmewBlock *block);

/* The blocks of the scalar subqueries that it computes with, outside its WHERE and aggregates. */
GPtrArray *smew_shape_figures(const SmewPlan *plan, const SmewBlock *block);

/* Whether `name` is in the list `key` of a table of the job. */
gboolean smew_shape_lists(json_object *table, const char *key, const char *name);

/* A value that one row of one table decides. */
typedef struct {
    SmewRelation *relation;
    const char *sql;    /* over that table's own columns */
    const char *column; /* when it is no more than one; else NULL */
} SmewRowValue;

/* Follows `expression` down to a stored table, or to the marked view `view` (may be NULL). Its
 * `relation` is NULL when it is no such value. */
SmewRowValue smew_shape_row_value(const SmewPlan *plan, json_object *expression, const char *view);
