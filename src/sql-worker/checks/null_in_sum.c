#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"

/* [rows that the sum takes in, its value over all of them], or NULL. */
static json_object *measure(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    return smew_probe_row(
        probe,
        "SELECT count(v) FILTER (v <> 0), sum(v) FROM (SELECT TRY_CAST($1 AS DOUBLE) "
        "AS v FROM $2 WHERE $3 AND $4)",
        SMEW_PARTS(smew_node_argument(call, 0), smew_block_from(block),
                   smew_block_filter(probe->plan, block), smew_node_filter(call)));
}

static json_object *source_of(const SmewPlan *plan, json_object *value)
{
    json_object *source = smew_plan_source(plan, smew_plan_unwrap(plan, value));
    return source == value ? value : source_of(plan, source);
}

/* The terms that are amounts and may be NULL, if there is something else to lose with them. */
static GPtrArray *empty_terms(SmewProbe *probe, json_object *value)
{
    GPtrArray *terms = smew_tree_array(probe->tree), *empty = smew_tree_array(probe->tree);
    smew_plan_split_sum(value, terms);
    for (guint i = terms->len; i-- > 0;)
        if (smew_condition_is_constant(probe->plan, terms->pdata[i]))
            g_ptr_array_remove_index(terms, i);
    for (guint i = 0; terms->len > 1 && i < terms->len; i++) {
        const SmewField *field = smew_trace_stored(probe->plan, terms->pdata[i]);
        if (field && smew_type_is(field->type, SMEW_IS_NUMBER) &&
            smew_facts_may_be_null(probe, terms->pdata[i]))
            g_ptr_array_add(empty, terms->pdata[i]);
    }
    return empty;
}

static void mend(SmewTree *tree, const GPtrArray *terms)
{
    for (guint i = 0; i < terms->len; i++) {
        GPtrArray *choices = smew_tree_array_of(tree, smew_tree_clone(tree, terms->pdata[i]));
        g_ptr_array_add(choices, smew_tree_constant(tree, "INTEGER", "0"));
        smew_tree_replace(tree, terms->pdata[i],
                          smew_tree_operator(tree, "OPERATOR_COALESCE", choices));
    }
}

static void check_sum(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    SmewTree *tree = probe->tree;
    json_object *value = source_of(probe->plan, smew_node_argument(call, 0));
    const GPtrArray *terms = empty_terms(probe, value);
    json_object *before = terms->len ? measure(probe, block, call) : NULL;
    if (before == NULL)
        return;
    mend(tree, terms);
    json_object *after = measure(probe, block, call);
    const char *mended = smew_tree_show(tree, value);
    double lost = smew_probe_number(after, 0) - smew_probe_number(before, 0);
    gboolean matters = lost > 0 && (smew_probe_shows(probe, block, call) ||
                                    smew_probe_compare(probe) != SMEW_ANSWER_SAME);
    smew_tree_undo(tree);
    if (matters)
        smew_probe_note(
            probe,
            "%s is NULL where one of its terms is, so %s leaves out %s: %s%s, against %s "
            "with them. If an empty value means 0, add up %s.",
            smew_tree_show(tree, value), smew_tree_show(tree, call),
            smew_probe_rows_figure(probe, lost), block->keys->len ? "over all groups " : "",
            smew_probe_figure(probe, smew_probe_number(before, 1)),
            smew_probe_figure(probe, smew_probe_number(after, 1)), mended);
}

void smew_check_null_in_sum(SmewProbe *probe, SmewBlock *block)
{
    if (smew_probe_had_no_rows(probe, block))
        return;
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (guint i = 0; i < calls->len && smew_probe_note_count(probe) == 0; i++)
        if (smew_node_calls(calls->pdata[i], " sum "))
            check_sum(probe, block, calls->pdata[i]);
}
