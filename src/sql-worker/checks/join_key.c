#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"

enum { LONGEST_CHAIN = 4, SMALL_ROWS = 100000 };

typedef struct {
    const char *table, *column;
} Column;

static Column column_of(const SmewField *field)
{
    return (Column){smew_json_text(field->relation->table, "name"), field->stored_name};
}

static Column child_of(json_object *entry)
{
    return (Column){smew_json_text(entry, "table"), smew_json_text(entry, "column")};
}

static Column parent_of(json_object *reference)
{
    return (Column){smew_json_text(reference, "to_table"), smew_json_text(reference, "to_column")};
}

static gboolean is_same(Column a, Column b)
{
    return g_strcmp0(a.table, b.table) == 0 && g_strcmp0(a.column, b.column) == 0;
}

static json_object *references_in(const SmewProbe *probe)
{
    return smew_json_get(probe->job->joins, "references");
}

static json_object *reference_from(const SmewProbe *probe, Column column)
{
    SMEW_JSON_EACH (reference, references_in(probe))
        if (is_same(child_of(reference), column))
            return reference;
    return NULL;
}

/* The key whose values the column holds, which may be the column itself. */
static Column root_of(const SmewProbe *probe, Column column)
{
    for (int i = 0; i < LONGEST_CHAIN && reference_from(probe, column); i++)
        column = parent_of(reference_from(probe, column));
    return column;
}

static gboolean is_known(const SmewProbe *probe, Column column)
{
    SMEW_JSON_EACH (reference, references_in(probe))
        if (is_same(child_of(reference), column) || is_same(parent_of(reference), column))
            return TRUE;
    SMEW_JSON_EACH (key, smew_json_get(probe->job->joins, "keys"))
        if (is_same(child_of(key), column))
            return TRUE;
    return FALSE;
}

typedef struct Step {
    const char *table;
    json_object *reference; /* that led here */
    const struct Step *before;
    gboolean has_risen;
} Step;

static gboolean has_reached(const GPtrArray *steps, const char *table)
{
    for (guint i = 0; i < steps->len; i++)
        if (g_strcmp0(((Step *)steps->pdata[i])->table, table) == 0)
            return TRUE;
    return FALSE;
}

/* The last step of the shortest way, or NULL. Two tables that only share a parent may well be
 * halves of one, so the way down from a parent that was risen to is optional. */
static const Step *find_way(SmewProbe *probe, const char *from, const char *to,
                            gboolean may_share_parent)
{
    Step *start = smew_tree_alloc(probe->tree, Step);
    start->table = from;
    GPtrArray *steps = smew_tree_array_of(probe->tree, start);
    for (guint i = 0; i < steps->len; i++) {
        const Step *step = steps->pdata[i];
        if (g_strcmp0(step->table, to) == 0)
            return step;
        SMEW_JSON_EACH (reference, references_in(probe)) {
            gboolean rises = g_strcmp0(child_of(reference).table, step->table) == 0;
            gboolean falls = g_strcmp0(parent_of(reference).table, step->table) == 0 &&
                             (may_share_parent || !step->has_risen);
            const char *table = (rises ? parent_of : child_of)(reference).table;
            if ((!rises && !falls) || has_reached(steps, table))
                continue;
            Step *next = smew_tree_alloc(probe->tree, Step);
            *next = (Step){table, reference, step, step->has_risen || rises};
            g_ptr_array_add(steps, next);
        }
    }
    return NULL;
}

static const char *show_column(SmewTree *tree, Column column)
{
    return smew_tree_show(tree, smew_tree_column(tree, column.table, column.column));
}

static const char *show_way(SmewTree *tree, const Step *step)
{
    const char *last =
        smew_tree_printf(tree, "%s = %s", show_column(tree, child_of(step->reference)),
                         show_column(tree, parent_of(step->reference)));
    return step->before->reference
               ? smew_tree_printf(tree, "%s and %s", show_way(tree, step->before), last)
               : last;
}

static const char *show_role(SmewProbe *probe, Column column)
{
    SmewTree *tree = probe->tree;
    json_object *reference = reference_from(probe, column);
    return reference ? smew_tree_printf(tree, "%s refers to %s", show_column(tree, column),
                                        show_column(tree, parent_of(reference)))
                     : smew_tree_printf(tree, "%s is the key of %s", show_column(tree, column),
                                        column.table);
}

static gboolean is_right(const SmewProbe *probe, const SmewPair *pair)
{
    const SmewField *a = pair->stored[0], *b = pair->stored[1];
    return a && b &&
           (smew_conditions_names_agree(a, b) ||
            is_same(root_of(probe, column_of(a)), root_of(probe, column_of(b))));
}

/* Beside a right key, a further equality of the same two tables is a filter. */
static gboolean has_right_key(const GPtrArray *right, const SmewPair *pair)
{
    const SmewRelation *a = pair->stored[0]->relation, *b = pair->stored[1]->relation;
    for (guint i = 0; i < right->len; i++) {
        const SmewPair *other = right->pdata[i];
        const SmewRelation *c = other->stored[0]->relation, *d = other->stored[1]->relation;
        if ((a == c && b == d) || (a == d && b == c))
            return TRUE;
    }
    return FALSE;
}

/* Numbers fit the wrong key by chance. Codes do not, so their values show it. */
static gboolean may_be_wrong(SmewProbe *probe, const SmewField *a, const SmewField *b)
{
    guint kinds = SMEW_IS_NUMBER | SMEW_IS_TEXT;
    if (!smew_type_is(a->type, kinds) || !smew_type_is(b->type, kinds))
        return FALSE;
    if (smew_type_is(a->type, SMEW_IS_NUMBER) || smew_type_is(b->type, SMEW_IS_NUMBER))
        return TRUE;
    json_object *misses = smew_facts_compare_safely(a, b) &&
                                  smew_facts_is_within(a->relation->table, SMALL_ROWS) &&
                                  smew_facts_is_within(b->relation->table, SMALL_ROWS)
                              ? smew_facts_misses(probe, a, b)
                              : NULL;
    return misses && smew_probe_number(misses, 0) == smew_probe_number(misses, 2);
}

static void judge(SmewProbe *probe, const SmewPair *pair)
{
    SmewTree *tree = probe->tree;
    Column a = column_of(pair->stored[0]), b = column_of(pair->stored[1]);
    if (!is_known(probe, a) || !is_known(probe, b))
        return;
    int referring = (reference_from(probe, a) != NULL) + (reference_from(probe, b) != NULL);
    const Step *way = find_way(probe, a.table, b.table, referring > 0);
    if (way == NULL && referring < 2)
        return;
    g_ptr_array_add(probe->blamed, pair->node);
    smew_probe_note(
        probe, "%s is matched with %s, but they number different things: %s, and %s. %s",
        show_column(tree, a), show_column(tree, b), show_role(probe, a), show_role(probe, b),
        way && way->reference
            ? smew_tree_printf(tree, "These tables join on %s.", show_way(tree, way))
            : "Match columns that refer to the same key.");
}

static void check_self_equality(SmewProbe *probe, json_object *node)
{
    json_object *left = smew_json_get(node, "left"), *right = smew_json_get(node, "right");
    const SmewField *field = smew_plan_field(probe->plan, left);
    if (!smew_node_is(node, "COMPARE_EQUAL") || field == NULL ||
        field != smew_plan_field(probe->plan, right) || smew_probe_is_blamed(probe, node))
        return;
    g_ptr_array_add(probe->blamed, node);
    smew_probe_note(
        probe,
        "%s compares a column with itself, which holds for any two rows. Name the other "
        "table on one side.",
        smew_tree_show(probe->tree, node));
}

void smew_check_join_key(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len; i++)
        check_self_equality(probe, block->expressions->pdata[i]);
    const GPtrArray *pairs = smew_conditions_pairs(probe->plan, block);
    GPtrArray *right = smew_tree_array(probe->tree);
    for (guint i = 0; i < pairs->len; i++)
        if (is_right(probe, pairs->pdata[i]))
            g_ptr_array_add(right, pairs->pdata[i]);
    for (guint i = 0; i < pairs->len && !smew_probe_is_done(probe); i++) {
        const SmewPair *pair = pairs->pdata[i];
        if (!pair->stored[0] || !pair->stored[1] || smew_probe_is_blamed(probe, pair->node) ||
            has_right_key(right, pair) || !may_be_wrong(probe, pair->stored[0], pair->stored[1]))
            continue;
        if (probe->job->joins == NULL)
            probe->reply->wants_joins = TRUE;
        else
            judge(probe, pair);
    }
}
