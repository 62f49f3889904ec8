#include "sql-worker/checks/from.h"

#include "sql-worker/checks/flatten.h"

SmewField *smew_from_find(const GPtrArray *fields, const char *name)
{
    for (guint i = 0; name && i < fields->len; i++)
        if (g_ascii_strcasecmp(((SmewField *)fields->pdata[i])->name, name) == 0)
            return fields->pdata[i];
    return NULL;
}

SmewRelation *smew_from_relation(const SmewBlock *block, const char *alias)
{
    for (guint i = block->relations->len; i-- > 0;)
        if (g_ascii_strcasecmp(((SmewRelation *)block->relations->pdata[i])->alias, alias) == 0)
            return block->relations->pdata[i];
    return NULL;
}

SmewField *smew_from_add_field(SmewPlan *plan, SmewRelation *relation, const char *name)
{
    SmewField *field = smew_tree_alloc(plan->tree, SmewField);
    *field = (SmewField){.relation = relation, .index = relation->fields->len, .name = name};
    /* The engine numbers a subquery's repeated names in this way. */
    for (guint copy = 1; smew_from_find(relation->fields, field->name); copy++)
        field->name = smew_tree_printf(plan->tree, "%s_%u", name, copy);
    g_ptr_array_add(relation->fields, field);
    return field;
}

/* A column without a name gets one, so that a * above it can be written out. */
static const char *output_name(SmewPlan *plan, SmewBlock *block, guint index)
{
    if (block->names->pdata[index] != NULL)
        return block->names->pdata[index];
    if (block->left != NULL && index < block->left->names->len)
        return output_name(plan, block->left, index);
    const char *name = smew_tree_printf(plan->tree, "column %u", index + 1);
    if (block->left == NULL)
        smew_json_set_text(smew_block_item(block, index), "alias", name);
    return name;
}

static void add_fields(SmewPlan *plan, SmewRelation *relation)
{
    json_object *renamed = smew_json_get(relation->node, "column_name_alias");
    /* Only the engine knows which columns a PIVOT or an UNPIVOT makes. */
    json_object *stored = smew_node_is(relation->node, "PIVOT")
                              ? smew_tree_columns(plan->tree, relation->node)
                              : smew_json_get(relation->table, "columns");
    SmewBlock *block = relation->block && !relation->block->is_open ? relation->block : NULL;
    relation->is_open = stored == NULL && block == NULL;
    size_t count = block ? block->names->len : smew_json_length(stored ? stored : renamed);
    for (size_t i = 0; i < count; i++) {
        const char *stored_name = smew_json_text(smew_json_at(stored, i), "name");
        const char *name = smew_json_text_at(renamed, i);
        if (name == NULL)
            name = block ? output_name(plan, block, i) : stored_name;
        SmewField *field = smew_from_add_field(plan, relation, name);
        field->stored_name = relation->table ? stored_name : NULL;
        field->type = smew_json_text(smew_json_at(stored, i), "type");
    }
}

/* Only of the plain form: one column of values, under the columns' own names. */
static GPtrArray *find_unpivoted(SmewTree *tree, const SmewRelation *relation)
{
    json_object *entries =
        smew_json_get(smew_json_at(smew_json_get(relation->node, "pivots"), 0), "entries");
    if (relation->is_open ||
        smew_json_length(smew_json_get(relation->node, "unpivot_names")) != 1 ||
        smew_json_get(relation->node, "column_name_alias"))
        return NULL;
    SMEW_JSON_EACH (entry, entries)
        if (smew_node_alias(entry) != NULL)
            return NULL;
    GPtrArray *names = smew_tree_array(tree);
    json_object *columns = smew_tree_columns(tree, smew_json_get(relation->node, "source"));
    SMEW_JSON_EACH (column, columns)
        if (!smew_from_find(relation->fields, smew_json_text(column, "name")))
            g_ptr_array_add(names, (gpointer)smew_json_text(column, "name"));
    return names;
}

static const char *subquery_label(const SmewRelation *relation)
{
    const SmewBlock *block = relation->block;
    if (smew_json_text(relation->node, "label"))
        return smew_json_text(relation->node, "label");
    if (block && block->relations->len == 1 && smew_block_passes_rows(block))
        return ((SmewRelation *)block->relations->pdata[0])->label;
    return smew_node_alias(relation->node) ? smew_node_alias(relation->node) : "the subquery";
}

typedef struct {
    const SmewPlan *plan;
    SmewRelation *relation;
} InputSearch;

static void add_input(SmewRelation *relation, SmewField *field)
{
    if (field && field->relation->owner == relation->owner)
        g_ptr_array_add(relation->inputs, field);
}

static gboolean find_input_by_name(json_object *node, gpointer data)
{
    SmewRelation *relation = data;
    const char *name = smew_json_text_at(smew_json_get(node, "column_names"), 0);
    const SmewRelation *named = name ? smew_from_relation(relation->owner, name) : NULL;
    add_input(relation, named && named->fields->len
                            ? named->fields->pdata[0]
                            : smew_from_find(relation->owner->visible, name));
    return TRUE;
}

static gboolean find_input(json_object *node, gpointer data)
{
    const InputSearch *search = data;
    add_input(search->relation, smew_plan_field(search->plan, node));
    /* The names in unnest(…) and VALUES are not bound. */
    if (smew_node_is(node, "TABLE_FUNCTION") || smew_node_is(node, "EXPRESSION_LIST"))
        smew_node_walk(node, find_input_by_name, search->relation);
    return TRUE;
}

static SmewRelation *add_relation(SmewPlan *plan, SmewBlock *block, json_object *node)
{
    SmewRelation *relation = smew_tree_alloc(plan->tree, SmewRelation);
    *relation = (SmewRelation){.owner = block, .node = node, .fields = smew_tree_array(plan->tree)};
    const char *name = smew_json_text(node, "table_name");
    if (name != NULL)
        relation->table = smew_flatten_table(plan->tables, node);
    else if (smew_node_is(node, "SUBQUERY"))
        relation->block = smew_bind_block(plan, smew_node_query(node), block);
    else if (smew_node_is(node, "PIVOT") && smew_node_query(smew_json_get(node, "source")))
        smew_bind_block(plan, smew_node_query(smew_json_get(node, "source")), NULL);
    else
        name = smew_json_text(smew_json_get(node, "function"), "function_name");
    relation->label = smew_tree_printf(plan->tree, "%s", name ? name : subquery_label(relation));
    if (smew_node_alias(node) == NULL)
        smew_json_set_text(node, "alias", name ? name : smew_tree_new_name(plan->tree));
    relation->alias = smew_tree_printf(plan->tree, "%s", smew_node_alias(node));
    add_fields(plan, relation);
    relation->unpivoted = find_unpivoted(plan->tree, relation);
    relation->inputs = smew_tree_array(plan->tree);
    if (block->relations->len > 0)
        smew_node_walk(node, find_input, &(InputSearch){plan, relation});
    plan->is_correlated |= relation->inputs->len > 0;
    relation->index = block->relations->len;
    g_ptr_array_add(block->relations, relation);
    return relation;
}

static gboolean lists(json_object *names, const char *name)
{
    SMEW_JSON_EACH (entry, names) {
        const char *own = smew_json_text(entry, "column");
        if (g_ascii_strcasecmp(own ? own : json_object_get_string(entry), name) == 0)
            return TRUE;
    }
    return FALSE;
}

/* The visible fields from `first` on are the left side's, and from `middle` on the right side's. */
static void merge_shared_fields(SmewPlan *plan, SmewBlock *block, SmewJoin *join, guint first,
                                guint middle)
{
    GPtrArray *visible = block->visible;
    gboolean is_natural = smew_json_is(join->node, "ref_type", "NATURAL");
    for (guint i = first; i < middle; i++) {
        SmewField *left = visible->pdata[i];
        if (!is_natural && !lists(smew_json_get(join->node, "using_columns"), left->name))
            continue;
        for (guint j = middle; j < visible->len; j++) {
            SmewField *right = visible->pdata[j];
            if (g_ascii_strcasecmp(left->name, right->name) != 0)
                continue;
            g_ptr_array_add(join->conditions, smew_tree_compare(plan->tree, "COMPARE_EQUAL",
                                                                smew_plan_refer(plan, left),
                                                                smew_plan_refer(plan, right)));
            if (smew_json_is(join->node, "join_type", "RIGHT"))
                visible->pdata[i] = right;
            g_ptr_array_remove_index(visible, j);
            break;
        }
    }
}

static void bind_table(SmewPlan *plan, SmewBlock *block, json_object *node)
{
    if (node == NULL || smew_node_is(node, "EMPTY"))
        return;
    if (!smew_node_is(node, "JOIN")) {
        g_ptr_array_extend(block->visible, add_relation(plan, block, node)->fields, NULL, NULL);
        return;
    }
    SmewJoin *join = smew_tree_alloc(plan->tree, SmewJoin);
    *join =
        (SmewJoin){node, .first = block->relations->len, .conditions = smew_tree_array(plan->tree)};
    guint first_field = block->visible->len;
    bind_table(plan, block, smew_json_get(node, "left"));
    join->middle = block->relations->len;
    guint middle_field = block->visible->len;
    bind_table(plan, block, smew_json_get(node, "right"));
    join->end = block->relations->len;
    smew_plan_split(smew_json_get(node, "condition"), join->conditions);
    merge_shared_fields(plan, block, join, first_field, middle_field);
    if (smew_json_is(node, "join_type", "SEMI") || smew_json_is(node, "join_type", "ANTI"))
        g_ptr_array_set_size(block->visible, (int)middle_field);
    g_ptr_array_add(block->joins, join);
}

void smew_from_bind(SmewPlan *plan, SmewBlock *block)
{
    bind_table(plan, block, smew_json_get(block->node, "from_table"));
}

/* The value of the entry for `name` in a star's REPLACE or RENAME list, or NULL. */
static json_object *change_for(json_object *changes, const char *name)
{
    SMEW_JSON_EACH (change, changes) {
        const char *key = smew_json_text(change, "key");
        key = key ? key : smew_json_text(smew_json_get(change, "key"), "column");
        if (key && g_ascii_strcasecmp(key, name) == 0)
            return smew_json_get(change, "value");
    }
    return NULL;
}

static gboolean is_excluded(json_object *star, const SmewField *field)
{
    json_object *qualified = smew_json_get(star, "qualified_exclude_list");
    SMEW_JSON_EACH (entry, qualified)
        if (smew_json_is(entry, "table", field->relation->alias) &&
            smew_json_is(entry, "column", field->name))
            return TRUE;
    return lists(smew_json_get(star, "exclude_list"), field->name);
}

static gboolean write_star(SmewPlan *plan, SmewBlock *block, json_object *star, json_object *items)
{
    const char *qualifier = smew_json_text(star, "relation_name");
    SmewRelation *only = qualifier ? smew_from_relation(block, qualifier) : NULL;
    if (smew_json_bool(star, "columns") || smew_json_get(star, "expr") || (qualifier && !only))
        return FALSE;
    for (guint i = 0; i < block->relations->len; i++) {
        SmewRelation *relation = block->relations->pdata[i];
        if (relation->is_open && (only == NULL || only == relation))
            return FALSE;
    }
    GPtrArray *fields = only ? only->fields : block->visible;
    for (guint i = 0; i < fields->len; i++) {
        SmewField *field = fields->pdata[i];
        if (is_excluded(star, field))
            continue;
        json_object *item = change_for(smew_json_get(star, "replace_list"), field->name);
        json_object *name = change_for(smew_json_get(star, "rename_list"), field->name);
        item = item ? item : smew_plan_refer(plan, field);
        smew_json_set_text(item, "alias", name ? json_object_get_string(name) : field->name);
        smew_json_push(items, json_object_get(item));
    }
    return TRUE;
}

static gboolean find_star(json_object *node, gpointer found)
{
    *(gboolean *)found |= smew_node_is(node, "STAR") && smew_json_bool(node, "columns");
    return !smew_node_is(node, "SUBQUERY");
}

void smew_from_write_stars(SmewPlan *plan, SmewBlock *block)
{
    json_object *items = smew_tree_clone(plan->tree, NULL);
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        smew_node_walk(item, find_star, &block->is_open);
        if (smew_node_is(item, "STAR"))
            block->is_open |= !write_star(plan, block, item, items);
        else
            smew_json_push(items, json_object_get(item));
    }
    if (!block->is_open)
        smew_tree_set(plan->tree, block->node, "select_list", items);
}
