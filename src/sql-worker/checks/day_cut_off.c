#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include <math.h>

static gboolean is_bare_date(const char *text)
{
    return text && g_regex_match_simple("^\\s*\\d{4}[-/]\\d\\d?[-/]\\d\\d?\\s*$", text, 0, 0);
}

/* The text of '2024-01-31', with or without a cast. */
static const char *literal_of(json_object *node)
{
    return smew_node_literal(smew_node_is(node, "CAST") ? smew_json_get(node, "child") : node);
}

static gboolean is_date(SmewProbe *probe, const SmewBlock *block, json_object *node)
{
    if (literal_of(node) || smew_node_is(node, "CONSTANT"))
        return is_bare_date(literal_of(node));
    const char *format = smew_node_literal(smew_node_argument(node, 1));
    if (smew_node_calls(node, " strptime ") && smew_node_literal(smew_node_argument(node, 0)))
        return format && !g_regex_match_simple("%-?[HITXc]", format, 0, 0);
    return smew_type_is(smew_probe_type(probe, block, node), SMEW_IS_DAY);
}

/* Whether it is a constant INTERVAL that the engine spells as `pattern`, a regular expression. */
static gboolean is_interval(SmewProbe *probe, json_object *node, const char *pattern)
{
    const GPtrArray *fields = node ? smew_trace_reads(probe->plan, node, FALSE) : NULL;
    const char *text =
        fields && fields->len == 0
            ? smew_json_text_at(smew_probe_row(probe, "SELECT $1::VARCHAR", &node), 0)
            : NULL;
    return text && g_regex_match_simple(smew_tree_printf(probe->tree, "^%s$", pattern), text, 0, 0);
}

/* Date arithmetic with an INTERVAL gives a timestamp, which is still a midnight. */
static gboolean is_midnight(SmewProbe *probe, const SmewBlock *block, json_object *node)
{
    const char *unit = smew_node_literal(smew_node_argument(node, 0));
    if (smew_node_calls(node, " date_trunc "))
        return unit &&
               g_regex_match_simple("^(day|week|month|quarter|year)", unit, G_REGEX_CASELESS, 0);
    if (smew_node_calls(node, " + - ") &&
        is_interval(probe, smew_node_argument(node, 1), "(\\d+ (day|month|year)s? ?)+"))
        return is_midnight(probe, block, smew_node_argument(node, 0));
    return is_date(probe, block, node);
}

/* What it takes no probe to rule out. */
static gboolean may_be_dated(const SmewPlan *plan, json_object *time, json_object *bound)
{
    return !isfinite(smew_node_number(bound)) &&
           (!literal_of(bound) || is_bare_date(literal_of(bound))) &&
           !smew_node_calls(smew_plan_source(plan, time), " sum count count_star * / ");
}

static gboolean cuts_a_day(SmewProbe *probe, const SmewBlock *block, json_object *time,
                           json_object *bound)
{
    if (smew_node_is(time, "CONSTANT") || literal_of(time) || smew_trace_text(probe->plan, time))
        return FALSE;
    guint timed = SMEW_IS_TIMESTAMP | SMEW_IS_INSTANT;
    if (!may_be_dated(probe->plan, time, bound) ||
        !smew_type_is(smew_probe_type(probe, block, time), timed))
        return FALSE;
    /* "- INTERVAL 1 DAY" names a last day, whereas "+ INTERVAL 1 DAY" is the usual mend. */
    gboolean steps_back =
        smew_node_calls(bound, " - ") && is_interval(probe, smew_node_argument(bound, 1), "1 day");
    return (steps_back ? is_midnight : is_date)(probe, block, bound);
}

static json_object *count_rows(SmewProbe *probe, const SmewBlock *block, json_object *condition)
{
    return smew_probe_row(probe, "SELECT count(*) FROM $1 WHERE $2",
                          SMEW_PARTS(smew_block_from(block), condition));
}

static const char *advice(SmewTree *tree, json_object *time, json_object *bound)
{
    const char *literal = literal_of(bound), *name = smew_tree_show(tree, time);
    if (literal == NULL)
        return smew_tree_printf(tree, "Compare CAST(%s AS DATE) instead.", name);
    return smew_tree_printf(tree, "Compare CAST(%s AS DATE) instead, or end with %s < DATE %s + 1.",
                            name, name, smew_tree_text(tree, literal));
}

/* `mend` is the test by whole days, over $1 (the time), $2 (the bound) and $3 (`lower`). */
static void check_test(SmewProbe *probe, const SmewBlock *block, json_object *test,
                       const char *mend, json_object *const *parts)
{
    SmewTree *tree = probe->tree;
    json_object *time = parts[0], *bound = parts[1];
    if (!cuts_a_day(probe, block, time, bound))
        return;
    json_object *is_later = smew_tree_expr(
        tree, "CAST($1 AS DATE) = CAST($2 AS DATE) AND $1 > CAST($2 AS DATE)", parts);
    smew_block_rewrite(tree, block, test, smew_tree_expr(tree, mend, parts));
    /* A test in HAVING, or on an outer query's column, cannot run on this block's rows. */
    json_object *later =
        smew_node_has_aggregate(is_later) ? NULL : count_rows(probe, block, is_later);
    if (later && smew_probe_number(later, 0) == 0) {
        smew_tree_undo(tree);
        return;
    }
    json_object *is_wanted = smew_tree_expr(
        tree, "$1 AND $2", SMEW_PARTS(is_later, smew_block_filter(probe->plan, block)));
    double rows = later ? smew_probe_number(count_rows(probe, block, is_wanted), 0) : 0;
    SmewVerdict verdict = smew_probe_compare(probe);
    if (verdict == SMEW_ANSWER_SAME || (verdict == SMEW_ANSWER_UNKNOWN && rows == 0))
        return;
    const char *literal = literal_of(bound);
    smew_probe_note(
        probe, "%s is a timestamp and %s means midnight, so %s later that day fail%s the test. %s",
        smew_tree_show(tree, time),
        literal ? smew_tree_text(tree, literal) : smew_tree_show(tree, bound),
        rows > 0 ? smew_probe_rows_figure(probe, rows) : "rows", rows == 1 ? "s" : "",
        advice(tree, time, bound));
}

void smew_check_day_cut_off(SmewProbe *probe, SmewBlock *block)
{
    static const char up_to[] = "CAST($1 AS DATE) <= CAST($2 AS DATE)";
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++) {
        json_object *test = block->expressions->pdata[i];
        json_object *left = smew_json_get(test, "left"), *right = smew_json_get(test, "right");
        if (smew_node_is(test, "COMPARE_LESSTHANOREQUALTO"))
            check_test(probe, block, test, up_to, SMEW_PARTS(left, right));
        else if (smew_node_is(test, "COMPARE_GREATERTHANOREQUALTO"))
            check_test(probe, block, test, up_to, SMEW_PARTS(right, left));
        else if (smew_node_is(test, "COMPARE_EQUAL") && literal_of(right))
            check_test(probe, block, test, "CAST($1 AS DATE) = CAST($2 AS DATE)",
                       SMEW_PARTS(left, right));
        else if (smew_node_is(test, "BETWEEN"))
            check_test(probe, block, test, "$1 >= $3 AND CAST($1 AS DATE) <= CAST($2 AS DATE)",
                       SMEW_PARTS(smew_json_get(test, "input"), smew_json_get(test, "upper"),
                                  smew_json_get(test, "lower")));
    }
}
