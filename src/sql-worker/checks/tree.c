#include "sql-worker/checks/tree.h"

#include "base/text.h"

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
    guint names;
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
    return smew_tree_printf(tree, "__smew_%u", ++tree->names);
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

/* As an argument, an expression's alias would be printed as the name of a parameter. */
static json_object *without_alias(SmewTree *tree, json_object *expression)
{
    if (smew_node_alias(expression) == NULL)
        return expression;
    json_object *clone = smew_tree_clone(tree, expression);
    json_object_object_del(clone, "alias");
    return clone;
}

static json_object *part_for(SmewTree *tree, json_object *node, json_object *const *parts)
{
    const char *table = smew_json_text(node, "table_name");
    if (parts == NULL)
        return NULL;
    if (smew_node_is(node, "PARAMETER")) {
        json_object *part = parts[atoi(smew_json_text(node, "identifier")) - 1];
        part = part ? without_alias(tree, part) : smew_tree_expr(tree, "TRUE", NULL);
        if (smew_node_alias(node) != NULL)
            smew_json_set_text(part = smew_tree_clone(tree, part), "alias", smew_node_alias(node));
        return part;
    }
    if (table == NULL || table[0] != '$')
        return NULL;
    json_object *part = parts[atoi(table + 1) - 1];
    if (!g_str_has_suffix(smew_json_text(part, "type"), "_NODE"))
        return part;
    part = smew_tree_subquery(tree, part, smew_json_text(node, "alias"));
    smew_json_set(part, "column_name_alias",
                  json_object_get(smew_json_get(node, "column_name_alias")));
    return part;
}

static void fill(SmewTree *tree, json_object *value, json_object *const *parts)
{
    json_object *part = NULL;
    SMEW_JSON_EACH (item, value) {
        if ((part = part_for(tree, item, parts)))
            json_object_array_put_idx(value, item_index, json_object_get(part));
        else
            fill(tree, item, parts);
    }
    if (!json_object_is_type(value, json_type_object))
        return;
    json_object_object_del(value, "query_location");
    json_object_object_foreach (value, key, member) {
        if ((part = part_for(tree, member, parts)))
            smew_json_set(value, key, json_object_get(part));
        else
            fill(tree, member, parts);
    }
}

json_object *smew_tree_query(SmewTree *tree, const char *pattern, json_object *const *parts)
{
    json_object *query = smew_tree_keep_json(tree, smew_db_parse(tree->db, pattern, NULL));
    fill(tree, query, parts);
    return query;
}

json_object *smew_tree_expr(SmewTree *tree, const char *pattern, json_object *const *parts)
{
    json_object *query = smew_tree_query(tree, smew_tree_printf(tree, "SELECT %s", pattern), parts);
    return smew_json_at(smew_json_get(query, "select_list"), 0);
}

static json_object *with_children(SmewTree *tree, json_object *node, const GPtrArray *children)
{
    json_object *list = smew_json_set(node, "children", json_object_new_array());
    for (guint i = 0; i < children->len; i++)
        smew_json_push(list, json_object_get(without_alias(tree, children->pdata[i])));
    return node;
}

json_object *smew_tree_call(SmewTree *tree, const char *function, const GPtrArray *arguments)
{
    json_object *call = new_node(tree, "FUNCTION", "FUNCTION");
    smew_json_set_text(call, "function_name", function);
    return with_children(tree, call, arguments);
}

json_object *smew_tree_all(SmewTree *tree, const GPtrArray *conditions)
{
    if (conditions->len == 0)
        return smew_tree_expr(tree, "TRUE", NULL);
    return with_children(tree, new_node(tree, "CONJUNCTION", "CONJUNCTION_AND"), conditions);
}

const char *smew_tree_print(SmewTree *tree, json_object *query)
{
    g_autofree char *json = smew_sql_text(smew_json_print(query));
    json_object *rows = smew_db_select(
        tree->db, NULL,
        "SELECT json_deserialize_sql('{\"error\":false,\"statements\":[{\"node\":' || %s || '}]}')",
        json);
    return smew_json_text_at(smew_json_at(smew_tree_keep_json(tree, rows), 0), 0);
}

const char *smew_tree_show(SmewTree *tree, json_object *expression)
{
    const char *sql = smew_tree_print(tree, smew_tree_query(tree, "SELECT $1", &expression));
    g_autoptr(GRegex) noise = g_regex_new("^SELECT |__smew_\\d+\\.|\\bmain\\.", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(noise, sql ? sql : "", -1, 0, "", 0, NULL);
    if (g_str_equal(plain, "count_star()"))
        return "count(*)";
    return smew_tree_keep(tree, smew_text_shorten(plain, SHOWN_BYTES), g_free);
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
    json_object *query =
        smew_tree_query(tree, smew_tree_printf(tree, "SELECT %s FROM \"$1\"", columns),
                        SMEW_PARTS(smew_tree_clone(tree, table)));
    smew_tree_replace(tree, table, smew_tree_subquery(tree, query, ""));
}

void smew_tree_undo(SmewTree *tree)
{
    for (guint i = tree->edits->len; i-- > 0;)
        overwrite(g_array_index(tree->edits, Edit, i).node,
                  g_array_index(tree->edits, Edit, i).before);
    smew_tree_commit(tree);
}

void smew_tree_commit(SmewTree *tree)
{
    g_array_set_size(tree->edits, 0);
}
