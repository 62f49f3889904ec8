#include "sql-worker/checks/carry.h"

#include "sql-worker/checks/links.h"

static json_object *carry_item(SmewPlan *plan, const SmewArm *arm, SmewCarryFunc at_source,
                               gpointer data)
{
    json_object *item = arm->items->len ? arm->items->pdata[0] : NULL;
    if (item && smew_block_passes_rows(arm->block))
        return smew_carry(plan, item, at_source, data);
    if (!smew_node_is_aggregate(item) || !smew_node_calls(item, " sum ") ||
        smew_node_modifier(arm->block->node, "DISTINCT_MODIFIER"))
        return NULL;
    json_object *inner = smew_carry(plan, smew_node_argument(item, 0), at_source, data);
    return inner ? smew_tree_expr(plan->tree, "min($1)", &inner) : NULL;
}

json_object *smew_carry(SmewPlan *plan, json_object *value, SmewCarryFunc at_source, gpointer data)
{
    SmewTree *tree = plan->tree;
    value = smew_plan_unwrap(plan, value);
    SmewField *field = smew_plan_field(plan, value);
    if (field == NULL || field->relation->block == NULL)
        return value ? at_source(plan, value, data) : NULL;
    const GPtrArray *arms =
        smew_links_arms(plan, field->relation, smew_tree_array_of(tree, field), TRUE);
    GPtrArray *items = smew_tree_array(tree);
    gboolean has_any = FALSE;
    for (guint i = 0; i < arms->len; i++) {
        g_ptr_array_add(items, carry_item(plan, arms->pdata[i], at_source, data));
        has_any |= items->pdata[i] != NULL;
    }
    if (!has_any)
        return NULL;
    const char *name = smew_tree_new_name(tree);
    for (guint i = 0; i < arms->len; i++) {
        json_object *item = items->pdata[i] ? items->pdata[i] : smew_tree_expr(tree, "NULL", NULL);
        smew_tree_insert(tree, ((SmewArm *)arms->pdata[i])->block->node, "select_list", SMEW_LAST,
                         smew_tree_named(tree, item, name));
    }
    return smew_tree_column(tree, field->relation->alias, name);
}

json_object *smew_carry_rows(const SmewPlan *plan, const SmewBlock *block, json_object *call,
                             json_object *value, json_object *label)
{
    return smew_tree_query(plan->tree,
                           "FROM (SELECT $1 AS g, TRY_CAST($2 AS DOUBLE) AS v, $3 AS label FROM $4 "
                           "WHERE $5 AND $6) WHERE v <> 0 AND label IS NOT NULL",
                           SMEW_PARTS(smew_block_group(plan, block, call), value, label,
                                      smew_block_from(block), smew_block_filter(plan, block),
                                      smew_node_filter(call)));
}
