/* empty.c: why an answer is empty. It looks for the cheapest cause first: a table's own conditions,
 * then a join that matches nothing, and last the conditions of several tables together. */
#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"
#include "sql-worker/checks/links.h"

enum { MAX_CONDITIONS = 12, MAX_JOINED = 4, MAX_SUBQUERIES = 2, SHOWN_VALUES = 5 };

/* The code for an emptiness that may well be the true answer. */
static const char plausible[] = "empty_because";

/* Some conditions, and the rows that they are tried on. */
typedef struct {
    json_object *from, *given; /* `given` may be NULL */
    const char *label;
    GPtrArray *conditions;
} Trial;

/* To look for rows that should not be there, and to find none, needs no explaining. Nor does
 * WHERE false. */
static gboolean seeks_exceptions(const SmewPlan *plan, json_object *test)
{
    if (smew_node_is(test, "CONJUNCTION")) {
        SMEW_JSON_EACH (part, smew_json_get(test, "children"))
            if (seeks_exceptions(plan, part))
                return TRUE;
        return FALSE;
    }
    const GPtrArray *fields = smew_trace_reads(plan, test, FALSE);
    return smew_condition_is_constant(plan, test) || smew_node_is(test, "OPERATOR_IS_NULL") ||
           smew_node_is(test, "OPERATOR_NOT") || smew_node_is(test, "COMPARE_DISTINCT_FROM") ||
           smew_condition_denied(plan, test) ||
           (fields && fields->len > 1 && !smew_node_is(test, "COMPARE_EQUAL"));
}

/* The one column that a test is about, or NULL. */
static SmewField *subject_of(const SmewPlan *plan, json_object *test)
{
    const GPtrArray *fields = smew_trace_reads(plan, test, FALSE);
    if (fields == NULL)
        fields = smew_trace_reads(
            plan, smew_json_get(test, smew_json_get(test, "left") ? "left" : "child"), FALSE);
    return fields && fields->len == 1 ? fields->pdata[0] : NULL;
}

static gboolean is_range(json_object *test)
{
    return smew_node_is(test, "BETWEEN") ||
           g_str_has_prefix(smew_json_text(test, "type"), "COMPARE_LESS") ||
           g_str_has_prefix(smew_json_text(test, "type"), "COMPARE_GREATER");
}

static const char *show_cell(SmewTree *tree, json_object *row, size_t column)
{
    const char *text = smew_json_text_at(row, column);
    return json_object_is_type(smew_json_at(row, column), json_type_string) &&
                   !g_ascii_isdigit(*text)
               ? smew_tree_show_text(tree, text)
               : smew_tree_printf(tree, "%.40s", text);
}

/* "x runs from 1 to 9", or "x has 'a', 'b'", over `rows`: a query whose one column is v. */
static const char *describe(SmewProbe *probe, const char *name, json_object *rows, gboolean is_text)
{
    SmewTree *tree = probe->tree;
    const char *sql = is_text
                          ? smew_tree_printf(tree,
                                             "SELECT left(v::VARCHAR, 60) FROM $1 WHERE v IS NOT "
                                             "NULL GROUP BY v ORDER BY count(*) DESC, v LIMIT %d",
                                             SHOWN_VALUES + 1)
                          : "SELECT min(v), max(v) FROM $1";
    json_object *found = smew_probe_rows(probe, smew_tree_query(tree, sql, &rows));
    json_object *first = smew_json_at(found, 0);
    if (smew_json_at(first, 0) == NULL)
        return smew_tree_printf(tree, found ? "%s has no value" : "%s has other values", name);
    if (!is_text && json_object_equal(smew_json_at(first, 0), smew_json_at(first, 1)))
        return smew_tree_printf(tree, "%s is always %s", name, show_cell(tree, first, 0));
    if (!is_text)
        return smew_tree_printf(tree, "%s runs from %s to %s", name, show_cell(tree, first, 0),
                                show_cell(tree, first, 1));
    GPtrArray *values = smew_tree_array(tree);
    for (size_t i = 0; i < MIN(SHOWN_VALUES, smew_json_length(found)); i++)
        g_ptr_array_add(values, (gpointer)smew_tree_show_text(
                                    tree, smew_json_text_at(smew_json_at(found, i), 0)));
    return smew_tree_printf(tree, "%s has %s%s", name, smew_tree_list(tree, values, SHOWN_VALUES),
                            smew_json_length(found) > SHOWN_VALUES ? " and more" : "");
}

static const char *describe_field(SmewProbe *probe, SmewField *field, json_object *from,
                                  json_object *where)
{
    json_object *column = smew_plan_refer(probe->plan, field);
    const char *type = smew_probe_type(probe, field->relation->owner, column);
    return describe(probe, smew_tree_show(probe->tree, column),
                    smew_tree_query(probe->tree, "SELECT $1 AS v FROM $2 WHERE $3",
                                    SMEW_PARTS(column, from, where)),
                    !smew_type_is(type, SMEW_IS_NUMBER | SMEW_IS_DATED));
}

static void report_alone(SmewProbe *probe, const Trial *trial, json_object *test)
{
    SmewTree *tree = probe->tree;
    SmewField *field = subject_of(probe->plan, test);
    const char *type =
        field ? smew_probe_type(probe, field->relation->owner, smew_plan_refer(probe->plan, field))
              : NULL;
    /* Nothing past a threshold, or like a pattern, is often just what was to be found out. */
    gboolean may_be_right = field == NULL ||
                            (is_range(test) && smew_type_is(type, SMEW_IS_NUMBER)) ||
                            smew_node_is(test, "FUNCTION");
    smew_notes_add(probe->reply->notes, may_be_right ? plausible : probe->code,
                   "No row of %s has %s%s%s.%s", trial->label, smew_tree_show(tree, test),
                   field ? ": " : "",
                   field ? describe_field(probe, field, trial->from, trial->given) : "",
                   may_be_right ? "" : " Use a value that it has, or another table.");
}

static void report_together(SmewProbe *probe, const Trial *trial, guint last, double rows)
{
    SmewTree *tree = probe->tree;
    json_object *test = trial->conditions->pdata[last];
    SmewField *field = subject_of(probe->plan, test);
    GPtrArray *earlier = smew_tree_array(tree);
    for (guint i = 0; i < last; i++) {
        json_object *other = trial->conditions->pdata[i];
        if (field && field == subject_of(probe->plan, other) &&
            smew_node_is(test, "COMPARE_EQUAL") &&
            smew_node_equal(smew_json_get(test, "left"), smew_json_get(other, "left")) &&
            smew_node_is(other, "COMPARE_EQUAL")) {
            smew_probe_note(
                probe,
                "No one row can have both %s and %s. For either, use IN; for what has a "
                "row of each, INTERSECT two queries.",
                smew_tree_show(tree, other), smew_tree_show(tree, test));
            return;
        }
        g_ptr_array_add(earlier, other);
    }
    json_object *before = smew_tree_all(tree, earlier);
    json_object *where = smew_tree_expr(tree, "$1 AND $2", SMEW_PARTS(trial->given, before));
    smew_notes_add(probe->reply->notes, plausible, "Of the %s of %s with %s, none has %s%s%s.",
                   smew_probe_rows_figure(probe, rows), trial->label, smew_tree_show(tree, before),
                   smew_tree_show(tree, test), field ? ": there " : "",
                   field ? describe_field(probe, field, trial->from, where) : "");
}

/* [all rows, then for each condition: those that meet it, those that meet it and all before]. */
static json_object *count_passing(SmewProbe *probe, const Trial *trial)
{
    SmewTree *tree = probe->tree;
    GPtrArray *parts = smew_tree_array_of(tree, trial->from);
    g_ptr_array_add(parts, trial->given);
    g_autoptr(GString) counts = g_string_new(NULL), tests = g_string_new(NULL);
    for (guint i = 0; i < trial->conditions->len; i++) {
        json_object *test = trial->conditions->pdata[i];
        g_ptr_array_add(parts, test);
        /* One condition may guard a cast in the next. TRY takes no subquery. */
        gboolean is_guarded = i > 0 && smew_trace_reads(probe->plan, test, FALSE);
        g_string_append_printf(tests, ", %s($%u) IS TRUE AS c%u", is_guarded ? "TRY" : "",
                               parts->len, i);
        g_string_append_printf(counts, ", count_if(c%u), count_if(c0", i);
        for (guint j = 1; j <= i; j++)
            g_string_append_printf(counts, " AND c%u", j);
        g_string_append_c(counts, ')');
    }
    return smew_probe_row(probe,
                          smew_tree_printf(tree,
                                           "SELECT count(*)%s FROM (SELECT 1%s FROM $1 WHERE $2)",
                                           counts->str, tests->str),
                          (json_object **)parts->pdata);
}

/* Whether it found the cause. */
static gboolean try_conditions(SmewProbe *probe, const Trial *trial)
{
    json_object *counts =
        trial->conditions->len <= MAX_CONDITIONS ? count_passing(probe, trial) : NULL;
    if (counts == NULL)
        return FALSE;
    if (smew_probe_number(counts, 0) == 0) {
        if (smew_node_is(trial->from, "JOIN"))
            smew_probe_note(
                probe,
                "There is no row in %s, before any filter. Look at the conditions that join them.",
                trial->label);
        else
            smew_notes_add(probe->reply->notes, plausible,
                           "There is no row in %s, before any filter.", trial->label);
        return TRUE;
    }
    for (guint together = 0; together < 2; together++) {
        for (guint i = 0; i < trial->conditions->len; i++) {
            json_object *test = trial->conditions->pdata[i];
            if (smew_probe_number(counts, 1 + 2 * i + together) > 0)
                continue;
            if (seeks_exceptions(probe->plan, test))
                return TRUE;
            if (together)
                report_together(probe, trial, i, smew_probe_number(counts, 2 * i));
            else
                report_alone(probe, trial, test);
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean try_table(SmewProbe *probe, const SmewBlock *block, const SmewRelation *relation)
{
    const GPtrArray *all = smew_conditions(probe->plan, block);
    Trial trial = {relation->node, NULL, relation->label, smew_tree_array(probe->tree)};
    for (guint i = 0; i < all->len; i++)
        if (smew_conditions_relation(probe->plan, block, all->pdata[i]) == relation)
            g_ptr_array_add(trial.conditions, all->pdata[i]);
    return (trial.conditions->len > 0 || smew_facts_is_within(relation->table, 0)) &&
           try_conditions(probe, &trial);
}

static gboolean try_pair(SmewProbe *probe, const SmewPair *pair)
{
    SmewField *a = pair->stored[0], *b = pair->stored[1];
    json_object *misses =
        a && b && smew_facts_compare_safely(a, b) ? smew_facts_misses(probe, a, b) : NULL;
    if (misses == NULL || smew_probe_number(misses, 0) < smew_probe_number(misses, 2))
        return FALSE;
    smew_probe_note(probe,
                    "No value of %s is in %s, so matching them leaves no row: %s, and %s. Match "
                    "other columns, or bring these to one form.",
                    smew_trace_field_label(probe->plan, a), smew_trace_field_label(probe->plan, b),
                    describe_field(probe, a, a->relation->node, NULL),
                    describe_field(probe, b, b->relation->node, NULL));
    return TRUE;
}

/* Adds the blocks of which the answer needs a row, innermost first. */
static void find_needed(const SmewPlan *plan, SmewBlock *block, GPtrArray *needed)
{
    if (block == NULL || (smew_block_is_union(block) && block != plan->root))
        return;
    find_needed(plan, block->left, needed);
    if (smew_json_is(block->node, "setop_type", "INTERSECT"))
        find_needed(plan, block->right, needed);
    for (guint i = 0; i < block->relations->len; i++)
        if (!smew_block_may_lack(block->relations->pdata[i]))
            find_needed(plan, ((SmewRelation *)block->relations->pdata[i])->block, needed);
    const GPtrArray *conditions = smew_conditions(plan, block);
    for (guint i = 0; i < conditions->len; i++) {
        json_object *test = conditions->pdata[i];
        json_object *operand = smew_json_get(test, "right") ? smew_json_get(test, "right") : test;
        find_needed(plan, smew_plan_block(plan, smew_node_query(operand)), needed);
    }
    for (guint i = 0; block->relations->len == 0 && i < block->expressions->len; i++)
        find_needed(plan, smew_plan_block(plan, smew_node_query(block->expressions->pdata[i])),
                    needed);
    if (smew_node_is(block->node, "SELECT_NODE"))
        g_ptr_array_add(needed, block);
}

static gboolean try_tables(SmewProbe *probe, const SmewBlock *block)
{
    for (guint i = 0; i < block->relations->len; i++) {
        const SmewRelation *relation = block->relations->pdata[i];
        if (relation->table && !smew_block_may_lack(relation) && try_table(probe, block, relation))
            return TRUE;
    }
    return FALSE;
}

static gboolean try_pairs(SmewProbe *probe, const SmewBlock *block)
{
    GPtrArray *conditions = smew_conditions(probe->plan, block);
    const GPtrArray *pairs = smew_conditions_pairs(probe->plan, block);
    for (guint i = 0; i < pairs->len; i++) {
        const SmewPair *pair = pairs->pdata[i];
        if ((g_ptr_array_find(conditions, pair->node, NULL) ||
             smew_json_is(pair->node, "setop_type", "INTERSECT")) &&
            try_pair(probe, pair))
            return TRUE;
    }
    return FALSE;
}

static void try_having(SmewProbe *probe, const SmewBlock *block, json_object *test)
{
    SmewTree *tree = probe->tree;
    json_object *part = smew_node_is(test, "CONJUNCTION") ? smew_node_argument(test, 0) : test;
    json_object *figure = smew_json_get(part, "left");
    if (figure == NULL || block != probe->plan->root || !is_range(part) ||
        !smew_node_has_aggregate(smew_plan_unalias(probe->plan, figure)))
        return;
    json_object *groups = smew_block_with(
        probe->plan, block, smew_tree_array_of(tree, smew_plan_unalias(probe->plan, figure)));
    json_object_object_del(groups, "having");
    smew_notes_add(
        probe->reply->notes, plausible, "No group has %s: %s.", smew_tree_show(tree, test),
        describe(probe, smew_tree_show(tree, figure),
                 smew_tree_query(tree, "SELECT " SMEW_MORE "1 AS v FROM $1", &groups), FALSE));
}

/* An aggregate of rows that all lack its value is NULL too. */
static void try_values(SmewProbe *probe, const SmewBlock *block)
{
    json_object *call =
        block == probe->plan->root && block->keys->len == 0 && block->aggregates->len
            ? block->aggregates->pdata[0]
            : NULL;
    json_object *value = smew_node_argument(call, 0);
    if (value == NULL ||
        smew_json_at(smew_json_at(smew_json_get(probe->job->result, "rows"), 0), 0))
        return;
    json_object *counts = smew_probe_row(
        probe, "SELECT count(*), count($1) FROM $2 WHERE $3",
        SMEW_PARTS(value, smew_block_from(block), smew_block_filter(probe->plan, block)));
    if (smew_probe_number(counts, 0) > 0 && smew_probe_number(counts, 1) == 0)
        smew_probe_note(probe,
                        "%s is NULL because %s is NULL in each of the %s that it takes in. Use "
                        "another column, or look at how this one is made.",
                        smew_tree_show(probe->tree, call), smew_tree_show(probe->tree, value),
                        smew_probe_rows_figure(probe, smew_probe_number(counts, 0)));
}

static gboolean try_together(SmewProbe *probe, const SmewBlock *block)
{
    SmewTree *tree = probe->tree;
    const SmewPlan *plan = probe->plan;
    if (block->relations->len == 0 || block->relations->len > MAX_JOINED ||
        smew_block_reads_outer(plan, block, block->node))
        return FALSE;
    guint subqueries = 0;
    for (guint i = 0; i < block->relations->len; i++)
        subqueries += ((SmewRelation *)block->relations->pdata[i])->block != NULL;
    if (subqueries > MAX_SUBQUERIES)
        return FALSE;
    for (guint i = 0; i < block->joins->len; i++)
        if (smew_json_is(((SmewJoin *)block->joins->pdata[i])->node, "join_type", "ANTI"))
            return TRUE;
    GPtrArray *all = smew_tree_array(tree), *ties = smew_tree_array(tree),
              *labels = smew_tree_array(tree);
    const GPtrArray *links = smew_links(plan, block);
    smew_plan_split(smew_json_get(block->node, "where_clause"), all);
    for (guint i = 0; i < links->len; i++)
        for (guint j = 0; j < ((SmewLink *)links->pdata[i])->conditions->len; j++)
            if (g_ptr_array_remove(all, ((SmewLink *)links->pdata[i])->conditions->pdata[j]))
                g_ptr_array_add(ties, ((SmewLink *)links->pdata[i])->conditions->pdata[j]);
    /* Without its filters, a join that no equality holds together could be huge. */
    if (links->len < 2 * (block->relations->len - 1))
        return FALSE;
    for (guint i = 0; i < block->relations->len; i++)
        g_ptr_array_add(labels, (gpointer)((SmewRelation *)block->relations->pdata[i])->label);
    const char *label = smew_tree_printf(tree, labels->len > 1 ? "the join of %s" : "%s",
                                         smew_tree_list(tree, labels, MAX_JOINED));
    if (try_conditions(probe,
                       &(Trial){smew_block_from(block), smew_tree_all(tree, ties), label, all}))
        return TRUE;
    try_having(probe, block, smew_json_get(block->node, "having"));
    try_values(probe, block);
    return FALSE;
}

/* A row of zeros and NULLs is an empty answer only where totals of no rows would give one. */
static gboolean is_empty(const SmewProbe *probe)
{
    const SmewBlock *root = probe->plan->root;
    if (!probe->looks_empty ||
        smew_node_integer(smew_json_get(smew_node_modifier(root->node, "LIMIT_MODIFIER"), "limit"),
                          1) == 0)
        return FALSE;
    return smew_json_length(smew_json_get(probe->job->result, "rows")) == 0 ||
           (root->is_grouped ? root->keys->len == 0 : root->relations->len == 0);
}

/* Whether `stage` finds the cause in one of the blocks that the answer needs. */
static gboolean try_each(SmewProbe *probe, gboolean (*stage)(SmewProbe *, const SmewBlock *))
{
    GPtrArray *needed = smew_tree_array(probe->tree);
    find_needed(probe->plan, probe->plan->root, needed);
    for (guint i = 0; i < needed->len; i++)
        if (stage(probe, needed->pdata[i]))
            return TRUE;
    return FALSE;
}

/* Any earlier note is likely the cause, and a value that is nowhere surely. */
void smew_check_empty_table(SmewProbe *probe, SmewBlock *block)
{
    if (block != probe->plan->root || !is_empty(probe))
        return;
    SMEW_JSON_EACH (note, probe->reply->notes)
        probe->is_settled |= smew_json_is(note, "code", "no_match");
    if (smew_json_length(probe->reply->notes) == 0)
        probe->is_settled = try_each(probe, try_tables) || try_each(probe, try_pairs);
}

void smew_check_empty_join(SmewProbe *probe, SmewBlock *block)
{
    if (block == probe->plan->root && is_empty(probe) &&
        smew_json_length(probe->reply->notes) == 0 && probe->plan->blocks->len <= MAX_JOINED)
        try_each(probe, try_together);
}
