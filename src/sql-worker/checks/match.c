#include "sql-worker/checks/match.h"

static gboolean tests_equality(json_object *node)
{
    return smew_node_is(node, "COMPARE_EQUAL") || smew_node_is(node, "COMPARE_NOTEQUAL") ||
           smew_node_is(node, "COMPARE_DISTINCT_FROM") ||
           smew_node_is(node, "COMPARE_NOT_DISTINCT_FROM");
}

static void add_literal(const SmewPlan *plan, GPtrArray *literals, json_object *node)
{
    const char *text = smew_node_literal(node);
    /* An edit may free the node's own text. */
    if (text != NULL)
        g_ptr_array_add(literals, (gpointer)smew_tree_printf(plan->tree, "%s", text));
}

typedef struct {
    const SmewPlan *plan;
    GPtrArray *literals;
    gboolean is_plain;
} ListSearch;

static gboolean read_listed(json_object *node, gpointer data)
{
    ListSearch *search = data;
    if (smew_node_is(node, "CONSTANT"))
        add_literal(search->plan, search->literals, node);
    search->is_plain &= !smew_node_is(node, "BASE_TABLE") && !smew_json_get(node, "where_clause") &&
                        smew_json_length(smew_json_at(smew_json_get(node, "values"), 0)) <= 1 &&
                        smew_json_length(smew_json_get(node, "select_list")) <= 1 &&
                        (!smew_json_text(node, "class") || smew_node_is(node, "CONSTANT") ||
                         smew_node_is(node, "COLUMN_REF") || smew_node_is(node, "STAR") ||
                         smew_node_calls(node, " unnest list_value "));
    return search->is_plain;
}

/* IN (VALUES …) and = ANY ([…]) are subqueries that only list literals. */
static gboolean read_listing_subquery(const SmewPlan *plan, json_object *node, SmewMatch *match)
{
    ListSearch search = {plan, smew_tree_array(plan->tree), TRUE};
    smew_node_walk(smew_node_query(node), read_listed, &search);
    *match = (SmewMatch){node, smew_json_get(node, "child"), .literals = search.literals};
    return search.is_plain && search.literals->len > 0 &&
           (match->origins = smew_trace_text(plan, match->subject));
}

gboolean smew_match_read(const SmewPlan *plan, json_object *node, SmewMatch *match)
{
    if (smew_node_is_in_subquery(node))
        return read_listing_subquery(plan, node, match);
    gboolean is_list = smew_node_is(node, "COMPARE_IN") || smew_node_is(node, "COMPARE_NOT_IN");
    gboolean is_bracketed = smew_node_calls(node, " contains list_contains ") &&
                            smew_node_calls(smew_node_argument(node, 0), " list_value ");
    const char *pattern = smew_node_literal(smew_node_argument(node, 1));
    gboolean is_plain_like =
        smew_node_calls(node, " ~~ !~~ ") && pattern && !strpbrk(pattern, "%_");
    if (!is_list && !is_bracketed && !is_plain_like && !tests_equality(node))
        return FALSE;

    *match = (SmewMatch){.node = node, .literals = smew_tree_array(plan->tree)};
    if (tests_equality(node)) {
        gboolean is_reversed = smew_node_literal(smew_json_get(node, "left")) != NULL;
        match->subject = smew_json_get(node, is_reversed ? "right" : "left");
        add_literal(plan, match->literals, smew_json_get(node, is_reversed ? "left" : "right"));
    } else {
        match->subject = smew_node_argument(node, is_bracketed);
        json_object *list = is_bracketed ? smew_node_argument(node, 0) : node;
        SMEW_JSON_EACH (item, smew_json_get(list, "children"))
            add_literal(plan, match->literals, item);
    }
    return match->literals->len > 0 && (match->origins = smew_trace_text(plan, match->subject));
}

void smew_match_mend(SmewTree *tree, const SmewBlock *block, const SmewMatch *match,
                     const char *pattern)
{
    json_object *subject = smew_tree_expr(tree, pattern, &match->subject);
    smew_block_rewrite(tree, block, match->node,
                       smew_tree_swap(tree, match->node, match->subject, subject));
}
