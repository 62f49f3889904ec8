#include "sql-worker/checks/identity.h"

#include "sql-worker/checks/conditions.h"

/* max(o.fee) … GROUP BY o.id is a way to carry a value through the grouping. */
static gboolean carries_value(const SmewPlan *plan, const SmewBlock *block, json_object *item)
{
    const SmewField *field = smew_plan_field(plan, smew_node_argument(item, 0));
    const GPtrArray *keys = smew_links_fields(plan, block, block->keys);
    return smew_node_is_aggregate(item) && smew_node_calls(item, " min max any_value first ") &&
           field && keys && smew_links_reads(keys, field->relation);
}

/* Whether the arm hands these items on from its rows, as they are or as keys of its groups. */
static gboolean hands_on(const SmewPlan *plan, const SmewArm *arm)
{
    json_object *distinct = smew_node_modifier(arm->block->node, "DISTINCT_MODIFIER");
    gboolean computes = FALSE;
    for (guint i = 0; i < arm->items->len; i++)
        computes |= smew_node_has_aggregate(arm->items->pdata[i]) &&
                    !carries_value(plan, arm->block, arm->items->pdata[i]);
    if (arm->block->is_grouped)
        return !computes && distinct == NULL &&
               smew_json_length(smew_json_get(arm->block->node, "group_sets")) <= 1;
    for (guint i = 0; distinct && i < arm->block->expressions->len; i++)
        if (smew_node_is(arm->block->expressions->pdata[i], "WINDOW"))
            return FALSE;
    return distinct ? smew_json_length(smew_json_get(distinct, "distinct_on_targets")) == 0
                    : smew_block_passes_rows(arm->block);
}

static gboolean has_join(const SmewBlock *block)
{
    if (block == NULL || block->joins->len > 0)
        return block != NULL;
    if (block->left != NULL)
        return has_join(block->left) || has_join(block->right);
    return block->relations->len == 1 &&
           has_join(((SmewRelation *)block->relations->pdata[0])->block);
}

/* The arms to look into; none when the relation's own rows are the source rows. */
static GPtrArray *arms_to_follow(const SmewPlan *plan, const SmewRelation *relation,
                                 const GPtrArray *fields)
{
    GPtrArray *arms = smew_links_arms(plan, relation, fields, TRUE);
    gboolean follows = has_join(relation->block);
    for (guint i = 0; i < arms->len; i++)
        follows &= hands_on(plan, arms->pdata[i]);
    return follows ? arms : smew_tree_array(plan->tree);
}

/* Whether the rows of the `fixed` relations leave at most one row of `relation` to join. */
static gboolean is_looked_up(SmewProbe *probe, const GPtrArray *links, const gboolean *fixed,
                             const SmewRelation *relation)
{
    GPtrArray *keys = smew_tree_array(probe->tree);
    for (guint i = 0; i < links->len; i++) {
        const SmewLink *link = links->pdata[i];
        /* Keys that are unique may still be NULL many times. */
        if (link->to == relation && fixed[link->from->index] && !link->matches_nulls)
            g_ptr_array_extend(keys, link->to_keys, NULL, NULL);
    }
    return keys->len > 0 && smew_links_unique(probe, relation, keys);
}

/* For each relation, whether the rows that `fields` read leave at most one of its rows. Owned. */
static gboolean *find_fixed(SmewProbe *probe, const SmewBlock *block, const GPtrArray *links,
                            const GPtrArray *fields)
{
    const GPtrArray *relations = block->relations;
    gboolean *fixed = g_new0(gboolean, relations->len);
    for (guint i = 0; i < relations->len; i++) {
        const SmewRelation *relation = relations->pdata[i];
        gboolean is_one_row =
            relation->block && relation->block->is_grouped && relation->block->keys->len == 0;
        fixed[i] = is_one_row || smew_links_reads(fields, relation);
    }
    for (gboolean grew = TRUE; grew;) {
        grew = FALSE;
        for (guint i = 0; i < relations->len; i++) {
            gboolean is_only_tested = FALSE;
            for (guint j = 0; j < block->joins->len; j++) {
                const SmewJoin *join = block->joins->pdata[j];
                is_only_tested |= smew_join_only_tests(join) && join->middle <= i && i < join->end;
            }
            if (!fixed[i] &&
                (is_only_tested || is_looked_up(probe, links, fixed, relations->pdata[i])))
                grew = fixed[i] = TRUE;
        }
    }
    return fixed;
}

gboolean smew_identity_settles(SmewProbe *probe, const SmewBlock *block, json_object *value,
                               const GPtrArray *keys)
{
    const SmewPlan *plan = probe->plan;
    const SmewField *field = smew_plan_field(plan, value);
    if (field == NULL || field->stored_name == NULL || field->relation->owner != block)
        return FALSE;
    g_autofree gboolean *fixed = find_fixed(probe, block, smew_links(plan, block),
                                            smew_tree_array_of(plan->tree, (gpointer)field));
    for (guint i = 0; i < keys->len; i++) {
        const SmewRelation *relation = smew_conditions_relation(plan, block, keys->pdata[i]);
        if (relation == NULL || !fixed[relation->index])
            return FALSE;
    }
    return TRUE;
}

/* A relation of which several rows may join the same rows of those that `fields` read, or NULL. */
static const SmewRelation *find_multiplier(SmewProbe *probe, const SmewBlock *block,
                                           const GPtrArray *fields)
{
    const GPtrArray *relations = block->relations, *links = smew_links(probe->plan, block);
    g_autofree gboolean *fixed = find_fixed(probe, block, links, fields);
    for (guint i = 0; i < links->len; i++) {
        const SmewLink *link = links->pdata[i];
        if (fixed[link->from->index] && !fixed[link->to->index])
            return link->to;
    }
    for (guint i = 0; i < relations->len; i++)
        if (!fixed[i])
            return relations->pdata[i];
    return NULL;
}

gboolean smew_identity_may_repeat(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values,
                                  SmewRepeat *repeat)
{
    const GPtrArray *fields =
        has_join(block) ? smew_links_fields(probe->plan, block, values) : NULL;
    if (fields == NULL || fields->len == 0)
        return FALSE;
    *repeat = (SmewRepeat){((SmewField *)fields->pdata[0])->relation,
                           find_multiplier(probe, block, fields)};
    if (repeat->by != NULL)
        return TRUE;
    for (guint i = 0; i < block->relations->len; i++) {
        const GPtrArray *arms = arms_to_follow(probe->plan, block->relations->pdata[i], fields);
        for (guint j = 0; j < arms->len; j++) {
            const SmewArm *arm = arms->pdata[j];
            if (smew_identity_may_repeat(probe, arm->block, arm->items, repeat))
                return TRUE;
        }
    }
    return FALSE;
}

static void add_to_arm(SmewProbe *probe, const SmewArm *arm, guint number, const char *name)
{
    SmewTree *tree = probe->tree;
    json_object *node = arm->block->node,
                *identity = smew_identity_add(probe, arm->block, arm->items);
    json_object *distinct = smew_node_modifier(node, "DISTINCT_MODIFIER");
    if (distinct != NULL) {
        json_object *others = smew_tree_clone(tree, NULL);
        SMEW_JSON_EACH (modifier, smew_json_get(node, "modifiers"))
            if (modifier != distinct)
                smew_json_push(others, json_object_get(modifier));
        smew_tree_set(tree, node, "modifiers", others);
        smew_tree_set_text(tree, node, "aggregate_handling", "FORCE_AGGREGATES");
    }
    /* A group of several source rows is a row of its own. */
    const char *item = identity == NULL ? "CAST(NULL AS UBIGINT)"
                       : distinct || arm->block->is_grouped
                           ? "CASE WHEN min($1) = max($1) THEN hash(min($1), %u) END"
                           : "CASE WHEN $1 IS NOT NULL THEN hash($1, %u) END";
    json_object *value = smew_tree_expr(tree, smew_tree_printf(tree, item, number), &identity);
    smew_tree_insert(tree, node, "select_list", SMEW_LAST, smew_tree_named(tree, value, name));
}

/* A key that a stored table is joined by numbers its rows for less than row_number() does. */
static json_object *joined_key(SmewProbe *probe, const SmewRelation *relation)
{
    const GPtrArray *links = smew_links(probe->plan, relation->owner);
    for (guint i = 0; relation->table && !smew_block_may_lack(relation) && i < links->len; i++) {
        const SmewLink *link = links->pdata[i];
        if (link->to == relation && link->is_inner && !link->matches_nulls &&
            smew_links_unique(probe, relation, link->to_keys))
            return smew_tree_call(probe->tree, "hash", link->to_keys);
    }
    return NULL;
}

json_object *smew_identity_add(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values)
{
    const SmewPlan *plan = probe->plan;
    SmewTree *tree = plan->tree;
    const GPtrArray *fields = smew_links_fields(plan, block, values);
    GPtrArray *numbers = smew_tree_array(tree);
    for (guint i = 0; fields && i < block->relations->len; i++) {
        const SmewRelation *relation = block->relations->pdata[i];
        if (!smew_links_reads(fields, relation))
            continue;
        json_object *key = joined_key(probe, relation);
        if (key != NULL) {
            g_ptr_array_add(numbers, key);
            continue;
        }
        const char *name = smew_tree_new_name(tree), *own = smew_tree_new_name(tree);
        const GPtrArray *arms = arms_to_follow(plan, relation, fields);
        for (guint j = 0; j < arms->len; j++)
            add_to_arm(probe, arms->pdata[j], j, name);
        const char *number = "hash(row_number() OVER ())";
        if (arms->len > 0)
            number = smew_tree_printf(tree, "coalesce(%s, %s)", name, number);
        smew_tree_wrap_table(tree, relation->node,
                             smew_tree_printf(tree, "*, %s AS %s", number, own));
        g_ptr_array_add(numbers, smew_tree_column(tree, relation->alias, own));
    }
    if (numbers->len <= 1)
        return numbers->len ? numbers->pdata[0] : NULL;
    json_object *first = numbers->pdata[0];
    for (guint i = 1; i < numbers->len; i++)
        first = smew_tree_expr(tree, "coalesce($1, $2)", SMEW_PARTS(first, numbers->pdata[i]));
    return smew_tree_expr(tree, "CASE WHEN $1 IS NOT NULL THEN $2 END",
                          SMEW_PARTS(first, smew_tree_call(tree, "hash", numbers)));
}
