#include "sql-worker/checks/flatten.h"

enum { MAX_NODES = 30000, MAX_VIEW_DEPTH = 16 };

typedef struct Cte {
    const char *name;
    json_object *query; /* NULL inside a recursive CTE, whose own name stays */
    json_object *column_names;
    const struct Cte *earlier;
} Cte;

typedef struct {
    SmewTree *tree;
    json_object *tables;
    const Cte *scope;
    guint nodes, view_depth;
} Flattener;

static gboolean same_name(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

json_object *smew_flatten_table(json_object *tables, json_object *node)
{
    const char *catalog = smew_json_text(node, "catalog_name");
    const char *schema = smew_json_text(node, "schema_name");
    json_object *best = NULL;
    int best_score = -1;
    SMEW_JSON_EACH (table, tables) {
        if (!same_name(smew_json_text(table, "name"), smew_json_text(node, "table_name")))
            continue;
        const char *database = smew_json_text(table, "database");
        int score = 2 * (same_name(database, catalog) || same_name(database, schema)) +
                    2 * same_name(smew_json_text(table, "schema"), schema) + (database == NULL);
        if (score > best_score) {
            best = table;
            best_score = score;
        }
    }
    return smew_json_bool(node, "is_recursion") ? NULL : best;
}

static gboolean count_node(json_object *node G_GNUC_UNUSED, gpointer data)
{
    return ++((Flattener *)data)->nodes <= MAX_NODES;
}

static void write_out(Flattener *flattener, json_object *table, json_object *query,
                      json_object *column_names)
{
    SmewTree *tree = flattener->tree;
    smew_node_walk(query, count_node, flattener);
    if (flattener->nodes > MAX_NODES)
        return;
    const char *name = smew_json_text(table, "table_name");
    json_object *subquery = smew_tree_subquery(tree, query, name);
    json_object *names = smew_tree_clone(tree, smew_json_get(table, "column_name_alias"));
    for (size_t i = smew_json_length(names); i < smew_json_length(column_names); i++)
        smew_json_push(names, json_object_get(smew_json_at(column_names, i)));
    smew_json_set(subquery, "column_name_alias", json_object_get(names));
    smew_json_set(subquery, "sample", json_object_get(smew_json_get(table, "sample")));
    smew_json_set_text(subquery, "label", name);
    if (smew_node_alias(table) == NULL)
        smew_tree_set_text(tree, table, "alias", name);
    smew_tree_replace(tree, table, subquery);
}

static gboolean visit(json_object *node, gpointer data);

static void flatten_table(Flattener *flattener, json_object *node)
{
    const Cte *scope = flattener->scope;
    for (const Cte *cte = scope; cte && !smew_json_get(node, "schema_name"); cte = cte->earlier) {
        if (!same_name(cte->name, smew_json_text(node, "table_name")))
            continue;
        if (cte->query != NULL)
            write_out(flattener, node, cte->query, cte->column_names);
        else
            smew_json_set_bool(node, "is_recursion", TRUE);
        return;
    }
    const char *sql = smew_json_text(smew_flatten_table(flattener->tables, node), "view_sql");
    json_object *view = sql && flattener->view_depth < MAX_VIEW_DEPTH
                            ? smew_tree_parse(flattener->tree, sql)
                            : NULL;
    if (view == NULL)
        return;
    flattener->scope = NULL;
    flattener->view_depth++;
    smew_node_walk(view, visit, flattener);
    flattener->view_depth--;
    flattener->scope = scope;
    write_out(flattener, node, view, NULL);
}

static void declare(Flattener *flattener, json_object *entry)
{
    SmewTree *tree = flattener->tree;
    json_object *definition = smew_json_get(entry, "value");
    json_object *query = smew_json_get(definition, "query_node");
    Cte *cte = smew_tree_alloc(tree, Cte);
    *cte = (Cte){.name = smew_json_text(entry, "key"),
                 .column_names = smew_json_get(definition, "aliases"),
                 .earlier = flattener->scope};
    gboolean is_recursive = smew_node_is(query, "RECURSIVE_CTE_NODE");
    if (is_recursive)
        flattener->scope = cte;
    smew_node_walk(query, visit, flattener);
    flattener->scope = cte;
    if (is_recursive) {
        query = smew_tree_parse(tree,
                                smew_tree_printf(tree, "FROM %s", smew_tree_name(tree, cte->name)));
        smew_json_set_bool(smew_json_get(query, "from_table"), "is_recursion", TRUE);
        smew_tree_insert(tree, smew_json_get(query, "cte_map"), "map", 0, entry);
    }
    cte->query = query;
}

/* ORDER BY on a set operation becomes that of a SELECT, where it may hold any expression. */
static void lift_order(SmewTree *tree, json_object *node)
{
    json_object *inner = smew_tree_clone(tree, node);
    json_object *outer = smew_tree_select_all(tree, smew_tree_subquery(tree, inner, ""));
    smew_json_set(outer, "modifiers", json_object_get(smew_json_get(node, "modifiers")));
    smew_json_set(inner, "modifiers", json_object_new_array());
    smew_tree_replace(tree, node, outer);
}

static gboolean visit(json_object *node, gpointer data)
{
    Flattener *flattener = data;
    if (!count_node(node, data))
        return FALSE;
    if (smew_node_is(node, "BASE_TABLE")) {
        flatten_table(flattener, node);
        return FALSE;
    }
    json_object *ctes = smew_json_get(smew_json_get(node, "cte_map"), "map");
    if (smew_json_length(ctes) == 0) {
        if (smew_node_is(node, "SET_OPERATION_NODE") && smew_node_modifier(node, "ORDER_MODIFIER"))
            lift_order(flattener->tree, node);
        return TRUE;
    }
    const Cte *scope = flattener->scope;
    SMEW_JSON_EACH (entry, ctes)
        declare(flattener, entry);
    smew_tree_set(flattener->tree, smew_json_get(node, "cte_map"), "map",
                  smew_tree_clone(flattener->tree, NULL));
    smew_node_walk(node, visit, flattener);
    flattener->scope = scope;
    return FALSE;
}

json_object *smew_flatten(SmewTree *tree, const char *sql, json_object *tables, gboolean *too_large)
{
    Flattener flattener = {.tree = tree, .tables = tables};
    json_object *query = smew_tree_parse(tree, sql);
    smew_node_walk(query, visit, &flattener);
    *too_large = flattener.nodes > MAX_NODES;
    return *too_large ? NULL : query;
}
