/* carry.h: brings something that is known where a value is made, such as its currency, up through
 * the subqueries to the block that adds the value up. It edits the tree, until smew_tree_undo(). */
#pragma once
#include "sql-worker/checks/probe.h"

/* Gives an expression of the block that `source` is in, or NULL. */
typedef json_object *(*SmewCarryFunc)(SmewPlan *plan, json_object *source, gpointer data);

/* Follows `value` down through subqueries, each arm of a UNION ALL, and the sums of groups, and
 * calls `at_source` where it ends. Gives what came of that, as an expression beside `value`; NULL
 * if nothing did. */
json_object *smew_carry(SmewPlan *plan, json_object *value, SmewCarryFunc at_source, gpointer data);

/* The rows that an aggregate `call` of `block` takes in, as a query with the columns g (equal
 * within one group), v (`value`, as a number) and `label`. Rows that add nothing are left out. */
json_object *smew_carry_rows(const SmewPlan *plan, const SmewBlock *block, json_object *call,
                             json_object *value, json_object *label);
