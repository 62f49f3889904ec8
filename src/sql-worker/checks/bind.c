#include "sql-worker/checks/from.h"

typedef struct {
    SmewPlan *plan;
    SmewBlock *block;
    guint aliases;          /* how many items of the select list may be named */
    gboolean prefers_alias; /* over a column of the same name */
} Binder;

static json_object *find_alias(const Binder *binder, const char *name)
{
    for (guint i = 0; i < binder->aliases; i++) {
        const char *alias = smew_node_alias(smew_block_item(binder->block, i));
        if (alias && g_ascii_strcasecmp(alias, name) == 0)
            return smew_block_item(binder->block, i);
    }
    return NULL;
}

static SmewField *find_field(SmewPlan *plan, SmewBlock *block, const char *qualifier,
                             const char *name)
{
    if (qualifier == NULL)
        return smew_from_find(block->visible, name);
    SmewRelation *relation = smew_from_relation(block, qualifier);
    SmewField *field = relation ? smew_from_find(relation->fields, name) : NULL;
    if (field == NULL && relation && relation->is_open)
        return smew_from_add_field(plan, relation, smew_tree_printf(plan->tree, "%s", name));
    return field;
}

static void bind_column(const Binder *binder, json_object *node)
{
    SmewPlan *plan = binder->plan;
    json_object *names = smew_json_get(node, "column_names");
    size_t count = smew_json_length(names);
    const char *name = smew_json_text_at(names, count - 1);
    const char *qualifier = smew_json_text_at(names, count - 2);
    json_object *item = qualifier ? NULL : find_alias(binder, name);
    SmewField *field = NULL;
    for (SmewBlock *block = binder->block; block && !(item && binder->prefers_alias);
         block = block->outer)
        if ((field = find_field(plan, block, qualifier, name)) || item ||
            (qualifier == NULL && smew_block_has_open_relation(block)))
            break;
    if (field && field->relation->owner != binder->block) {
        plan->is_correlated = TRUE;
        if (qualifier == NULL)
            g_ptr_array_add(plan->strays, node);
    }
    if (field != NULL)
        g_hash_table_insert(plan->fields, node, field);
    else if (item != NULL)
        g_hash_table_insert(plan->items, node, item);
    /* Its table now has an alias, which a schema's name may not go before. */
    if (field != NULL && count > 2)
        json_object_array_del_idx(names, 0, count - 2);
}

/* The parser takes the column in o.total.sum() for a schema. Writes it as sum(o.total). */
static void unchain(const Binder *binder, json_object *call)
{
    SmewTree *tree = binder->plan->tree;
    const char *name = smew_json_text(call, "schema"), *table = smew_json_text(call, "catalog");
    if (name == NULL || g_str_equal(name, "main"))
        return;
    json_object *column = smew_tree_column(tree, table, name);
    bind_column(binder, column);
    if (!smew_plan_field(binder->plan, column) && smew_plan_unalias(binder->plan, column) == column)
        return;
    smew_tree_insert(tree, call, "children", 0, column);
    json_object_object_del(call, "schema");
    json_object_object_del(call, "catalog");
}

static gboolean bind_expression(json_object *node, gpointer data)
{
    Binder *binder = data;
    if (smew_json_text(node, "class") == NULL)
        return TRUE;
    g_ptr_array_add(binder->block->expressions, node);
    if (smew_node_is(node, "COLUMN_REF"))
        bind_column(binder, node);
    if (smew_node_is(node, "FUNCTION"))
        unchain(binder, node);
    if (smew_node_is(node, "SUBQUERY")) {
        smew_node_walk(smew_json_get(node, "child"), bind_expression, binder);
        smew_bind_block(binder->plan, smew_node_query(node), binder->block);
        return FALSE;
    }
    if (smew_node_is_aggregate(node)) {
        g_ptr_array_add(binder->block->aggregates, node);
        Binder inside = *binder;
        inside.prefers_alias = FALSE;
        for (const char *const *key =
                 (const char *const[]){"children", "filter", "order_bys", NULL};
             *key; key++)
            smew_node_walk(smew_json_get(node, *key), bind_expression, &inside);
        return FALSE;
    }
    return !smew_node_is(node, "LAMBDA");
}

static void bind_clause(Binder binder, json_object *clause, gboolean prefers_alias)
{
    binder.prefers_alias = prefers_alias;
    smew_node_walk(clause, bind_expression, &binder);
}

static void bind_items(Binder *binder)
{
    SmewBlock *block = binder->block;
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        bind_clause(*binder, item, FALSE);
        binder->aliases++;
        json_object *names = smew_json_get(item, "column_names");
        const char *name = smew_node_alias(item);
        if (name == NULL)
            name = smew_json_text_at(names, smew_json_length(names) - 1);
        name = name ? smew_tree_printf(binder->plan->tree, "%s", name) : NULL;
        g_ptr_array_add(block->names, (gpointer)name);
        /* So that the name outlasts an edit of the expression. */
        if (name != NULL)
            smew_json_set_text(item, "alias", name);
    }
}

static json_object *new_position(SmewTree *tree, guint position)
{
    return json_object_get(
        smew_tree_constant(tree, "INTEGER", smew_tree_printf(tree, "%u", position)));
}

typedef struct {
    const SmewPlan *plan;
    gboolean reads_column, is_computed;
} KeySearch;

static gboolean read_key(json_object *node, gpointer data)
{
    KeySearch *search = data;
    json_object *item = smew_plan_unalias(search->plan, node);
    if (item != node)
        smew_node_walk(item, read_key, search);
    search->reads_column |= item == node && smew_node_is(node, "COLUMN_REF");
    search->is_computed |= smew_node_is_aggregate(node) || smew_node_is(node, "WINDOW");
    return !smew_node_is(node, "SUBQUERY");
}

/* GROUP BY ALL would refuse an ORDER BY that a check has mended. */
static void write_keys_out(SmewPlan *plan, SmewBlock *block)
{
    if (block->is_open)
        return;
    json_object *keys = smew_json_set(block->node, "group_expressions", json_object_new_array());
    json_object *sets = smew_json_set(block->node, "group_sets", json_object_new_array());
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        KeySearch search = {plan, FALSE, FALSE};
        smew_node_walk(item, read_key, &search);
        if (!search.reads_column || search.is_computed)
            continue;
        if (smew_json_length(sets) == 0)
            smew_json_push(sets, json_object_new_array());
        smew_json_push(smew_json_at(sets, 0), json_object_new_int64(smew_json_length(keys)));
        smew_json_push(keys, new_position(plan->tree, item_index + 1));
    }
    smew_json_set_text(block->node, "aggregate_handling", "STANDARD_HANDLING");
}

static void bind_orders(Binder *binder, json_object *modifier)
{
    json_object *orders = smew_json_get(modifier, "orders"), *first = smew_json_at(orders, 0);
    SMEW_JSON_EACH (order, orders) {
        json_object *key = smew_json_get(order, "expression");
        bind_clause(*binder, key, smew_node_is(key, "COLUMN_REF"));
    }
    if (first == NULL || binder->block->is_open)
        return;
    gboolean is_by_all = smew_node_is(smew_json_get(first, "expression"), "STAR");
    SmewTree *tree = binder->plan->tree;
    json_object *all = smew_tree_clone(tree, is_by_all ? NULL : orders);
    for (guint i = 0; i < binder->block->names->len; i++) {
        json_object *order = smew_json_push(all, json_object_get(smew_tree_clone(tree, first)));
        smew_json_set(order, "expression", new_position(tree, i + 1));
        smew_json_set_bool(order, "breaks_tie", !is_by_all);
    }
    smew_tree_set(tree, modifier, "orders", all);
}

static void bind_select(SmewPlan *plan, SmewBlock *block)
{
    json_object *node = block->node;
    smew_from_bind(plan, block);
    smew_from_write_stars(plan, block);
    Binder binder = {.plan = plan, .block = block};
    for (guint i = 0; i < block->joins->len; i++)
        bind_clause(binder, smew_json_get(((SmewJoin *)block->joins->pdata[i])->node, "condition"),
                    FALSE);
    bind_items(&binder);
    bind_clause(binder, smew_json_get(node, "where_clause"), FALSE);
    bind_clause(binder, smew_json_get(node, "group_expressions"), FALSE);
    bind_clause(binder, smew_json_get(node, "having"), TRUE);
    bind_clause(binder, smew_json_get(node, "qualify"), FALSE);
    bind_clause(binder, smew_node_modifier(node, "DISTINCT_MODIFIER"), TRUE);
    bind_orders(&binder, smew_node_modifier(node, "ORDER_MODIFIER"));

    if (smew_json_is(node, "aggregate_handling", "FORCE_AGGREGATES"))
        write_keys_out(plan, block);
    SMEW_JSON_EACH (key, smew_json_get(node, "group_expressions"))
        g_ptr_array_add(block->keys, smew_block_key(plan, block, key));
    block->is_grouped = block->keys->len > 0 || block->aggregates->len > 0;
}

static void bind_set_operation(SmewPlan *plan, SmewBlock *block)
{
    block->left = smew_bind_block(plan, smew_json_get(block->node, "left"), block->outer);
    block->right = smew_bind_block(plan, smew_json_get(block->node, "right"), block->outer);
    gboolean by_name = smew_json_is(block->node, "setop_type", "UNION_BY_NAME");
    block->is_open = block->left->is_open || (by_name && block->right->is_open);
    g_ptr_array_extend(block->names, block->left->names, NULL, NULL);
    for (guint i = 0; by_name && i < block->right->names->len; i++) {
        g_ptr_array_add(block->names, block->right->names->pdata[i]);
        if (smew_block_arm_index(block, block->left, block->names->len - 1) >= 0)
            g_ptr_array_set_size(block->names, (int)block->names->len - 1);
    }
}

SmewBlock *smew_bind_block(SmewPlan *plan, json_object *query, SmewBlock *outer)
{
    SmewBlock *block = smew_plan_block(plan, query);
    if (block != NULL)
        return block;
    block = smew_tree_alloc(plan->tree, SmewBlock);
    *block = (SmewBlock){.node = query, .outer = outer};
    GPtrArray **lists[] = {&block->relations,   &block->joins,      &block->visible, &block->names,
                           &block->expressions, &block->aggregates, &block->keys};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        *lists[i] = smew_tree_array(plan->tree);
    /* Only recursive CTEs are left. */
    SMEW_JSON_EACH (cte, smew_json_get(smew_json_get(query, "cte_map"), "map"))
        smew_bind_block(plan, smew_json_get(smew_json_get(cte, "value"), "query_node"), NULL);
    if (smew_node_is(query, "SELECT_NODE"))
        bind_select(plan, block);
    else if (smew_json_get(query, "left"))
        bind_set_operation(plan, block);
    else
        block->is_open = TRUE;
    g_ptr_array_add(plan->blocks, block);
    return block;
}

static gboolean find_traits(json_object *node, gpointer data)
{
    SmewPlan *plan = data;
    plan->is_random |= smew_json_get(node, "sample") ||
                       smew_node_calls(node, " random uuid uuidv4 uuidv7 gen_random_uuid now "
                                             "get_current_timestamp ");
    plan->is_correlated |= smew_node_is(node, "RECURSIVE_CTE_NODE");
    plan->reads_clock |=
        smew_node_calls(node, " today current_date age ago ") ||
        smew_node_is_among(smew_json_text_at(smew_json_get(node, "column_names"), 0),
                           " current_date current_timestamp localtimestamp ");
    return TRUE;
}

SmewPlan *smew_plan_new(SmewTree *tree, json_object *query, json_object *tables)
{
    SmewPlan *plan = smew_tree_alloc(tree, SmewPlan);
    *plan = (SmewPlan){.tree = tree,
                       .tables = tables,
                       .blocks = smew_tree_array(tree),
                       .strays = smew_tree_array(tree)};
    GDestroyNotify unref = (GDestroyNotify)g_hash_table_unref;
    plan->fields = smew_tree_keep(tree, g_hash_table_new(NULL, NULL), unref);
    plan->items = smew_tree_keep(tree, g_hash_table_new(NULL, NULL), unref);
    plan->root = smew_bind_block(plan, query, NULL);
    smew_node_walk(query, find_traits, plan);
    smew_tree_commit(tree);
    return plan;
}
