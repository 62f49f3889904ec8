#include "sql-worker/checks/normalize.h"

static gboolean shares_columns(const SmewJoin *join)
{
    return smew_json_is(join->node, "ref_type", "NATURAL") ||
           smew_json_length(smew_json_get(join->node, "using_columns")) > 0;
}

/* After FULL JOIN … USING, the shared name stands for neither side's column alone. */
static gboolean can_qualify(const SmewBlock *block)
{
    for (guint i = 0; i < block->joins->len; i++) {
        const SmewJoin *join = block->joins->pdata[i];
        if (shares_columns(join) && (smew_json_is(join->node, "join_type", "FULL") ||
                                     smew_json_is(join->node, "join_type", "OUTER") ||
                                     smew_json_is(join->node, "ref_type", "ASOF")))
            return FALSE;
    }
    return !block->is_open && !smew_block_has_open_relation(block);
}

static void write_on(SmewTree *tree, const SmewJoin *join)
{
    smew_tree_set(tree, join->node, "condition", smew_tree_all(tree, join->conditions));
    smew_tree_set(tree, join->node, "using_columns", smew_tree_clone(tree, NULL));
    smew_tree_set_text(tree, join->node, "ref_type", "REGULAR");
}

static void qualify(SmewPlan *plan, json_object *reference)
{
    const SmewField *field = g_hash_table_lookup(plan->fields, reference);
    if (field != NULL && can_qualify(field->relation->owner))
        smew_tree_replace(plan->tree, reference,
                          smew_tree_column(plan->tree, field->relation->alias, field->name));
}

static gboolean find_whole_row_part(json_object *node, gpointer data)
{
    *(gboolean *)data |= smew_node_is_aggregate(node) || smew_node_is(node, "WINDOW") ||
                         smew_node_is(node, "SUBQUERY") ||
                         smew_node_calls(node, " unnest unlist random ");
    return TRUE;
}

static void write_alias_out(SmewPlan *plan, json_object *reference)
{
    json_object *item = smew_plan_unalias(plan, reference);
    /* In GROUP BY or ORDER BY, a number would be read as a position. */
    gboolean must_stay = item == reference || smew_node_is(item, "CONSTANT");
    if (!must_stay)
        smew_node_walk(item, find_whole_row_part, &must_stay);
    if (!must_stay)
        smew_tree_replace(plan->tree, reference, item);
}

static json_object *text_node(SmewTree *tree, char *text)
{
    return smew_tree_constant(tree, "STRING", smew_tree_keep(tree, text, g_free));
}

/* Only for ASCII, on whose letter case the engine and GLib cannot disagree. */
static void write_case_out(SmewTree *tree, json_object *call)
{
    gboolean is_like = smew_node_calls(call, " ~~* !~~* ");
    const char *text = smew_node_literal(smew_node_argument(call, is_like));
    if (text == NULL || !g_str_is_ascii(text))
        return;
    if (is_like && !strpbrk(text, "%_")) {
        const GPtrArray *subject = smew_tree_array_of(tree, smew_node_argument(call, 0));
        const char *test = smew_node_calls(call, " ~~* ") ? "COMPARE_EQUAL" : "COMPARE_NOTEQUAL";
        smew_tree_replace(tree, call,
                          smew_tree_compare(tree, test, smew_tree_call(tree, "lower", subject),
                                            text_node(tree, g_ascii_strdown(text, -1))));
    } else if (smew_node_calls(call, " lower ")) {
        smew_tree_replace(tree, call, text_node(tree, g_ascii_strdown(text, -1)));
    } else if (smew_node_calls(call, " upper ")) {
        smew_tree_replace(tree, call, text_node(tree, g_ascii_strup(text, -1)));
    }
}

void smew_normalize(SmewPlan *plan)
{
    for (guint i = 0; i < plan->blocks->len; i++) {
        const SmewBlock *block = plan->blocks->pdata[i];
        for (guint j = 0; j < block->joins->len; j++)
            if (shares_columns(block->joins->pdata[j]) && can_qualify(block))
                write_on(plan->tree, block->joins->pdata[j]);
        for (guint j = 0; j < block->expressions->len; j++)
            qualify(plan, block->expressions->pdata[j]);
        for (guint j = 0; j < block->expressions->len; j++)
            write_alias_out(plan, block->expressions->pdata[j]);
        for (guint j = 0; j < block->expressions->len; j++)
            write_case_out(plan->tree, block->expressions->pdata[j]);
    }
    smew_tree_commit(plan->tree);
}
