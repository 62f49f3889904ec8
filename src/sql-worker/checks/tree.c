#include "sql-worker/checks/tree.h"

#include "base/text.h"
#include "sql-worker/checks/parse.h"
#include "sql-worker/checks/print.h"

enum { SHOWN_BYTES = 120 };

typedef struct {
    gpointer data;
    GDestroyNotify destroy;
} Kept;

typedef struct {
    json_object *node, *before;
} Edit;

struct SmewTree {
    SmewDb db;
    GArray *kept, *edits;
    guint names, lasting_names;
};

SmewTree *smew_tree_new(SmewDb db)
{
    SmewTree *tree = g_new0(SmewTree, 1);
    tree->db = db;
    tree->kept = g_array_new(FALSE, FALSE, sizeof(Kept));
    tree->edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    return tree;
}

void smew_tree_free(SmewTree *tree)
{
    if (tree == NULL)
        return;
    for (guint i = 0; i < tree->kept->len; i++)
        g_array_index(tree->kept, Kept, i).destroy(g_array_index(tree->kept, Kept, i).data);
    g_array_unref(tree->kept);
    g_array_unref(tree->edits);
    g_free(tree);
}

gpointer smew_tree_keep(SmewTree *tree, gpointer data, GDestroyNotify destroy)
{
    g_array_append_vals(tree->kept, &(Kept){data, destroy}, 1);
    return data;
}

static void release_json(gpointer value)
{
    json_object_put(value);
}

json_object *smew_tree_keep_json(SmewTree *tree, json_object *value)
{
    return smew_tree_keep(tree, value, release_json);
}

GPtrArray *smew_tree_array(SmewTree *tree)
{
    return smew_tree_keep(tree, g_ptr_array_new(), (GDestroyNotify)g_ptr_array_unref);
}

GPtrArray *smew_tree_array_of(SmewTree *tree, gpointer item)
{
    GPtrArray *array = smew_tree_array(tree);
    g_ptr_array_add(array, item);
    return array;
}

const char *smew_tree_printf(SmewTree *tree, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return smew_tree_keep(tree, text, g_free);
}

const char *smew_tree_name(SmewTree *tree, const char *name)
{
    return smew_tree_keep(tree, smew_sql_name(name), g_free);
}

const char *smew_tree_text(SmewTree *tree, const char *text)
{
    return smew_tree_keep(tree, smew_sql_text(text), g_free);
}

const char *smew_tree_new_name(SmewTree *tree)
{
    return smew_tree_printf(tree, SMEW_MADE_UP "%u", ++tree->names);
}

static void copy_members(json_object *to, json_object *from)
{
    json_object_object_foreach (from, key, value)
        smew_json_set(to, key, json_object_get(value));
}

json_object *smew_tree_clone(SmewTree *tree, json_object *value)
{
    gboolean is_object = json_object_is_type(value, json_type_object);
    json_object *clone = is_object ? json_object_new_object() : json_object_new_array();
    if (is_object)
        copy_members(clone, value);
    SMEW_JSON_EACH (item, value)
        smew_json_push(clone, json_object_get(item));
    return smew_tree_keep_json(tree, clone);
}

json_object *smew_tree_swap(SmewTree *tree, json_object *node, json_object *part, json_object *with)
{
    json_object *clone = smew_tree_clone(tree, node);
    SMEW_JSON_EACH (item, node)
        if (item == part)
            json_object_array_put_idx(clone, item_index, json_object_get(with));
    if (!json_object_is_type(node, json_type_object))
        return clone;
    json_object_object_foreach (node, key, value) {
        if (value == part)
            smew_json_set(clone, key, json_object_get(with));
        else if (g_str_equal(key, "children"))
            smew_json_set(clone, key, json_object_get(smew_tree_swap(tree, value, part, with)));
    }
    return clone;
}

static void overwrite(json_object *node, json_object *contents)
{
    json_object_object_foreach (node, key, value) {
        (void)value;
        json_object_object_del(node, key);
    }
    copy_members(node, contents);
}

static json_object *new_node(SmewTree *tree, const char *class, const char *type)
{
    json_object *node = smew_tree_keep_json(tree, json_object_new_object());
    if (class != NULL)
        smew_json_set_text(node, "class", class);
    smew_json_set_text(node, "type", type);
    return node;
}

json_object *smew_tree_column(SmewTree *tree, const char *relation, const char *column)
{
    json_object *node = new_node(tree, "COLUMN_REF", "COLUMN_REF");
    json_object *names = smew_json_set(node, "column_names", json_object_new_array());
    if (relation != NULL)
        smew_json_push_text(names, relation);
    smew_json_push_text(names, column);
    return node;
}

json_object *smew_tree_subquery(SmewTree *tree, json_object *query, const char *alias)
{
    json_object *node = new_node(tree, NULL, "SUBQUERY");
    smew_json_set_text(node, "alias", alias);
    smew_json_set(smew_json_set(node, "subquery", json_object_new_object()), "node",
                  json_object_get(query));
    return node;
}

json_object *smew_tree_select_all(SmewTree *tree, json_object *table)
{
    json_object *query = new_node(tree, NULL, "SELECT_NODE");
    smew_json_push(smew_json_set(query, "select_list", json_object_new_array()),
                   json_object_get(new_node(tree, "STAR", "STAR")));
    smew_json_set(query, "from_table", json_object_get(table));
    return query;
}

json_object *smew_tree_constant(SmewTree *tree, const char *kind, const char *text)
{
    json_object *node = new_node(tree, "CONSTANT", "VALUE_CONSTANT");
    json_object *literal = smew_json_set(node, "literal", json_object_new_object());
    smew_json_set_text(literal, "kind", kind);
    smew_json_set_text(literal, "text", text);
    return node;
}

json_object *smew_tree_compare(SmewTree *tree, const char *type, json_object *left,
                               json_object *right)
{
    json_object *node = new_node(tree, "COMPARISON", type);
    smew_json_set(node, "left", json_object_get(left));
    smew_json_set(node, "right", json_object_get(right));
    return node;
}

json_object *smew_tree_parse(SmewTree *tree, const char *sql)
{
    return smew_tree_keep_json(tree, smew_parse_query(sql));
}

json_object *smew_tree_columns(SmewTree *tree, json_object *table)
{
    const char *sql = smew_tree_print(tree, smew_tree_query(tree, "$1", &table));
    return smew_tree_keep_json(tree, smew_db_columns(tree->db, sql, NULL));
}

static json_object *with_pattern(json_object *node, const char *pattern, json_object *const *parts)
{
    smew_json_set_text(node, "pattern", pattern);
    json_object *children = smew_json_set(node, "children", json_object_new_array());
    for (const char *mark = pattern; (mark = smew_print_next_part(mark)); mark++) {
        size_t index = strtoul(mark + 1, NULL, 10) - 1;
        json_object_array_put_idx(children, index, json_object_get(parts[index]));
    }
    return node;
}

json_object *smew_tree_query(SmewTree *tree, const char *pattern, json_object *const *parts)
{
    return with_pattern(new_node(tree, NULL, "PATTERN_NODE"), pattern, parts);
}

json_object *smew_tree_expr(SmewTree *tree, const char *pattern, json_object *const *parts)
{
    return with_pattern(new_node(tree, "PATTERN", "PATTERN"), pattern, parts);
}

json_object *smew_tree_named(SmewTree *tree, json_object *expression, const char *alias)
{
    json_object *item = smew_tree_clone(tree, expression);
    smew_json_set_text(item, "alias", alias);
    return item;
}

static json_object *with_children(json_object *node, const GPtrArray *children)
{
    json_object *list = smew_json_set(node, "children", json_object_new_array());
    for (guint i = 0; i < children->len; i++)
        smew_json_push(list, json_object_get(children->pdata[i]));
    return node;
}

json_object *smew_tree_call(SmewTree *tree, const char *function, const GPtrArray *arguments)
{
    json_object *call = new_node(tree, "FUNCTION", "FUNCTION");
    smew_json_set_text(call, "function_name", function);
    return with_children(call, arguments);
}

json_object *smew_tree_operator(SmewTree *tree, const char *type, const GPtrArray *operands)
{
    return with_children(new_node(tree, "OPERATOR", type), operands);
}

json_object *smew_tree_all(SmewTree *tree, const GPtrArray *conditions)
{
    if (conditions->len == 0)
        return smew_tree_constant(tree, "BOOLEAN", "true");
    return with_children(new_node(tree, "CONJUNCTION", "CONJUNCTION_AND"), conditions);
}

const char *smew_tree_print(SmewTree *tree, json_object *query)
{
    GString *sql = g_string_new(NULL);
    smew_print_query(sql, query);
    return smew_tree_keep(tree, g_string_free(sql, FALSE), g_free);
}

const char *smew_tree_show(SmewTree *tree, json_object *expression)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    smew_print_expression(sql, expression, TRUE);
    return smew_tree_keep(tree, smew_text_shorten(sql->str, SHOWN_BYTES), g_free);
}

const char *smew_tree_show_text(SmewTree *tree, const char *text)
{
    g_autofree char *start = smew_text_shorten(text, SHOWN_BYTES / 2);
    return smew_tree_text(tree, start);
}

const char *smew_tree_list(SmewTree *tree, const GPtrArray *items, guint limit)
{
    return smew_tree_keep(tree, smew_text_list(items, limit), g_free);
}

static void remember(SmewTree *tree, json_object *node)
{
    smew_tree_keep_json(tree, json_object_get(node));
    g_array_append_vals(tree->edits, &(Edit){node, smew_tree_clone(tree, node)}, 1);
}

void smew_tree_set(SmewTree *tree, json_object *node, const char *key, json_object *value)
{
    remember(tree, node);
    smew_json_set(node, key, json_object_get(value));
}

void smew_tree_set_text(SmewTree *tree, json_object *node, const char *key, const char *text)
{
    remember(tree, node);
    smew_json_set_text(node, key, text);
}

void smew_tree_insert(SmewTree *tree, json_object *node, const char *key, size_t index,
                      json_object *item)
{
    json_object *before = smew_json_get(node, key);
    g_autoptr(json_object) after = json_object_new_array();
    size_t length = smew_json_length(before);
    index = MIN(index, length);
    for (size_t i = 0; i <= length; i++)
        smew_json_push(after,
                       json_object_get(i == index ? item : smew_json_at(before, i - (i > index))));
    smew_tree_set(tree, node, key, after);
}

void smew_tree_replace(SmewTree *tree, json_object *node, json_object *replacement)
{
    const char *alias = smew_node_alias(node);
    if (replacement == NULL)
        return;
    remember(tree, node);
    overwrite(node, replacement);
    smew_json_set_text(node, "alias", alias ? alias : "");
}

void smew_tree_wrap_table(SmewTree *tree, json_object *table, const char *columns)
{
    json_object *query = smew_tree_query(tree, smew_tree_printf(tree, "SELECT %s FROM $1", columns),
                                         SMEW_PARTS(smew_tree_clone(tree, table)));
    smew_tree_replace(tree, table, smew_tree_subquery(tree, query, ""));
}

void smew_tree_undo(SmewTree *tree)
{
    for (guint i = tree->edits->len; i-- > 0;)
        overwrite(g_array_index(tree->edits, Edit, i).node,
                  g_array_index(tree->edits, Edit, i).before);
    /* The same mend is then the same SQL, which is run once. */
    tree->names = tree->lasting_names;
    smew_tree_commit(tree);
}

void smew_tree_commit(SmewTree *tree)
{
    g_array_set_size(tree->edits, 0);
    tree->lasting_names = tree->names;
}
