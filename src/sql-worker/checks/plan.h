/* plan.h: a query with its names resolved. All of it is borrowed from the SmewTree.
 *
 *   block (one SELECT or set operation) -> relations of its FROM -> fields
 *                                          each a table, or another block
 *
 * A name that cannot be resolved is left unbound, and the checks pass over it. */
#pragma once
#include "sql-worker/checks/tree.h"

typedef struct SmewBlock SmewBlock;

typedef struct {
    SmewBlock *owner;
    guint index;       /* among the owner's relations */
    json_object *node; /* in the FROM clause */
    const char *alias;
    const char *label;    /* what a note calls it */
    json_object *table;   /* a stored table, from the job's list; or NULL */
    SmewBlock *block;     /* a subquery; or NULL */
    GPtrArray *fields;    /* of SmewField */
    GPtrArray *inputs;    /* the earlier relations' fields that it is made from, as under LATERAL */
    GPtrArray *unpivoted; /* the names of the columns that an UNPIVOT turns into rows; or NULL */
    gboolean is_open;     /* it may have further fields, as a table function has */
} SmewRelation;

typedef struct {
    SmewRelation *relation;
    guint index;
    const char *name;
    const char *stored_name, *type; /* of a stored table's column; else NULL */
} SmewField;

typedef struct {
    json_object *node;
    guint first, middle, end; /* its sides hold the relations [first, middle) and [middle, end) */
    GPtrArray *conditions;    /* the parts of ON, or USING written as equalities */
} SmewJoin;

struct SmewBlock {
    json_object *node;
    SmewBlock *outer;        /* whose names it may also use */
    SmewBlock *left, *right; /* of a set operation */
    GPtrArray *relations, *joins;
    GPtrArray *visible;     /* the fields that * stands for */
    GPtrArray *names;       /* of its output; NULL for a column that has none */
    GPtrArray *expressions; /* every expression of its own clauses, parents first */
    GPtrArray *aggregates;  /* those that call an aggregate, not as a window */
    GPtrArray *keys;        /* what it groups by, with positions and aliases resolved */
    gboolean is_grouped;
    gboolean is_open; /* its output is not known */
};

typedef struct {
    SmewTree *tree;
    json_object *tables;
    SmewBlock *root;
    GPtrArray *blocks;
    GHashTable *fields, *items; /* by column reference: its SmewField, or an aliased expression */
    GPtrArray *strays;          /* bare names that were found only in an outer query */
    gboolean is_random;         /* two runs may differ */
    gboolean reads_clock;       /* runs on two days may */
    gboolean is_correlated;     /* some part names another, and cannot run alone */
} SmewPlan;

/* Binds a query from flatten.h. Writes out each * and GROUP BY ALL's keys, and breaks every tie of
 * an ORDER BY, so that two runs can be compared. */
SmewPlan *smew_plan_new(SmewTree *tree, json_object *query, json_object *tables);

/* The expression that an alias stands for; any other is itself. */
json_object *smew_plan_unalias(const SmewPlan *plan, json_object *expression);
/* The field that `expression` is, or NULL. */
SmewField *smew_plan_field(const SmewPlan *plan, json_object *expression);
/* What the subqueries below select for a field; any other expression is itself. */
json_object *smew_plan_source(const SmewPlan *plan, json_object *expression);
/* Without what leaves an amount as it is, or picks its rows: casts, round(), coalesce(x, 0) and a
 * CASE with one value. */
json_object *smew_plan_unwrap(const SmewPlan *plan, json_object *expression);
/* Whether one of `expressions` is the same as `wanted`. */
gboolean smew_plan_lists(const SmewPlan *plan, const GPtrArray *expressions, json_object *wanted);
/* The block of this query node, or NULL. */
SmewBlock *smew_plan_block(const SmewPlan *plan, json_object *query);
/* Whether some sum() takes the results of `call`. */
gboolean smew_plan_adds_up(const SmewPlan *plan, json_object *call);
/* The field of an UNPIVOT that has the names of its `unpivoted`, or NULL. */
SmewField *smew_plan_unpivot_label(const SmewRelation *relation);
/* A bound reference to `field`. */
json_object *smew_plan_refer(SmewPlan *plan, SmewField *field);

json_object *smew_block_item(const SmewBlock *block, size_t index);
/* What a key of ORDER BY or GROUP BY stands for. */
json_object *smew_block_key(const SmewPlan *plan, const SmewBlock *block, json_object *key);
/* Where an arm of a set operation has that operation's column `index`; -1 if nowhere. */
int smew_block_arm_index(const SmewBlock *block, const SmewBlock *arm, guint index);
gboolean smew_block_has_open_relation(const SmewBlock *block);
/* Whether HAVING, QUALIFY or LIMIT picks among its rows. */
gboolean smew_block_is_filtered_late(const SmewBlock *block);
/* Whether it is a UNION, so that its rows come from both arms. */
gboolean smew_block_is_union(const SmewBlock *block);
/* Whether each of its rows is one row of its FROM clause, or of an arm. */
gboolean smew_block_passes_rows(const SmewBlock *block);
/* Replaces each expression of the block that equals `expression`, as GROUP BY may repeat one. */
void smew_block_rewrite(SmewTree *tree, const SmewBlock *block, json_object *expression,
                        json_object *replacement);

/* The block's WHERE without the parts that name an outer query, so that it can run alone. */
json_object *smew_block_filter(const SmewPlan *plan, const SmewBlock *block);
/* Whether `value` names a query around the block. */
gboolean smew_block_reads_outer(const SmewPlan *plan, const SmewBlock *block, json_object *value);
/* What its aggregate or window `call` is taken over: the block's keys, or the partitions. */
GPtrArray *smew_block_group_keys(const SmewPlan *plan, const SmewBlock *block, json_object *call);
/* One expression that is equal within each such group; NULL when there is one group. */
json_object *smew_block_group(const SmewPlan *plan, const SmewBlock *block, json_object *call);
/* A clone of its query, which also selects `more` (expressions) as SMEW_MORE "1", "2"…, and has
 * neither ORDER BY nor LIMIT. */
#define SMEW_MORE "__smew_more_"
json_object *smew_block_with(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *more);
/* Whether `relation` is on a side of a join that may be NULL, or that is only tested. */
gboolean smew_block_may_lack(const SmewRelation *relation);
/* Its FROM clause. */
json_object *smew_block_from(const SmewBlock *block);
/* Its aggregates, and those that run as windows over rows that are not grouped. */
GPtrArray *smew_block_summaries(const SmewPlan *plan, const SmewBlock *block);

/* Adds the terms of `value` between its + and -. */
void smew_plan_split_sum(json_object *value, GPtrArray *terms);
/* Adds the parts of `condition` between its ANDs. */
void smew_plan_split(json_object *condition, GPtrArray *parts);
