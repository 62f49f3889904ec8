#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"

/* Whether the block has its own word on the NULLs of this value. */
static gboolean minds_nulls(const SmewPlan *plan, const SmewBlock *block, json_object *value)
{
    const SmewRelation *relation = smew_conditions_relation(plan, NULL, value);
    const GPtrArray *own = smew_trace_reads(plan, value, FALSE);
    for (guint i = 0; own && i < block->expressions->len; i++) {
        json_object *test = block->expressions->pdata[i];
        if (!smew_node_is(test, "OPERATOR_IS_NULL") && !smew_node_is(test, "OPERATOR_IS_NOT_NULL"))
            continue;
        const GPtrArray *fields = smew_trace_reads(plan, test, FALSE);
        SmewField *tested = fields && fields->len ? fields->pdata[0] : NULL;
        if (tested && (g_ptr_array_find((GPtrArray *)own, tested, NULL) ||
                       (tested->relation == relation && smew_block_may_lack(relation))))
            return TRUE;
    }
    return smew_condition_takes_nulls(value);
}

/* <> '' and <> 0 ask for rows that have a value. */
static gboolean is_guard(json_object *other)
{
    return g_strcmp0(smew_node_literal(other), "") == 0 || smew_node_number(other) == 0;
}

static void check_test(SmewProbe *probe, const SmewBlock *block, json_object *test)
{
    const SmewPlan *plan = probe->plan;
    SmewTree *tree = probe->tree;
    json_object *subject = smew_condition_denied(plan, test), *left = smew_json_get(test, "left");
    json_object *other = subject == left ? smew_json_get(test, "right") : left;
    if (subject == NULL || is_guard(other) || minds_nulls(plan, block, subject))
        return;
    gboolean has_two = other && !smew_condition_is_constant(plan, other);
    const SmewField *stored = smew_trace_stored(plan, subject);
    const SmewField *second = has_two ? smew_trace_stored(plan, other) : NULL;
    /* Two rows of one table that are to differ in a column must both have it. */
    if ((has_two && minds_nulls(plan, block, other)) ||
        (stored && second && smew_conditions_is_same_column(stored, second)))
        return;
    json_object *empty = smew_facts_may_be_null(probe, subject)            ? subject
                         : has_two && smew_facts_may_be_null(probe, other) ? other
                                                                           : NULL;
    if (empty == NULL)
        return;
    json_object *written = smew_tree_clone(tree, test);
    json_object *mended =
        other ? smew_tree_compare(tree, "COMPARE_DISTINCT_FROM", left, smew_json_get(test, "right"))
              : smew_tree_expr(tree, "$1 OR $2 IS NULL", SMEW_PARTS(written, subject));
    smew_block_rewrite(tree, block, test, mended);
    if (smew_probe_compare(probe) != SMEW_ANSWER_DIFFERS)
        return;
    const char *name = smew_tree_show(tree, empty);
    smew_probe_note(probe, "%s is never true where %s is NULL, so those rows fail it too.%s %s",
                    smew_tree_show(tree, test), name, smew_probe_effect(probe, "with them"),
                    other ? "To let them pass, use IS DISTINCT FROM."
                          : smew_tree_printf(tree, "To let them pass, add OR %s IS NULL.", name));
}

void smew_check_null_excluded(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++)
        check_test(probe, block, block->expressions->pdata[i]);
}
