/* from.h: the half of binding that makes a block's relations, and writes out its stars. */
#pragma once
#include "sql-worker/checks/plan.h"

/* Fills the block's `relations`, `joins` and `visible`. */
void smew_from_bind(SmewPlan *plan, SmewBlock *block);

/* Replaces each * of the select list by its columns, or else marks the block as open. */
void smew_from_write_stars(SmewPlan *plan, SmewBlock *block);

/* The first of `fields` with this name, in any letter case; or NULL. */
SmewField *smew_from_find(const GPtrArray *fields, const char *name);
SmewRelation *smew_from_relation(const SmewBlock *block, const char *alias);
SmewField *smew_from_add_field(SmewPlan *plan, SmewRelation *relation, const char *name);

/* The other half, which a subquery of FROM needs. */
SmewBlock *smew_bind_block(SmewPlan *plan, json_object *query, SmewBlock *outer);
