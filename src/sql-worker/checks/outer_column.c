#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"

/* The bare name in `value` that only an outer query has, if `value` reads nothing of `inner`. */
static json_object *lone_stray(const SmewPlan *plan, const SmewBlock *inner, json_object *value)
{
    const GPtrArray *fields = smew_trace_reads(plan, value, FALSE);
    for (guint i = 0; fields && i < fields->len; i++)
        if (((SmewField *)fields->pdata[i])->relation->owner == inner)
            return NULL;
    for (guint i = 0; fields && i < plan->strays->len; i++)
        if (smew_node_holds(value, plan->strays->pdata[i]))
            return plan->strays->pdata[i];
    return NULL;
}

static void report(SmewProbe *probe, const SmewBlock *inner, json_object *stray, const char *effect)
{
    SmewTree *tree = probe->tree;
    const SmewField *field = smew_plan_field(probe->plan, stray);
    GPtrArray *tables = smew_tree_array(tree), *names = smew_tree_array(tree);
    for (guint i = 0; i < inner->relations->len; i++)
        g_ptr_array_add(tables, (gpointer)((SmewRelation *)inner->relations->pdata[i])->label);
    for (guint i = 0; i < inner->visible->len; i++)
        g_ptr_array_add(names, (gpointer)((SmewField *)inner->visible->pdata[i])->name);
    smew_probe_note(probe,
                    "The subquery over %s has no column %s, so it takes that of %s from the query "
                    "around it, and %s. Use one of its own: %s.",
                    smew_tree_list(tree, tables, 3), field->name, field->relation->label, effect,
                    smew_tree_list(tree, names, 8));
}

static void check_subquery(SmewProbe *probe, json_object *test)
{
    const SmewPlan *plan = probe->plan;
    const SmewBlock *inner = smew_plan_block(plan, smew_node_query(test));
    if (inner == NULL || inner->relations->len == 0)
        return;
    json_object *stray = smew_json_is(test, "subquery_type", "EXISTS")
                             ? NULL
                             : lone_stray(plan, inner, smew_block_item(inner, 0));
    if (stray != NULL) {
        g_ptr_array_add(probe->blamed, test);
        report(probe, inner, stray, "gives each outer row its own value back");
        return;
    }
    /* Beside a test that ties the two queries together, one on the outer row alone may be meant. */
    const GPtrArray *conditions = smew_conditions(plan, inner);
    json_object *loose = NULL;
    for (guint i = 0; i < conditions->len; i++) {
        json_object *condition = conditions->pdata[i], *own = lone_stray(plan, inner, condition);
        if (own == NULL && smew_block_reads_outer(plan, inner, condition))
            return;
        stray = own ? own : stray;
        loose = own ? condition : loose;
    }
    if (stray != NULL) {
        g_ptr_array_add(probe->blamed, loose);
        report(probe, inner, stray, "that test picks none of its own rows");
    }
}

void smew_check_outer_column(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++)
        if (probe->plan->strays->len > 0 && smew_node_is(block->expressions->pdata[i], "SUBQUERY"))
            check_subquery(probe, block->expressions->pdata[i]);
}
