/* conditions.h: the tests by which a block picks its rows. All is borrowed from the plan's tree. */
#pragma once
#include "sql-worker/checks/trace.h"

/* What every row of the block meets: the parts of WHERE, and of each inner join's ON. */
GPtrArray *smew_conditions(const SmewPlan *plan, const SmewBlock *block);

/* The one relation of `block` (or with NULL, of any) that `expression` reads, or NULL. */
SmewRelation *smew_conditions_relation(const SmewPlan *plan, const SmewBlock *block,
                                       json_object *expression);

/* Whether the test could hold for a row of NULLs, as IS NULL and coalesce() can. */
gboolean smew_condition_takes_nulls(json_object *test);

/* What `a <> b`, `a NOT IN …` or `a NOT LIKE b` tests: the side that is no constant. Else NULL. */
json_object *smew_condition_denied(const SmewPlan *plan, json_object *test);

/* Whether it reads no column. */
gboolean smew_condition_is_constant(const SmewPlan *plan, json_object *expression);

/* Two values of different relations that a query matches up. */
typedef struct {
    json_object *node;     /* an equality, an IN, or an EXCEPT or INTERSECT */
    json_object *sides[2]; /* for the latter two, the second is an item of the other SELECT */
    SmewField *stored[2];  /* the column that each side is, or NULL */
} SmewPair;

/* The SmewPairs that `block` states, wherever in it. */
GPtrArray *smew_conditions_pairs(const SmewPlan *plan, const SmewBlock *block);

gboolean smew_conditions_is_same_column(const SmewField *a, const SmewField *b);

/* Whether the column is named after the table of `other`, as customer_id is after customers. */
gboolean smew_conditions_is_named_after(const SmewField *field, const SmewField *other);

/* Whether the two columns' names and tables say that they belong together, in any language. */
gboolean smew_conditions_names_agree(const SmewField *a, const SmewField *b);
