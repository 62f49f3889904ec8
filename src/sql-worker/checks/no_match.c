#include "sql-worker/checks/checks.h"

#include "base/text.h"
#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/match.h"
#include "sql-worker/checks/values.h"

enum { OFFERED_VALUES = 5, SHORTEST_STEM = 4, STUDIED_LITERALS = 12 };

/* A CASE that labels or ranks values often lists some to be safe. */
static gboolean only_maps_values(const SmewBlock *block, json_object *test)
{
    static const char *const clauses[] = {"from_table", "where_clause", "having", "qualify"};
    for (size_t i = 0; i < G_N_ELEMENTS(clauses); i++)
        if (smew_node_holds(smew_json_get(block->node, clauses[i]), test))
            return FALSE;
    for (guint i = 0; i < block->aggregates->len; i++)
        if (smew_node_holds(block->aggregates->pdata[i], test))
            return FALSE;
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *branches = smew_json_get(block->expressions->pdata[i], "case_checks");
        if ((smew_json_length(branches) > 1 ||
             smew_node_literal(smew_json_get(smew_json_at(branches, 0), "then_expr"))) &&
            smew_node_holds(branches, test))
            return TRUE;
    }
    return FALSE;
}

static gboolean holds(const GPtrArray *values, const char *text)
{
    for (guint i = 0; i < values->len; i++)
        if (g_str_equal(((SmewValue *)values->pdata[i])->text, text))
            return TRUE;
    return FALSE;
}

/* Whether `literal` reads as a slip for `real`. Among codes, one digit makes another code. */
static gboolean is_slip(SmewProbe *probe, const char *literal, const char *real)
{
    SmewTree *tree = probe->tree;
    const char *a = smew_values_fold(tree, literal), *b = smew_values_fold(tree, real);
    if (g_str_equal(a, b) || strpbrk(a, "0123456789"))
        return g_str_equal(a, b);
    size_t shared = 0;
    while (a[shared] && a[shared] == b[shared])
        shared++;
    /* French for France, or a firm's whole name for its short one. */
    if (MIN(strlen(a), strlen(b)) >= SHORTEST_STEM && (strstr(a, b) || strstr(b, a)))
        return TRUE;
    const char *sql = smew_tree_printf(tree, "SELECT damerau_levenshtein(%s, %s)",
                                       smew_tree_show_text(tree, a), smew_tree_show_text(tree, b));
    json_object *row = smew_probe_row(probe, sql, NULL);
    return row && smew_probe_number(row, 0) <= MIN(2, strlen(a) / (shared >= 2 ? 3 : 4));
}

/* Whether the test, or one beside it under OR, names a value that is there. */
static gboolean finds_something(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match)
{
    GPtrArray *literals = smew_tree_array(probe->tree);
    g_ptr_array_extend(literals, match->literals, NULL, NULL);
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *either = block->expressions->pdata[i];
        if (!smew_node_is(either, "CONJUNCTION_OR") || !smew_node_holds(either, match->node))
            continue;
        SMEW_JSON_EACH (test, smew_json_get(either, "children")) {
            SmewMatch other;
            if (smew_match_read(probe->plan, test, &other) &&
                smew_node_equal(other.subject, match->subject))
                g_ptr_array_extend(literals, other.literals, NULL, NULL);
        }
    }
    const GPtrArray *values = smew_values_like(probe, match->origins, literals);
    for (guint i = 0; values && i < literals->len; i++)
        if (holds(values, literals->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean is_denied(const SmewPlan *plan, const SmewBlock *block, json_object *test)
{
    for (guint i = 0; i < block->expressions->len; i++)
        if (smew_node_is(block->expressions->pdata[i], "OPERATOR_NOT") &&
            smew_node_argument(block->expressions->pdata[i], 0) == test)
            return TRUE;
    return smew_condition_denied(plan, test) || smew_node_is(test, "COMPARE_DISTINCT_FROM");
}

static GPtrArray *nearest_to(SmewProbe *probe, const SmewMatch *match, const char *literal)
{
    const GPtrArray *values = smew_values_near(probe, match->origins, literal);
    g_autoptr(GPtrArray) texts = g_ptr_array_new();
    for (guint i = 0; values && i < values->len; i++)
        g_ptr_array_add(texts, (gpointer)((SmewValue *)values->pdata[i])->text);
    return smew_text_nearest(literal, texts, OFFERED_VALUES);
}

static void report_absent(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match,
                          const char *literal, gboolean still_works)
{
    SmewTree *tree = probe->tree;
    g_autoptr(GPtrArray) nearest = nearest_to(probe, match, literal);
    const char *meant = nearest->len ? nearest->pdata[0] : NULL;
    if (meant && is_slip(probe, literal, meant)) {
        if (g_ptr_array_find_with_equal_func(match->literals, meant, g_str_equal, NULL))
            return;
        smew_match_mend(tree, block, match,
                        smew_tree_printf(tree, "CASE WHEN $1 = %s THEN %s ELSE $1 END",
                                         smew_tree_text(tree, meant),
                                         smew_tree_text(tree, literal)));
        /* An empty answer may have a second cause, which would hide this one. */
        if (!probe->looks_empty && smew_probe_compare(probe) == SMEW_ANSWER_SAME)
            return;
        smew_tree_undo(tree);
    } else if (still_works) {
        return;
    }
    for (guint i = 0; i < nearest->len; i++)
        nearest->pdata[i] = (gpointer)smew_tree_show_text(tree, nearest->pdata[i]);
    const char *offer = smew_tree_printf(tree, " The nearest real values are %s.",
                                         smew_tree_list(tree, nearest, OFFERED_VALUES));
    smew_probe_note(probe, "%s is nowhere in %s, so it matches no row.%s",
                    smew_tree_show_text(tree, literal),
                    smew_trace_label(probe->plan, match->origins), nearest->len ? offer : "");
}

/* A test for '' is most often a guard beside IS NULL, and wrong only where it stands in for one. */
static void report_empty(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match)
{
    if (!smew_node_is(match->node, "COMPARE_EQUAL"))
        return;
    smew_match_mend(probe->tree, block, match, "coalesce($1, '')");
    if (smew_probe_compare(probe) == SMEW_ANSWER_DIFFERS)
        smew_probe_note(probe, "'' is nowhere in %s: its empty values are NULL. Test with IS NULL.",
                        smew_trace_label(probe->plan, match->origins));
}

static void check_match(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match)
{
    const GPtrArray *values = smew_values_like(probe, match->origins, match->literals);
    guint absent = 0;
    gboolean still_works = FALSE;
    for (guint i = 0; values && i < match->literals->len && absent < STUDIED_LITERALS &&
                      !smew_probe_is_done(probe);
         i++) {
        const char *literal = match->literals->pdata[i];
        if (holds(values, literal))
            continue;
        /* A list or a negation often names values to be safe. */
        if (absent++ == 0)
            still_works = only_maps_values(block, match->node) ||
                          is_denied(probe->plan, block, match->node) ||
                          finds_something(probe, block, match);
        if (*literal == '\0')
            report_empty(probe, block, match);
        else
            report_absent(probe, block, match, literal, still_works);
    }
}

/* A pattern may rightly find nothing, so only one that fails by its letter case is reported. */
static void check_pattern(SmewProbe *probe, const SmewBlock *block, json_object *like)
{
    SmewTree *tree = probe->tree;
    const char *pattern = smew_node_literal(smew_node_argument(like, 1));
    const GPtrArray *origins =
        pattern ? smew_trace_text(probe->plan, smew_node_argument(like, 0)) : NULL;
    json_object *found = origins ? smew_values_matching(probe, origins, pattern) : NULL;
    if (smew_probe_number(found, 0) > 0 || smew_probe_number(found, 1) == 0)
        return;
    json_object *mended = smew_tree_clone(tree, like);
    smew_json_set_text(mended, "function_name", smew_node_calls(like, " ~~ ") ? "~~*" : "!~~*");
    smew_block_rewrite(tree, block, like, mended);
    if (smew_probe_compare(probe) != SMEW_ANSWER_SAME)
        smew_probe_note(probe,
                        "Nothing in %s is LIKE %s, but in another letter case it matches %s, such "
                        "as %s. Use ILIKE.",
                        smew_trace_label(probe->plan, origins), smew_tree_show_text(tree, pattern),
                        smew_probe_rows_figure(probe, smew_probe_number(found, 1)),
                        smew_tree_show_text(tree, smew_json_text_at(found, 2)));
}

void smew_check_no_match(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++) {
        json_object *node = block->expressions->pdata[i];
        SmewMatch match;
        if (smew_match_read(probe->plan, node, &match))
            check_match(probe, block, &match);
        else if (smew_node_calls(node, " ~~ !~~ "))
            check_pattern(probe, block, node);
    }
}
