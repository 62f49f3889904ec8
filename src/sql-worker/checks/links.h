/* links.h: the equalities that tie two relations of a block, wherever the query states them. */
#pragma once
#include "sql-worker/checks/probe.h"

/* Every equality between one pair of relations. Each pair has one link in each direction. */
typedef struct {
    SmewRelation *from, *to;
    GPtrArray *conditions;
    GPtrArray *from_keys, *to_keys; /* the two sides of each condition */
    gboolean is_inner;              /* a row of `from` without a partner is left out */
    gboolean matches_nulls;         /* as IS NOT DISTINCT FROM does */
} SmewLink;

GPtrArray *smew_links(const SmewPlan *plan, const SmewBlock *block);

/* Whether no two rows of `relation` share `keys`. FALSE if that is not known. */
gboolean smew_links_unique(SmewProbe *probe, const SmewRelation *relation, const GPtrArray *keys);

/* Whether the join only tests its right side for a match, as SEMI and ANTI do. */
gboolean smew_join_only_tests(const SmewJoin *join);

/* The fields of `block` whose values `expressions` use, and those that a LATERAL relation among
 * them is made from. NULL when that is not known. */
GPtrArray *smew_links_fields(const SmewPlan *plan, const SmewBlock *block,
                             const GPtrArray *expressions);

/* One SELECT of a subquery, which may be a UNION of several. */
typedef struct {
    SmewBlock *block;
    GPtrArray *items; /* what it selects for the fields that were asked about */
} SmewArm;

/* The SmewArms of `relation`'s subquery, for those of `fields` that are its own. Empty when it is
 * a table, or its rows cannot be followed. With `keeps_repeats`, only through UNION ALL. */
GPtrArray *smew_links_arms(const SmewPlan *plan, const SmewRelation *relation,
                           const GPtrArray *fields, gboolean keeps_repeats);

/* Whether one of `fields` is of this relation. */
gboolean smew_links_reads(const GPtrArray *fields, const SmewRelation *relation);
