#include "sql-worker/checks/plan.h"

json_object *smew_plan_unalias(const SmewPlan *plan, json_object *expression)
{
    for (json_object *item; (item = g_hash_table_lookup(plan->items, expression));)
        expression = item;
    return expression;
}

SmewField *smew_plan_field(const SmewPlan *plan, json_object *expression)
{
    return g_hash_table_lookup(plan->fields, smew_plan_unalias(plan, expression));
}

json_object *smew_plan_source(const SmewPlan *plan, json_object *expression)
{
    const SmewField *field = smew_plan_field(plan, expression);
    const SmewBlock *block = field ? field->relation->block : NULL;
    json_object *item = block && !block->is_open ? smew_block_item(block, field->index) : NULL;
    return item ? smew_plan_source(plan, item) : smew_plan_unalias(plan, expression);
}

json_object *smew_plan_refer(SmewPlan *plan, SmewField *field)
{
    json_object *reference = smew_tree_column(plan->tree, field->relation->alias, field->name);
    g_hash_table_insert(plan->fields, reference, field);
    return reference;
}

json_object *smew_block_item(const SmewBlock *block, size_t index)
{
    return smew_json_at(smew_json_get(block->node, "select_list"), index);
}

json_object *smew_block_key(const SmewPlan *plan, const SmewBlock *block, json_object *key)
{
    gint64 position = smew_node_integer(key, 0);
    if (position > 0)
        key = block->is_open ? NULL : smew_block_item(block, position - 1);
    return smew_plan_unalias(plan, key);
}

int smew_block_arm_index(const SmewBlock *block, const SmewBlock *arm, guint index)
{
    if (arm->is_open || index >= block->names->len)
        return -1;
    if (!smew_json_is(block->node, "setop_type", "UNION_BY_NAME"))
        return (int)index;
    const char *name = block->names->pdata[index];
    for (guint i = 0; name && i < arm->names->len; i++)
        if (arm->names->pdata[i] && g_ascii_strcasecmp(arm->names->pdata[i], name) == 0)
            return (int)i;
    return -1;
}

gboolean smew_block_has_open_relation(const SmewBlock *block)
{
    for (guint i = 0; i < block->relations->len; i++)
        if (((SmewRelation *)block->relations->pdata[i])->is_open)
            return TRUE;
    return FALSE;
}

gboolean smew_block_is_filtered_late(const SmewBlock *block)
{
    return smew_json_get(block->node, "having") || smew_json_get(block->node, "qualify") ||
           smew_node_modifier(block->node, "LIMIT_MODIFIER");
}

gboolean smew_block_is_union(const SmewBlock *block)
{
    return smew_json_is(block->node, "setop_type", "UNION") ||
           smew_json_is(block->node, "setop_type", "UNION_BY_NAME");
}

gboolean smew_block_passes_rows(const SmewBlock *block)
{
    if (block == NULL || block->is_open)
        return FALSE;
    if (block->left != NULL)
        return smew_block_is_union(block) && smew_json_bool(block->node, "setop_all");
    for (guint i = 0; i < block->expressions->len; i++)
        if (smew_node_calls(block->expressions->pdata[i], " unnest unlist regexp_split_to_table "))
            return FALSE;
    return !block->is_grouped && !smew_node_modifier(block->node, "DISTINCT_MODIFIER");
}

void smew_block_rewrite(SmewTree *tree, const SmewBlock *block, json_object *expression,
                        json_object *replacement)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    for (guint i = 0; i < block->expressions->len; i++)
        if (smew_node_equal(block->expressions->pdata[i], expression))
            g_ptr_array_add(twins, block->expressions->pdata[i]);
    for (guint i = 0; i < twins->len; i++)
        smew_tree_replace(tree, twins->pdata[i], replacement);
}

typedef struct {
    const SmewPlan *plan;
    const SmewBlock *block;
    gboolean found;
} OuterSearch;

static gboolean find_outer_field(json_object *node, gpointer data)
{
    OuterSearch *search = data;
    const SmewField *field = smew_plan_field(search->plan, node);
    for (const SmewBlock *outer = search->block->outer; field && outer; outer = outer->outer)
        search->found |= field->relation->owner == outer;
    return !search->found;
}

json_object *smew_block_filter(const SmewPlan *plan, const SmewBlock *block)
{
    json_object *where = smew_json_get(block->node, "where_clause");
    if (block->outer == NULL)
        return where;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    smew_plan_split(where, parts);
    for (guint i = parts->len; i-- > 0;) {
        OuterSearch search = {plan, block, FALSE};
        smew_node_walk(parts->pdata[i], find_outer_field, &search);
        if (search.found)
            g_ptr_array_remove_index(parts, i);
    }
    return smew_tree_all(plan->tree, parts);
}

json_object *smew_block_from(const SmewBlock *block)
{
    return smew_json_get(block->node, "from_table");
}

GPtrArray *smew_block_summaries(const SmewPlan *plan, const SmewBlock *block)
{
    GPtrArray *calls = smew_tree_array(plan->tree);
    g_ptr_array_extend(calls, block->aggregates, NULL, NULL);
    for (guint i = 0; !block->is_grouped && i < block->expressions->len; i++)
        if (smew_node_is(block->expressions->pdata[i], "WINDOW_AGGREGATE"))
            g_ptr_array_add(calls, block->expressions->pdata[i]);
    return calls;
}

void smew_plan_split(json_object *condition, GPtrArray *parts)
{
    if (smew_node_is(condition, "CONJUNCTION_AND")) {
        SMEW_JSON_EACH (part, smew_json_get(condition, "children"))
            smew_plan_split(part, parts);
    } else if (condition != NULL) {
        g_ptr_array_add(parts, condition);
    }
}
