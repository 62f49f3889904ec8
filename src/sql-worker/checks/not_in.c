#include "sql-worker/checks/checks.h"

static void check_subquery(SmewProbe *probe, json_object *test)
{
    SmewTree *tree = probe->tree;
    json_object *holder = smew_json_get(test, "subquery"), *query = smew_node_query(test);
    /* A subquery that names the outer query cannot run alone; the comparison still can. */
    json_object *nulls =
        smew_probe_row(probe, "SELECT count(*) FROM $1 t(v) WHERE v IS NULL", &query);
    if (nulls && smew_probe_number(nulls, 0) == 0)
        return;
    smew_tree_set(tree, holder, "node",
                  smew_tree_query(tree, "SELECT v FROM $1 t(v) WHERE v IS NOT NULL", &query));
    SmewVerdict verdict = smew_probe_compare(probe);
    if (verdict == SMEW_ANSWER_SAME || (verdict == SMEW_ANSWER_UNKNOWN && nulls == NULL))
        return;
    const char *count = smew_tree_printf(
        tree, " in %s", smew_probe_rows_figure(probe, smew_probe_number(nulls, 0)));
    smew_probe_note(probe,
                    "The subquery of %s NOT IN (…) gives NULL%s, and NOT IN is never true beside a "
                    "NULL. Use NOT EXISTS, or add IS NOT NULL to the subquery.",
                    smew_tree_show(tree, smew_json_get(test, "child")), nulls ? count : "");
}

/* NOT IN and <> ALL both parse as NOT over = ANY, and the NOT may also stand further out. */
static void check_negated(SmewProbe *probe, json_object *node)
{
    if (smew_node_is(node, "CONJUNCTION")) {
        SMEW_JSON_EACH (part, smew_json_get(node, "children"))
            check_negated(probe, part);
    } else if (smew_node_is_in_subquery(node) &&
               !smew_node_calls(smew_json_get(node, "child"), " row ")) {
        check_subquery(probe, node);
    }
}

void smew_check_not_in(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++)
        if (smew_node_is(block->expressions->pdata[i], "OPERATOR_NOT"))
            check_negated(probe, smew_node_argument(block->expressions->pdata[i], 0));
}
