#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/from.h"

static gboolean check_text(SmewProbe *probe, const SmewBlock *block, json_object *node)
{
    const char *text = smew_node_literal(node);
    const SmewField *field = smew_from_find(block->visible, text);
    if (field != NULL)
        smew_probe_note(probe, "%s in single quotes is a text, and not the column of %s. Write %s.",
                        smew_tree_show_text(probe->tree, text), field->relation->label,
                        smew_tree_name(probe->tree, field->name));
    return field != NULL;
}

/* Beside real columns, a text is most often a label. */
static gboolean selects_no_column(const SmewPlan *plan, const SmewBlock *block)
{
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list"))
        if (!smew_condition_is_constant(plan, item) || smew_node_alias(item))
            return FALSE;
    return TRUE;
}

/* The operand of `node` for which a text makes no sense, or NULL. */
static json_object *idle_operand(const SmewPlan *plan, json_object *node)
{
    if (smew_node_is_aggregate(node) && !smew_node_calls(node, " string_agg list array_agg "))
        return smew_node_argument(node, 0);
    if (smew_node_is_in_subquery(node))
        return NULL;
    json_object *left = smew_json_get(node, smew_node_is(node, "BETWEEN") ? "input" : "left");
    if (smew_node_is(node, "COMPARE_IN") || smew_node_calls(node, " ~~ ~~* "))
        left = smew_node_argument(node, 0);
    return left && smew_condition_is_constant(plan, node) &&
                   !smew_node_equal(left, smew_json_get(node, "right"))
               ? left
               : NULL;
}

void smew_check_quoted_name(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len; i++)
        if (check_text(probe, block, idle_operand(probe->plan, block->expressions->pdata[i])))
            return;
    SMEW_JSON_EACH (key, smew_json_get(block->node, "group_expressions"))
        if (check_text(probe, block, key))
            return;
    if (block == probe->plan->root && selects_no_column(probe->plan, block))
        check_text(probe, block, smew_block_item(block, 0));
}
