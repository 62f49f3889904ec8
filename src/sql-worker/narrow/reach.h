/* reach.h: where one condition can take hold of a query.
 *
 * A block *carries* a condition when each of its rows passes or fails as a whole: a row of a table
 * that the condition narrows does, and so does a group of such rows by the filtered value. Its
 * *carrier* is the relation of its FROM clause that says which. */
#pragma once
#include "protocol/narrow.h"
#include "sql-worker/narrow/shape.h"

enum { SMEW_UNREACHED = 1000 };

typedef struct {
    SmewPlan *plan;
    const SmewCondition *condition;
    json_object *subject; /* what it tests: {sql, columns} */
} SmewReach;

SmewReach smew_reach_new(SmewPlan *plan, const SmewCondition *condition);

/* The condition's entry for a stored table or marked view, or NULL. */
json_object *smew_reach_entry(const SmewReach *reach, const SmewRelation *relation);

/* The fewest joins from the rows of a relation or block to the condition's table, or
 * SMEW_UNREACHED. Subqueries that only test rows do not count. */
int smew_reach_steps(const SmewReach *reach, const SmewRelation *relation);
int smew_reach_block_steps(const SmewReach *reach, const SmewBlock *block);

/* Sets `carrier`, to NULL when there is none. Gives SMEW_FIT_TWICE when several could be. */
SmewFit smew_reach_carrier(const SmewReach *reach, const SmewBlock *block, SmewRelation **carrier);

/* Whether a SELECT that has this carrier never mixes rows that pass with rows that fail. */
gboolean smew_reach_keeps_apart(const SmewReach *reach, const SmewBlock *block);

/* Whether a subquery carries it, and can say so in one more column. */
gboolean smew_reach_carries(const SmewReach *reach, const SmewBlock *block);

/* Whether one of its columns is the filtered value. */
gboolean smew_reach_is_shown(const SmewReach *reach, const SmewBlock *block);

/* Whether `value` reads a column that the condition does. */
gboolean smew_reach_is_read(const SmewReach *reach, json_object *value);

/* Whether the block's rows change their meaning when `relation` has fewer: it is optional, and is
 * either no lookup, or looked at for a missing match. */
gboolean smew_reach_counts_absence(const SmewPlan *plan, const SmewRelation *relation);
