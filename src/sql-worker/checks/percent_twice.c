#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/facts.h"

static gboolean is_hundred(json_object *node)
{
    return smew_node_number(node) == 100;
}

/* The column of percentages that `value` is in proportion to, unless it has been scaled back up. */
static const SmewField *find_share(const SmewPlan *plan, json_object *value)
{
    json_object *node = smew_plan_unwrap(plan, value), *source = smew_plan_source(plan, node);
    const SmewField *field = smew_trace_stored(plan, node);
    if (field != NULL)
        return smew_json_bool(smew_facts_traits(field), "percent") ? field : NULL;
    if (source != node)
        return find_share(plan, source);
    json_object *first = smew_node_argument(node, 0), *second = smew_node_argument(node, 1);
    if (smew_node_calls(node, " sum avg mean median "))
        return find_share(plan, first);
    if (!smew_node_calls(node, " * ") || smew_node_number(first) >= 100 ||
        smew_node_number(second) >= 100)
        return NULL;
    field = find_share(plan, first);
    return field ? field : find_share(plan, second);
}

static void check_node(SmewProbe *probe, const SmewBlock *block, json_object *node)
{
    SmewTree *tree = probe->tree;
    json_object *first = smew_node_argument(node, 0), *second = smew_node_argument(node, 1);
    json_object *share = NULL;
    const char *mend = "$1";
    if ((smew_node_calls(node, " / ") && is_hundred(second)) ||
        (smew_node_calls(node, " * ") && smew_node_number(second) == 0.01)) {
        share = first;
    } else if (smew_node_calls(node, " * ") && smew_node_number(first) == 0.01) {
        share = second;
    } else if (smew_node_calls(node, " - + ") && is_hundred(first) && second) {
        share = second;
        mend = smew_node_calls(node, " - ") ? "100 - 100 * $1" : "100 + 100 * $1";
    }
    const SmewField *field = share ? find_share(probe->plan, share) : NULL;
    if (field == NULL)
        return;
    json_object *mended = smew_tree_expr(tree, mend, &share);
    smew_block_rewrite(tree, block, node, mended);
    if (smew_probe_compare(probe) != SMEW_ANSWER_SAME)
        smew_probe_note(probe,
                        "%s was saved as percentages and is read as fractions, 15%% as 0.15, so %s "
                        "makes it a hundred times too small.%s Write %s.",
                        smew_trace_field_label(probe->plan, field), smew_tree_show(tree, node),
                        smew_probe_effect(probe, "without that"),
                        smew_tree_show(tree, share == first ? share : mended));
}

void smew_check_percent_twice(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++)
        check_node(probe, block, block->expressions->pdata[i]);
}
