#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/links.h"

/* The denial in `x <> 'a'`, or in `x <> 'a' OR x IS NULL`; else NULL. */
static json_object *denial_in(const SmewPlan *plan, json_object *condition)
{
    if (smew_node_is(condition, "CONJUNCTION_OR") && !smew_node_argument(condition, 2))
        for (size_t i = 0; i < 2; i++)
            if (smew_node_is(smew_node_argument(condition, i), "OPERATOR_IS_NULL"))
                return denial_in(plan, smew_node_argument(condition, !i));
    const GPtrArray *fields = smew_trace_reads(plan, condition, FALSE);
    const char *literal = smew_node_literal(smew_json_get(condition, "right"));
    return fields && fields->len == 1 && smew_condition_denied(plan, condition) &&
                   g_strcmp0(literal, "") != 0
               ? condition
               : NULL;
}

/* All columns of the tables that a listing shows; NULL if it shows `child` too. */
static GPtrArray *listed_parents(SmewPlan *plan, const SmewBlock *block, const SmewRelation *child)
{
    GPtrArray *shown = smew_tree_array(plan->tree), *identity = smew_tree_array(plan->tree);
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        const GPtrArray *fields = smew_trace_reads(plan, item, FALSE);
        if (fields == NULL || smew_links_reads(fields, child))
            return NULL;
        g_ptr_array_extend(shown, (GPtrArray *)fields, NULL, NULL);
    }
    for (guint i = 0; i < block->relations->len; i++) {
        const SmewRelation *relation = block->relations->pdata[i];
        for (guint j = 0; smew_links_reads(shown, relation) && j < relation->fields->len; j++)
            g_ptr_array_add(identity, smew_plan_refer(plan, relation->fields->pdata[j]));
    }
    return identity;
}

/* What a subquery under IN or EXISTS matches with the row that it tests. */
static GPtrArray *tested_parents(const SmewPlan *plan, const SmewBlock *inner, json_object *test)
{
    if (smew_node_is_in_subquery(test))
        return smew_tree_array_of(plan->tree, smew_block_item(inner, 0));
    GPtrArray *identity = smew_tree_array(plan->tree);
    const GPtrArray *pairs = smew_conditions_pairs(plan, inner);
    for (guint i = 0; i < pairs->len; i++) {
        const SmewPair *pair = pairs->pdata[i];
        for (int side = 0; side < 2; side++)
            if (smew_block_reads_outer(plan, inner, pair->sides[!side]))
                g_ptr_array_add(identity, pair->sides[side]);
    }
    return identity;
}

/* `test` is the IN or EXISTS that holds `block`, or NULL when the block itself lists the parents.
 */
static void check_conditions(SmewProbe *probe, const SmewBlock *block, json_object *test,
                             const char *parents)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *conditions = smew_conditions(probe->plan, block);
    for (guint i = 0; i < conditions->len; i++) {
        json_object *condition = conditions->pdata[i], *denial = denial_in(probe->plan, condition);
        const SmewRelation *child = smew_conditions_relation(probe->plan, block, denial);
        const GPtrArray *identity = child == NULL ? NULL
                                    : test        ? tested_parents(probe->plan, block, test)
                                                  : listed_parents(probe->plan, block, child);
        if (identity == NULL || identity->len == 0)
            continue;
        json_object *passes = smew_tree_clone(tree, condition);
        smew_tree_replace(tree, condition, smew_tree_constant(tree, "BOOLEAN", "true"));
        json_object *found = smew_probe_row(
            probe,
            "SELECT count(*) FILTER (has_both), count(*) FROM (SELECT bool_or(NOT $1) AS has_both "
            "FROM $2 WHERE $3 GROUP BY $4 HAVING bool_or($1))",
            SMEW_PARTS(passes, smew_block_from(block), smew_block_filter(probe->plan, block),
                       smew_tree_call(tree, "hash", identity)));
        smew_tree_undo(tree);
        if (smew_probe_number(found, 0) == 0)
            continue;
        parents =
            parents ? parents : smew_plan_field(probe->plan, identity->pdata[0])->relation->label;
        smew_probe_note(probe,
                        "%s keeps a row of %s if any one of its rows of %s passes, so %s of the %s "
                        "kept also have one that fails. For those that have none, use NOT EXISTS "
                        "with the opposite test.",
                        smew_tree_show(tree, denial), parents, child->label,
                        smew_probe_figure(probe, smew_probe_number(found, 0)),
                        smew_probe_figure(probe, smew_probe_number(found, 1)));
        return;
    }
}

/* A total of the rows that pass is an everyday question. A list or a count of their parents is
 * where "has none" is meant. */
void smew_check_has_none(SmewProbe *probe, SmewBlock *block)
{
    if (block != probe->plan->root || block->relations->len == 0)
        return;
    for (guint i = 0; i < block->aggregates->len; i++)
        if (!smew_node_calls(block->aggregates->pdata[i], " count count_star "))
            return;
    if (block->aggregates->len == 0 && block->joins->len > 0)
        check_conditions(probe, block, NULL, NULL);
    const GPtrArray *conditions = smew_conditions(probe->plan, block);
    for (guint i = 0; i < conditions->len; i++) {
        json_object *test = conditions->pdata[i];
        const SmewBlock *inner = smew_plan_block(probe->plan, smew_node_query(test));
        const SmewRelation *parent =
            smew_conditions_relation(probe->plan, block, smew_json_get(test, "child"));
        if (inner && smew_node_is(inner->node, "SELECT_NODE") && inner->aggregates->len == 0 &&
            !inner->is_open && !smew_block_is_filtered_late(inner) &&
            (smew_node_is_in_subquery(test) || smew_json_is(test, "subquery_type", "EXISTS")))
            check_conditions(probe, inner, test,
                             (parent ? parent : (SmewRelation *)block->relations->pdata[0])->label);
    }
}
