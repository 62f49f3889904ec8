#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/values.h"

/* [pairs of spellings, one of them on each side], or NULL. Where both sides have both spellings,
 * the case tells two keys apart. */
static json_object *find_near_misses(SmewProbe *probe, const GPtrArray *left,
                                     const GPtrArray *right)
{
    const char *a = smew_values_sql(probe, left), *b = smew_values_sql(probe, right);
    gboolean is_one_column = g_str_equal(a, b);
    if (is_one_column && !smew_values_vary(probe, left))
        return NULL;
    const char *sql = smew_tree_printf(
        probe->tree,
        "WITH __smew_a AS (SELECT DISTINCT v FROM %s), __smew_b AS (SELECT DISTINCT v FROM %s) "
        "SELECT count(*), min(a.v), arg_min(b.v, (a.v, b.v)) FROM __smew_a a JOIN __smew_b b ON "
        "lower(trim(a.v)) = lower(trim(b.v)) AND a.v <> b.v%s",
        a, b,
        is_one_column ? "" : " WHERE a.v NOT IN (FROM __smew_b) OR b.v NOT IN (FROM __smew_a)");
    return smew_probe_row(probe, sql, NULL);
}

/* FULL JOIN … USING stays as it was written, so that its sides are not in the tree. */
static void mend_side(SmewProbe *probe, const SmewBlock *block, json_object *side)
{
    SmewTree *tree = probe->tree;
    const SmewField *field = smew_plan_field(probe->plan, side);
    if (field && !smew_node_holds(probe->plan->root->node, side) &&
        field->relation->owner == block) {
        const char *name = smew_tree_name(tree, field->name);
        smew_tree_wrap_table(
            tree, field->relation->node,
            smew_tree_printf(tree, "* REPLACE (lower(trim(%s)) AS %s)", name, name));
        return;
    }
    smew_tree_replace(
        tree, side,
        smew_tree_expr(tree, "lower(trim($1))", SMEW_PARTS(smew_tree_clone(tree, side))));
}

static void check_pair(SmewProbe *probe, const SmewBlock *block, const SmewPair *pair)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *left = smew_trace_text(probe->plan, pair->sides[0]);
    const GPtrArray *right = left ? smew_trace_text(probe->plan, pair->sides[1]) : NULL;
    json_object *found = right ? find_near_misses(probe, left, right) : NULL;
    if (smew_probe_number(found, 0) == 0)
        return;
    mend_side(probe, block, pair->sides[0]);
    mend_side(probe, block, pair->sides[1]);
    if (smew_probe_compare(probe) == SMEW_ANSWER_SAME)
        return;
    g_ptr_array_add(probe->blamed, pair->node);
    smew_probe_note(
        probe,
        "Values of %s and %s differ only in case or space, such as %s and %s, and so do "
        "not match.%s Match lower(trim(%s)) with lower(trim(%s)).",
        smew_trace_label(probe->plan, left), smew_trace_label(probe->plan, right),
        smew_tree_show_text(tree, smew_json_text_at(found, 1)),
        smew_tree_show_text(tree, smew_json_text_at(found, 2)),
        smew_probe_effect(probe, "when they do"), smew_tree_show(tree, pair->sides[0]),
        smew_tree_show(tree, pair->sides[1]));
}

void smew_check_key_variants(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *pairs = smew_conditions_pairs(probe->plan, block);
    for (guint i = 0; i < pairs->len && !smew_probe_is_done(probe); i++)
        if (!smew_probe_is_blamed(probe, ((SmewPair *)pairs->pdata[i])->node))
            check_pair(probe, block, pairs->pdata[i]);
}
