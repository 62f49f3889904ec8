#include "sql-worker/narrow/reach.h"

#include "sql-worker/checks/print.h"

static gboolean add_column(json_object *node, gpointer columns)
{
    const char *name = smew_json_text_at(smew_json_get(node, "column_names"), 0);
    if (name != NULL)
        smew_json_push_text(columns, name);
    return TRUE;
}

SmewReach smew_reach_new(SmewPlan *plan, const SmewCondition *condition)
{
    SmewTree *tree = plan->tree;
    json_object *subject = smew_tree_keep_json(tree, json_object_new_object());
    json_object *query =
        smew_tree_parse(tree, smew_tree_printf(tree, "SELECT %s", condition->subject));
    json_object *value = smew_json_at(smew_json_get(query, "select_list"), 0);
    g_autoptr(GString) sql = g_string_new(NULL);
    smew_print_expression(sql, value, FALSE);
    smew_json_set_text(subject, "sql", sql->str);
    smew_node_walk(value, add_column, smew_json_set(subject, "columns", json_object_new_array()));
    return (SmewReach){plan, condition, subject};
}

json_object *smew_reach_entry(const SmewReach *reach, const SmewRelation *relation)
{
    const char *title = smew_shape_title(relation);
    SMEW_JSON_EACH (entry, reach->condition->reaches)
        if (title != NULL && smew_json_is(entry, "table", title))
            return entry;
    return NULL;
}

int smew_reach_steps(const SmewReach *reach, const SmewRelation *relation)
{
    json_object *entry = smew_reach_entry(reach, relation);
    const SmewBlock *inner = smew_shape_inner(reach->plan, relation);
    if (smew_shape_side(relation) == SMEW_SIDE_TESTED)
        return SMEW_UNREACHED;
    if (entry != NULL)
        return (int)smew_json_int(entry, "steps", 0);
    return inner ? smew_reach_block_steps(reach, inner) : SMEW_UNREACHED;
}

int smew_reach_block_steps(const SmewReach *reach, const SmewBlock *block)
{
    int least = block->left ? smew_reach_block_steps(reach, block->left) : SMEW_UNREACHED;
    int steps = smew_block_is_union(block) ? smew_reach_block_steps(reach, block->right) : least;
    least = MIN(least, steps);
    for (guint i = 0; i < block->relations->len; i++) {
        steps = smew_reach_steps(reach, block->relations->pdata[i]);
        least = MIN(least, steps);
    }
    const GPtrArray *figures = smew_shape_figures(reach->plan, block);
    for (guint i = 0; i < figures->len && block->relations->len == 0; i++) {
        steps = smew_reach_block_steps(reach, figures->pdata[i]);
        least = MIN(least, steps);
    }
    return least;
}

/* A column can be added to a subquery only where no * would pass it on. */
static gboolean can_carry(const SmewReach *reach, const SmewRelation *relation)
{
    return smew_reach_entry(reach, relation) != NULL ||
           (relation->block != NULL && !relation->owner->is_open &&
            smew_reach_carries(reach, relation->block));
}

SmewFit smew_reach_carrier(const SmewReach *reach, const SmewBlock *block, SmewRelation **carrier)
{
    SmewRelation *lead = NULL;
    int least = SMEW_UNREACHED, ties = 0;
    *carrier = NULL;
    for (guint i = 0; i < block->relations->len; i++) {
        SmewRelation *relation = block->relations->pdata[i];
        if (lead == NULL && smew_shape_side(relation) == SMEW_SIDE_KEPT)
            lead = relation;
        int steps = smew_reach_steps(reach, relation);
        if (steps == SMEW_UNREACHED || steps > least || !can_carry(reach, relation))
            continue;
        ties = steps == least ? ties + 1 : 0;
        if (steps < least || relation == lead)
            *carrier = relation;
        least = steps;
    }
    return ties > 0 && *carrier != lead ? SMEW_FIT_TWICE : SMEW_FIT_APPLIED;
}

static gboolean is_subject(const SmewReach *reach, SmewRowValue value)
{
    const SmewCondition *condition = reach->condition;
    json_object *columns = smew_json_get(reach->subject, "columns");
    if (value.relation == NULL || !g_str_equal(smew_shape_title(value.relation), condition->table))
        return FALSE;
    return g_ascii_strcasecmp(value.sql, smew_json_text(reach->subject, "sql")) == 0 ||
           (smew_json_length(columns) == 1 &&
            smew_shape_lists(reach->subject, "columns", value.column));
}

/* Whether `wanted` is the block's carrier, or that carrier's, and so on down. */
static gboolean leads_to(const SmewReach *reach, const SmewBlock *block, const SmewRelation *wanted)
{
    SmewRelation *carrier = NULL;
    smew_reach_carrier(reach, block, &carrier);
    return carrier == wanted ||
           (carrier && carrier->block && leads_to(reach, carrier->block, wanted));
}

/* A second read of the carrier's table, as of a manager beside an employee, decides nothing. */
static gboolean is_bystander(const SmewReach *reach, const SmewBlock *block,
                             const SmewRelation *relation)
{
    json_object *entry = smew_reach_entry(reach, relation);
    return entry == NULL ||
           (smew_json_int(entry, "steps", 0) == 0 && !leads_to(reach, block, relation));
}

/* Whether rows that agree on `expression` agree on the condition. */
static gboolean decides(const SmewReach *reach, const SmewBlock *block, json_object *expression,
                        gboolean by_key)
{
    SmewRowValue value = smew_shape_row_value(reach->plan, expression, reach->condition->table);
    if (value.relation == NULL || is_bystander(reach, block, value.relation))
        return FALSE;
    json_object *entry = smew_reach_entry(reach, value.relation);
    return is_subject(reach, value) ||
           (by_key && value.column != NULL &&
            (smew_json_is(entry, "link", value.column) ||
             smew_shape_lists(value.relation->table, "keys", value.column)));
}

static gboolean is_selected(const SmewReach *reach, const SmewBlock *block, gboolean by_key)
{
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list"))
        if (decides(reach, block, item, by_key))
            return TRUE;
    return FALSE;
}

gboolean smew_reach_is_shown(const SmewReach *reach, const SmewBlock *block)
{
    return is_selected(reach, block, FALSE);
}

gboolean smew_reach_keeps_apart(const SmewReach *reach, const SmewBlock *block)
{
    json_object *distinct = smew_node_modifier(block->node, "DISTINCT_MODIFIER");
    if (smew_json_length(smew_json_get(block->node, "group_sets")) > 1 ||
        (distinct && !smew_json_get(distinct, "distinct_on_targets") &&
         !is_selected(reach, block, TRUE)))
        return FALSE;
    for (guint i = 0; i < block->keys->len; i++)
        if (decides(reach, block, block->keys->pdata[i], TRUE))
            return TRUE;
    return !block->is_grouped &&
           !smew_json_is(block->node, "aggregate_handling", "FORCE_AGGREGATES");
}

gboolean smew_reach_carries(const SmewReach *reach, const SmewBlock *block)
{
    SmewRelation *carrier = NULL;
    if (block->is_open)
        return FALSE;
    if (block->left != NULL)
        return smew_block_is_union(block) && smew_json_bool(block->node, "setop_all") &&
               smew_reach_carries(reach, block->left) && smew_reach_carries(reach, block->right);
    return smew_reach_carrier(reach, block, &carrier) == SMEW_FIT_APPLIED && carrier != NULL &&
           !smew_reach_counts_absence(reach->plan, carrier) && smew_reach_keeps_apart(reach, block);
}

typedef struct {
    const SmewReach *reach;
    gboolean found;
} Search;

static gboolean find_subject(json_object *node, gpointer data)
{
    Search *search = data;
    const SmewReach *reach = search->reach;
    if (!smew_node_is(node, "COLUMN_REF"))
        return !search->found;
    SmewRowValue value = smew_shape_row_value(reach->plan, node, reach->condition->table);
    if (value.relation == NULL ||
        !g_str_equal(smew_shape_title(value.relation), reach->condition->table))
        return FALSE;
    SMEW_JSON_EACH (column, smew_json_get(reach->subject, "columns"))
        search->found |= strstr(value.sql, smew_tree_name(reach->plan->tree,
                                                          json_object_get_string(column))) != NULL;
    return FALSE;
}

gboolean smew_reach_is_read(const SmewReach *reach, json_object *value)
{
    Search search = {reach, FALSE};
    smew_node_walk(value, find_subject, &search);
    return search.found;
}

gboolean smew_reach_counts_absence(const SmewPlan *plan, const SmewRelation *relation)
{
    const SmewBlock *block = relation->owner;
    if (smew_shape_side(relation) != SMEW_SIDE_OPTIONAL)
        return FALSE;
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *test = block->expressions->pdata[i];
        if (smew_node_is(test, "OPERATOR_IS_NULL") && smew_shape_reads(plan, test, relation) &&
            smew_node_holds(smew_json_get(block->node, "where_clause"), test))
            return TRUE;
    }
    return !smew_shape_is_lookup(plan, relation);
}
