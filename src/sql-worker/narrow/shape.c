#include "sql-worker/narrow/shape.h"

#include "base/text.h"
#include "sql-worker/checks/print.h"

enum { MAX_VALUE_NODES = 2000 };

const char *smew_shape_title(const SmewRelation *relation)
{
    return relation->block && g_str_has_prefix(relation->alias, SMEW_VIEW_MARK)
               ? relation->alias + strlen(SMEW_VIEW_MARK)
               : smew_json_text(relation->table, "title");
}

static SmewBlock *block_of(const SmewPlan *plan, json_object *query)
{
    for (guint i = 0; query != NULL && i < plan->blocks->len; i++)
        if (((SmewBlock *)plan->blocks->pdata[i])->node == query)
            return plan->blocks->pdata[i];
    return NULL;
}

SmewBlock *smew_shape_inner(const SmewPlan *plan, const SmewRelation *relation)
{
    return relation->block
               ? relation->block
               : block_of(plan, smew_node_query(smew_json_get(relation->node, "source")));
}

static SmewSide side_in(const SmewJoin *join, guint index)
{
    const char *type = smew_json_text(join->node, "join_type");
    if (index < join->first || index >= join->end)
        return SMEW_SIDE_KEPT;
    if (index >= join->middle && smew_node_is_among(type, " semi anti "))
        return SMEW_SIDE_TESTED;
    return smew_node_is_among(type,
                              index < join->middle ? " right full outer " : " left full outer ")
               ? SMEW_SIDE_OPTIONAL
               : SMEW_SIDE_KEPT;
}

SmewSide smew_shape_side(const SmewRelation *relation)
{
    SmewSide side = SMEW_SIDE_KEPT;
    for (guint i = 0; i < relation->owner->joins->len; i++)
        side = MAX(side, side_in(relation->owner->joins->pdata[i], relation->index));
    return side;
}

gboolean smew_shape_lists(json_object *table, const char *key, const char *name)
{
    SMEW_JSON_EACH (item, smew_json_get(table, key))
        if (name != NULL && g_ascii_strcasecmp(json_object_get_string(item), name) == 0)
            return TRUE;
    return FALSE;
}

typedef struct {
    const SmewPlan *plan;
    const SmewRelation *relation;
    gboolean found;
} Search;

static gboolean find_key(json_object *node, gpointer data)
{
    Search *search = data;
    const SmewField *field = smew_plan_field(search->plan, node);
    if (field == NULL || field->relation != search->relation)
        return TRUE;
    SmewRowValue value = smew_shape_row_value(search->plan, node, NULL);
    search->found |= value.column && smew_shape_lists(value.relation->table, "keys", value.column);
    return FALSE;
}

gboolean smew_shape_is_lookup(const SmewPlan *plan, const SmewRelation *relation)
{
    /* Of the tables under a subquery, a key of one may be repeated by the others. */
    for (const SmewBlock *block = relation->block; block != NULL;
         block = ((SmewRelation *)block->relations->pdata[0])->block)
        if (block->relations->len != 1 || block->is_grouped)
            return FALSE;
    Search search = {plan, relation, FALSE};
    for (guint i = 0; i < relation->owner->joins->len; i++) {
        const SmewJoin *join = relation->owner->joins->pdata[i];
        if (side_in(join, relation->index) != SMEW_SIDE_OPTIONAL)
            continue;
        for (guint j = 0; j < join->conditions->len; j++)
            if (smew_node_is(join->conditions->pdata[j], "COMPARE_EQUAL"))
                smew_node_walk(join->conditions->pdata[j], find_key, &search);
        break;
    }
    return search.found;
}

static gboolean find_field(json_object *node, gpointer data)
{
    Search *search = data;
    json_object *item = smew_plan_unalias(search->plan, node);
    const SmewField *field = smew_plan_field(search->plan, node);
    search->found |= field != NULL && field->relation == search->relation;
    if (item != node && !search->found)
        smew_node_walk(item, find_field, search);
    return !search->found;
}

gboolean smew_shape_reads(const SmewPlan *plan, json_object *value, const SmewRelation *relation)
{
    Search search = {plan, relation, FALSE};
    smew_node_walk(value, find_field, &search);
    return search.found;
}

typedef struct {
    gboolean (*test)(json_object *node);
    gboolean found;
} Hunt;

static gboolean hunt(json_object *node, gpointer data)
{
    Hunt *state = data;
    state->found |= state->test(node);
    return !state->found;
}

gboolean smew_shape_has(json_object *value, gboolean (*test)(json_object *node))
{
    Hunt state = {test, FALSE};
    smew_node_walk(value, hunt, &state);
    return state.found;
}

gboolean smew_shape_is_window(json_object *node)
{
    return smew_json_is(node, "class", "WINDOW");
}

gboolean smew_shape_is_table(json_object *node)
{
    return smew_node_is(node, "BASE_TABLE") && !smew_json_bool(node, "is_recursion");
}

gboolean smew_shape_is_test(json_object *node)
{
    return smew_node_is_among(smew_json_text(node, "class"), " comparison between case ") ||
           smew_node_is_among(smew_json_text(node, "type"), " compare_in compare_not_in "
                                                            "operator_is_null "
                                                            "operator_is_not_null ") ||
           smew_node_calls(node, " ~~ !~~ ~~* !~~* contains starts_with regexp_matches ");
}

gboolean smew_shape_is_division(json_object *node)
{
    return smew_node_calls(node, " / // divide ");
}

gboolean smew_shape_has_window(const SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len; i++)
        if (smew_shape_is_window(block->expressions->pdata[i]))
            return TRUE;
    return FALSE;
}

gboolean smew_shape_is_summary(const SmewPlan *plan, const SmewBlock *block)
{
    if (block->left != NULL)
        return smew_shape_is_summary(plan, block->left) ||
               smew_shape_is_summary(plan, block->right);
    for (guint i = 0; i < block->relations->len && !block->is_grouped; i++) {
        const SmewRelation *relation = block->relations->pdata[i];
        if (smew_json_get(relation->node, "aggregates") != NULL ||
            (relation->block != NULL && smew_shape_is_summary(plan, relation->block)))
            return TRUE;
    }
    return block->is_grouped ||
           (block->relations->len == 0 && smew_shape_figures(plan, block)->len > 0);
}

typedef struct {
    const SmewPlan *plan;
    GPtrArray *blocks;
} Figures;

static gboolean add_figure(json_object *node, gpointer data)
{
    Figures *figures = data;
    if (!smew_json_is(node, "class", "SUBQUERY"))
        return !smew_node_is_aggregate(node);
    SmewBlock *block = block_of(figures->plan, smew_node_query(node));
    if (block != NULL && smew_json_is(node, "subquery_type", "SCALAR") &&
        smew_shape_has(block->node, smew_shape_is_table))
        g_ptr_array_add(figures->blocks, block);
    return FALSE;
}

GPtrArray *smew_shape_figures(const SmewPlan *plan, const SmewBlock *block)
{
    Figures figures = {plan, smew_tree_array(plan->tree)};
    smew_node_walk(smew_json_get(block->node, "select_list"), add_figure, &figures);
    smew_node_walk(smew_json_get(block->node, "having"), add_figure, &figures);
    return figures.blocks;
}

typedef struct {
    const SmewPlan *plan;
    const char *view;
    SmewRelation *relation;
    guint nodes;
    gboolean failed;
} Descent;

static json_object *rebuild(Descent *descent, json_object *value);

static json_object *rebuild_column(Descent *descent, json_object *node)
{
    json_object *item = smew_plan_unalias(descent->plan, node);
    const SmewField *field = smew_plan_field(descent->plan, node);
    if (item != node)
        return rebuild(descent, item);
    SmewRelation *relation = field ? field->relation : NULL;
    if (relation != NULL &&
        (field->stored_name ||
         (descent->view && g_strcmp0(smew_shape_title(relation), descent->view) == 0))) {
        descent->failed |= descent->relation != NULL && descent->relation != relation;
        descent->relation = relation;
        return json_object_get(smew_tree_column(
            descent->plan->tree, NULL, field->stored_name ? field->stored_name : field->name));
    }
    const SmewBlock *block = relation ? relation->block : NULL;
    item = block && !block->is_open ? smew_block_item(block, field->index) : NULL;
    descent->failed |=
        item == NULL || smew_json_length(smew_json_get(block->node, "group_sets")) > 1;
    return rebuild(descent, item);
}

static gboolean is_of_one_row(json_object *node)
{
    return !smew_node_is_aggregate(node) &&
           !smew_node_is_among(smew_json_text(node, "class"),
                               " window subquery lambda star positional_reference ") &&
           !smew_node_calls(node, " unnest unlist generate_subscripts regexp_split_to_table random "
                                  "uuid uuidv4 uuidv7 gen_random_uuid ");
}

/* Owned. */
static json_object *rebuild(Descent *descent, json_object *value)
{
    descent->failed |= ++descent->nodes > MAX_VALUE_NODES || !is_of_one_row(value);
    if (descent->failed)
        return NULL;
    if (smew_node_is(value, "COLUMN_REF"))
        return rebuild_column(descent, value);
    if (json_object_is_type(value, json_type_array)) {
        json_object *items = json_object_new_array();
        SMEW_JSON_EACH (item, value)
            smew_json_push(items, rebuild(descent, item));
        return items;
    }
    if (!json_object_is_type(value, json_type_object))
        return json_object_get(value);
    json_object *copy = json_object_new_object();
    json_object_object_foreach (value, key, member)
        smew_json_set(copy, key, rebuild(descent, member));
    return copy;
}

SmewRowValue smew_shape_row_value(const SmewPlan *plan, json_object *expression, const char *view)
{
    Descent descent = {.plan = plan, .view = view};
    json_object *value = smew_tree_keep_json(plan->tree, rebuild(&descent, expression));
    if (descent.failed || descent.relation == NULL)
        return (SmewRowValue){0};
    GString *sql = g_string_new(NULL);
    smew_print_expression(sql, value, FALSE);
    return (SmewRowValue){descent.relation,
                          smew_tree_keep(plan->tree, g_string_free(sql, FALSE), g_free),
                          smew_json_text_at(smew_json_get(value, "column_names"), 0)};
}
