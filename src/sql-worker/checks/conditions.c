#include "sql-worker/checks/conditions.h"

#include "base/naming.h"

enum { SHORTEST_STEM = 4 };

GPtrArray *smew_conditions(const SmewPlan *plan, const SmewBlock *block)
{
    GPtrArray *conditions = smew_tree_array(plan->tree);
    for (guint i = 0; i < block->joins->len; i++) {
        const SmewJoin *join = block->joins->pdata[i];
        if (smew_json_is(join->node, "join_type", "INNER"))
            g_ptr_array_extend(conditions, join->conditions, NULL, NULL);
    }
    smew_plan_split(smew_json_get(block->node, "where_clause"), conditions);
    return conditions;
}

SmewRelation *smew_conditions_relation(const SmewPlan *plan, const SmewBlock *block,
                                       json_object *expression)
{
    const GPtrArray *fields = smew_trace_reads(plan, expression, FALSE);
    SmewRelation *relation =
        fields && fields->len ? ((SmewField *)fields->pdata[0])->relation : NULL;
    for (guint i = 0; relation && i < fields->len; i++)
        if (((SmewField *)fields->pdata[i])->relation != relation)
            return NULL;
    return relation && (block == NULL || relation->owner == block) ? relation : NULL;
}

static gboolean find_null_test(json_object *node, gpointer found)
{
    *(gboolean *)found |=
        smew_node_is(node, "OPERATOR_IS_NULL") || smew_node_is(node, "OPERATOR_COALESCE") ||
        smew_node_is(node, "COMPARE_DISTINCT_FROM") || smew_node_is(node, "CASE") ||
        smew_node_is(node, "COMPARE_NOT_DISTINCT_FROM") || smew_node_is(node, "SUBQUERY") ||
        smew_node_calls(node, " if concat concat_ws greatest least ");
    return TRUE;
}

gboolean smew_condition_takes_nulls(json_object *test)
{
    gboolean found = FALSE;
    smew_node_walk(test, find_null_test, &found);
    return found;
}

gboolean smew_condition_is_constant(const SmewPlan *plan, json_object *expression)
{
    const GPtrArray *fields = smew_trace_reads(plan, expression, FALSE);
    return fields != NULL && fields->len == 0 && !smew_node_has_aggregate(expression);
}

json_object *smew_condition_denied(const SmewPlan *plan, json_object *test)
{
    json_object *left = smew_json_get(test, "left"), *first = smew_node_argument(test, 0);
    if (smew_node_is(test, "COMPARE_NOTEQUAL"))
        return smew_condition_is_constant(plan, left) ? smew_json_get(test, "right") : left;
    if (smew_node_is(test, "COMPARE_NOT_IN") || smew_node_calls(test, " !~~ !~~* "))
        return first;
    if (!smew_node_is(test, "OPERATOR_NOT"))
        return NULL;
    if (smew_node_calls(first, " ~~ ~~* "))
        return smew_node_argument(first, 0);
    return smew_node_is_in_subquery(first) ? smew_json_get(first, "child") : NULL;
}

static SmewField *stored_side(const SmewPlan *plan, json_object *side)
{
    return smew_trace_stored(plan,
                             smew_node_is(side, "CAST") ? smew_json_get(side, "child") : side);
}

static void add_pair(const SmewPlan *plan, GPtrArray *pairs, json_object *node, json_object *left,
                     json_object *right)
{
    for (guint i = 0; i < pairs->len; i++)
        if (((SmewPair *)pairs->pdata[i])->sides[0] == left)
            return;
    const SmewRelation *a = smew_conditions_relation(plan, NULL, left);
    const SmewRelation *b = smew_conditions_relation(plan, NULL, right);
    if (a == NULL || b == NULL || a == b)
        return;
    SmewPair *pair = smew_tree_alloc(plan->tree, SmewPair);
    *pair = (SmewPair){node, {left, right}, {stored_side(plan, left), stored_side(plan, right)}};
    g_ptr_array_add(pairs, pair);
}

static void add_test(const SmewPlan *plan, GPtrArray *pairs, json_object *node)
{
    if (smew_node_is(node, "COMPARE_EQUAL") || smew_node_is(node, "COMPARE_NOT_DISTINCT_FROM"))
        add_pair(plan, pairs, node, smew_json_get(node, "left"), smew_json_get(node, "right"));
    else if (smew_node_is_in_subquery(node))
        add_pair(plan, pairs, node, smew_json_get(node, "child"),
                 smew_json_at(smew_json_get(smew_node_query(node), "select_list"), 0));
}

GPtrArray *smew_conditions_pairs(const SmewPlan *plan, const SmewBlock *block)
{
    GPtrArray *pairs = smew_tree_array(plan->tree);
    for (guint i = 0; i < block->joins->len; i++) {
        const GPtrArray *conditions = ((SmewJoin *)block->joins->pdata[i])->conditions;
        for (guint j = 0; j < conditions->len; j++)
            add_test(plan, pairs, conditions->pdata[j]);
    }
    for (guint i = 0; i < block->expressions->len; i++)
        add_test(plan, pairs, block->expressions->pdata[i]);
    for (guint i = 0; i < plan->blocks->len; i++) {
        const SmewBlock *set = plan->blocks->pdata[i];
        if (set->left != block || !smew_json_get(set->node, "setop_type") ||
            smew_block_is_union(set) || block->is_open || set->right->is_open)
            continue;
        for (guint j = 0; j < block->names->len; j++)
            add_pair(plan, pairs, set->node, smew_block_item(block, j),
                     smew_block_item(set->right, j));
    }
    return pairs;
}

gboolean smew_conditions_is_same_column(const SmewField *a, const SmewField *b)
{
    return a->relation->table == b->relation->table && a->index == b->index;
}

gboolean smew_conditions_is_named_after(const SmewField *field, const SmewField *other)
{
    g_auto(GStrv) words = smew_naming_words(field->stored_name);
    g_auto(GStrv) table = smew_naming_words(smew_json_text(other->relation->table, "name"));
    return smew_naming_points_at((const char *const *)words, (const char *const *)table) > 0;
}

/* addr and address, or cdemo and demo. */
static gboolean is_same_stem(const char *a, const char *b)
{
    return g_str_equal(a, b) ||
           (MIN(strlen(a), strlen(b)) >= SHORTEST_STEM && (strstr(a, b) || strstr(b, a)));
}

gboolean smew_conditions_names_agree(const SmewField *a, const SmewField *b)
{
    g_auto(GStrv) left = smew_naming_words(a->stored_name);
    g_auto(GStrv) right = smew_naming_words(b->stored_name);
    if (a->relation->table == b->relation->table)
        return a->index == b->index;
    guint m = g_strv_length(left), n = g_strv_length(right);
    /* dog_id goes with the dogs' own key, and not with their owner_id. */
    if ((smew_conditions_is_named_after(a, b) &&
         (n == 1 || smew_conditions_is_named_after(b, b))) ||
        (smew_conditions_is_named_after(b, a) && (m == 1 || smew_conditions_is_named_after(a, a))))
        return TRUE;
    if (m == 0 || n == 0 || !is_same_stem(left[m - 1], right[n - 1]))
        return FALSE;
    /* Every table may have its own "id". */
    return !smew_naming_is_key((const char *const *)left) ||
           (m > 1 && n > 1 && is_same_stem(left[m - 2], right[n - 2]));
}
