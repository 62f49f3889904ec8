#include "sql-worker/checks/links.h"

#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"

static SmewLink *link_between(SmewTree *tree, GPtrArray *links, SmewRelation *from,
                              SmewRelation *to)
{
    for (guint i = 0; i < links->len; i++)
        if (((SmewLink *)links->pdata[i])->from == from && ((SmewLink *)links->pdata[i])->to == to)
            return links->pdata[i];
    SmewLink *link = smew_tree_alloc(tree, SmewLink);
    *link = (SmewLink){.from = from,
                       .to = to,
                       .conditions = smew_tree_array(tree),
                       .from_keys = smew_tree_array(tree),
                       .to_keys = smew_tree_array(tree),
                       .is_inner = TRUE};
    g_ptr_array_add(links, link);
    return link;
}

/* The join that brings the two together. */
static const SmewJoin *join_of(const SmewBlock *block, const SmewRelation *a, const SmewRelation *b)
{
    guint low = MIN(a->index, b->index), high = MAX(a->index, b->index);
    for (guint i = 0; i < block->joins->len; i++) {
        const SmewJoin *join = block->joins->pdata[i];
        if (join->first <= low && low < join->middle && join->middle <= high && high < join->end)
            return join;
    }
    return NULL;
}

static gboolean is_inner(const SmewJoin *join)
{
    return smew_json_is(join->node, "join_type", "INNER") &&
           !smew_json_is(join->node, "ref_type", "ASOF");
}

/* `holder` is the join whose ON has the condition, or NULL for WHERE. */
static void add_condition(const SmewPlan *plan, const SmewBlock *block, GPtrArray *links,
                          const SmewJoin *holder, json_object *condition)
{
    gboolean matches_nulls = smew_node_is(condition, "COMPARE_NOT_DISTINCT_FROM");
    if (!matches_nulls && !smew_node_is(condition, "COMPARE_EQUAL"))
        return;
    json_object *sides[] = {smew_json_get(condition, "left"), smew_json_get(condition, "right")};
    SmewRelation *ends[] = {smew_conditions_relation(plan, block, sides[0]),
                            smew_conditions_relation(plan, block, sides[1])};
    const SmewJoin *join = ends[0] && ends[1] ? join_of(block, ends[0], ends[1]) : NULL;
    if (join == NULL || (holder && holder != join && !is_inner(holder)))
        return;
    for (int side = 0; side < 2; side++) {
        SmewLink *link = link_between(plan->tree, links, ends[side], ends[!side]);
        g_ptr_array_add(link->conditions, condition);
        g_ptr_array_add(link->from_keys, sides[side]);
        g_ptr_array_add(link->to_keys, sides[!side]);
        link->is_inner = is_inner(join);
        link->matches_nulls |= matches_nulls;
    }
}

GPtrArray *smew_links(const SmewPlan *plan, const SmewBlock *block)
{
    GPtrArray *links = smew_tree_array(plan->tree), *filters = smew_tree_array(plan->tree);
    for (guint i = 0; i < block->joins->len; i++) {
        const SmewJoin *join = block->joins->pdata[i];
        for (guint j = 0; j < join->conditions->len; j++)
            add_condition(plan, block, links, join, join->conditions->pdata[j]);
    }
    smew_plan_split(smew_json_get(block->node, "where_clause"), filters);
    for (guint i = 0; block->joins->len > 0 && i < filters->len; i++)
        add_condition(plan, block, links, NULL, filters->pdata[i]);
    return links;
}

/* Whether `items` has each of the block's keys. */
static gboolean covers_keys(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *items)
{
    for (guint i = 0; i < block->keys->len; i++)
        if (!smew_plan_lists(plan, items, block->keys->pdata[i]))
            return FALSE;
    return smew_json_length(smew_json_get(block->node, "group_sets")) <= 1;
}

/* What the subquery selects for `fields`, or NULL unless it is one SELECT. */
static GPtrArray *items_for(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *fields)
{
    if (block == NULL || block->is_open || block->left != NULL)
        return NULL;
    GPtrArray *items = smew_tree_array(plan->tree);
    for (guint i = 0; i < fields->len; i++)
        g_ptr_array_add(items, smew_block_item(block, ((SmewField *)fields->pdata[i])->index));
    return items;
}

gboolean smew_links_unique(SmewProbe *probe, const SmewRelation *relation, const GPtrArray *keys)
{
    const SmewPlan *plan = probe->plan;
    GPtrArray *fields = smew_tree_array(probe->tree);
    for (guint i = 0; i < keys->len; i++) {
        SmewField *field = smew_plan_field(plan, keys->pdata[i]);
        if (field && field->relation == relation && !g_ptr_array_find(fields, field, NULL))
            g_ptr_array_add(fields, field);
    }
    const SmewBlock *block = relation->block;
    const GPtrArray *items = items_for(plan, block, fields);
    if (items && block->is_grouped && covers_keys(plan, block, items))
        return TRUE;
    if (fields->len == keys->len && relation->table && !relation->is_open)
        return smew_facts_unique(probe, fields);
    json_object *row = smew_probe_row(
        probe, "SELECT count(k) - count(DISTINCT k) FROM (SELECT $1 AS k FROM $2)",
        SMEW_PARTS(keys->len == 1 ? keys->pdata[0] : smew_tree_call(probe->tree, "hash", keys),
                   relation->node));
    return row && smew_probe_number(row, 0) == 0;
}

gboolean smew_join_only_tests(const SmewJoin *join)
{
    return smew_json_is(join->node, "join_type", "SEMI") ||
           smew_json_is(join->node, "join_type", "ANTI");
}

GPtrArray *smew_links_fields(const SmewPlan *plan, const SmewBlock *block,
                             const GPtrArray *expressions)
{
    GPtrArray *own = smew_tree_array(plan->tree);
    for (guint i = 0; i < expressions->len; i++) {
        const GPtrArray *fields = smew_trace_reads(plan, expressions->pdata[i], TRUE);
        if (fields == NULL)
            return NULL;
        for (guint j = 0; j < fields->len; j++)
            if (((SmewField *)fields->pdata[j])->relation->owner == block)
                g_ptr_array_add(own, fields->pdata[j]);
    }
    for (guint i = block->relations->len; i-- > 0;) {
        const SmewRelation *relation = block->relations->pdata[i];
        if (smew_links_reads(own, relation))
            g_ptr_array_extend(own, relation->inputs, NULL, NULL);
    }
    return own;
}

gboolean smew_links_reads(const GPtrArray *fields, const SmewRelation *relation)
{
    for (guint i = 0; i < fields->len; i++)
        if (((SmewField *)fields->pdata[i])->relation == relation)
            return TRUE;
    return FALSE;
}

static gboolean add_arms(const SmewPlan *plan, SmewBlock *block, const GArray *outputs,
                         gboolean keeps_repeats, GPtrArray *arms)
{
    if (block == NULL || block->is_open)
        return FALSE;
    if (block->left == NULL) {
        SmewArm *arm = smew_tree_alloc(plan->tree, SmewArm);
        *arm = (SmewArm){block, smew_tree_array(plan->tree)};
        for (guint i = 0; i < outputs->len; i++)
            g_ptr_array_add(arm->items, smew_block_item(block, g_array_index(outputs, int, i)));
        g_ptr_array_add(arms, arm);
        return TRUE;
    }
    if (!(keeps_repeats ? smew_block_passes_rows(block) : smew_block_is_union(block)))
        return FALSE;
    SmewBlock *sides[] = {block->left, block->right};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(int));
        for (guint i = 0; i < outputs->len; i++) {
            int index = smew_block_arm_index(block, sides[side], g_array_index(outputs, int, i));
            if (index >= 0)
                g_array_append_val(own, index);
        }
        if (!add_arms(plan, sides[side], own, keeps_repeats, arms))
            return FALSE;
    }
    return TRUE;
}

GPtrArray *smew_links_arms(const SmewPlan *plan, const SmewRelation *relation,
                           const GPtrArray *fields, gboolean keeps_repeats)
{
    g_autoptr(GArray) outputs = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < fields->len; i++) {
        const SmewField *field = fields->pdata[i];
        if (field->relation == relation)
            g_array_append_val(outputs, field->index);
    }
    GPtrArray *arms = smew_tree_array(plan->tree);
    if (!add_arms(plan, relation->block, outputs, keeps_repeats, arms))
        g_ptr_array_set_size(arms, 0);
    return arms;
}
