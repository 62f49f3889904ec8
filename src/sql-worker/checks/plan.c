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

/* The one branch of a CASE that is no constant, or NULL. */
static json_object *only_value(json_object *choice)
{
    json_object *value = smew_json_get(choice, "else_expr");
    value = smew_node_is(value, "CONSTANT") ? NULL : value;
    SMEW_JSON_EACH (branch, smew_json_get(choice, "case_checks")) {
        json_object *then = smew_json_get(branch, "then_expr");
        if (smew_node_is(then, "CONSTANT"))
            continue;
        if (value != NULL)
            return NULL;
        value = then;
    }
    return value;
}

json_object *smew_plan_unwrap(const SmewPlan *plan, json_object *expression)
{
    json_object *node = smew_plan_unalias(plan, expression), *inner = NULL;
    if (smew_node_is(node, "CAST"))
        inner = smew_json_get(node, "child");
    else if (smew_node_is(node, "CASE"))
        inner = only_value(node);
    else if (smew_node_calls(node, " round abs ") ||
             (smew_node_is(node, "OPERATOR_COALESCE") &&
              smew_node_is(smew_node_argument(node, 1), "CONSTANT")))
        inner = smew_node_argument(node, 0);
    return inner ? smew_plan_unwrap(plan, inner) : node;
}

gboolean smew_plan_lists(const SmewPlan *plan, const GPtrArray *expressions, json_object *wanted)
{
    for (guint i = 0; i < expressions->len; i++)
        if (smew_node_equal(smew_plan_unalias(plan, expressions->pdata[i]),
                            smew_plan_unalias(plan, wanted)))
            return TRUE;
    return FALSE;
}

SmewBlock *smew_plan_block(const SmewPlan *plan, json_object *query)
{
    for (guint i = 0; i < plan->blocks->len; i++)
        if (((SmewBlock *)plan->blocks->pdata[i])->node == query)
            return plan->blocks->pdata[i];
    return NULL;
}

gboolean smew_plan_adds_up(const SmewPlan *plan, json_object *call)
{
    for (guint i = 0; i < plan->blocks->len; i++) {
        const GPtrArray *calls = smew_block_summaries(plan, plan->blocks->pdata[i]);
        for (guint j = 0; j < calls->len; j++)
            if (smew_node_calls(calls->pdata[j], " sum ") &&
                smew_plan_source(plan, smew_node_argument(calls->pdata[j], 0)) == call)
                return TRUE;
    }
    return FALSE;
}

SmewField *smew_plan_unpivot_label(const SmewRelation *relation)
{
    /* It comes before the value, which is last. */
    return relation->unpivoted && relation->fields->len >= 2
               ? relation->fields->pdata[relation->fields->len - 2]
               : NULL;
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

gboolean smew_block_reads_outer(const SmewPlan *plan, const SmewBlock *block, json_object *value)
{
    OuterSearch search = {plan, block, FALSE};
    if (block->outer != NULL)
        smew_node_walk(value, find_outer_field, &search);
    return search.found;
}

json_object *smew_block_filter(const SmewPlan *plan, const SmewBlock *block)
{
    json_object *where = smew_json_get(block->node, "where_clause");
    if (block->outer == NULL)
        return where;
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    smew_plan_split(where, parts);
    for (guint i = parts->len; i-- > 0;)
        if (smew_block_reads_outer(plan, block, parts->pdata[i]))
            g_ptr_array_remove_index(parts, i);
    return smew_tree_all(plan->tree, parts);
}

GPtrArray *smew_block_group_keys(const SmewPlan *plan, const SmewBlock *block, json_object *call)
{
    GPtrArray *keys = smew_tree_array(plan->tree);
    SMEW_JSON_EACH (key, smew_json_get(call, "partitions"))
        g_ptr_array_add(keys, key);
    /* ROLLUP and the like also add up across their keys. */
    if (smew_json_length(smew_json_get(block->node, "group_sets")) <= 1)
        g_ptr_array_extend(keys, block->keys, NULL, NULL);
    return keys;
}

json_object *smew_block_group(const SmewPlan *plan, const SmewBlock *block, json_object *call)
{
    const GPtrArray *keys = smew_block_group_keys(plan, block, call);
    return keys->len ? smew_tree_call(plan->tree, "hash", keys) : NULL;
}

json_object *smew_block_with(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *more)
{
    SmewTree *tree = plan->tree;
    json_object *query = smew_tree_clone(tree, block->node);
    json_object *items = smew_tree_clone(tree, smew_json_get(query, "select_list"));
    json_object *distinct = smew_node_modifier(query, "DISTINCT_MODIFIER");
    for (guint i = 0; i < more->len; i++) {
        const char *name = smew_tree_printf(tree, SMEW_MORE "%u", i + 1);
        smew_json_push(items, json_object_get(smew_tree_named(tree, more->pdata[i], name)));
    }
    smew_json_set(query, "select_list", json_object_get(items));
    json_object *modifiers = smew_json_set(query, "modifiers", json_object_new_array());
    if (distinct != NULL)
        smew_json_push(modifiers, json_object_get(distinct));
    return query;
}

gboolean smew_block_may_lack(const SmewRelation *relation)
{
    for (guint i = 0; i < relation->owner->joins->len; i++) {
        const SmewJoin *join = relation->owner->joins->pdata[i];
        const char *type = smew_json_text(join->node, "join_type");
        if (join->first <= relation->index && relation->index < join->end &&
            smew_node_is_among(type, relation->index < join->middle ? " right full outer "
                                                                    : " left full outer anti "))
            return TRUE;
    }
    return FALSE;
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

void smew_plan_split_sum(json_object *value, GPtrArray *terms)
{
    if (smew_node_calls(value, " + - ")) {
        SMEW_JSON_EACH (term, smew_json_get(value, "children"))
            smew_plan_split_sum(term, terms);
    } else if (value != NULL) {
        g_ptr_array_add(terms, value);
    }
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
