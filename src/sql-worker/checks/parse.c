#include "sql-worker/checks/parse.h"

#include "sql-worker/checks/tree.h"
#include "sql-worker/duckdb/syntax.h"

static gboolean says_nothing(const char *key, json_object *value)
{
    switch (json_object_get_type(value)) {
    case json_type_null:
        return TRUE;
    case json_type_boolean:
        return !json_object_get_boolean(value);
    case json_type_string:
        return json_object_get_string_len(value) == 0 && !g_str_equal(key, "text");
    case json_type_array:
        return json_object_array_length(value) == 0;
    default:
        return g_str_has_prefix(key, "query_location") || g_str_equal(key, "qualified_name");
    }
}

static void flatten_arguments(json_object *call, json_object *arguments)
{
    json_object *children = smew_json_set(call, "children", json_object_new_array()), *names = NULL;
    SMEW_JSON_EACH (argument, arguments) {
        json_object *child = smew_json_get(argument, "expression");
        smew_json_push(children, json_object_get(child));
        if (smew_json_text(argument, "name") == NULL)
            continue;
        names = names ? names : smew_json_set(call, "parameters", json_object_new_array());
        smew_json_push_text(names, smew_json_text(argument, "name"));
        json_object_object_del(child, "alias");
    }
    json_object_object_del(call, "arguments");
}

static void pair_arms(json_object *node, json_object *arms)
{
    json_object *left = json_object_get(smew_json_at(arms, 0));
    size_t last = smew_json_length(arms) - 1;
    for (size_t i = 1; i < last; i++) {
        json_object *pair = json_object_new_object();
        for (const char *const *key = (const char *[]){"type", "setop_type", "setop_all", NULL};
             *key; key++)
            if (smew_json_get(node, *key))
                smew_json_set(pair, *key, json_object_get(smew_json_get(node, *key)));
        smew_json_set(pair, "left", left);
        smew_json_set(pair, "right", json_object_get(smew_json_at(arms, i)));
        left = pair;
    }
    smew_json_set(node, "left", left);
    smew_json_set(node, "right", json_object_get(smew_json_at(arms, last)));
    json_object_object_del(node, "children");
}

static void absorb_negation(json_object *negation)
{
    json_object *test = smew_node_argument(negation, 0);
    const char *opposite = smew_node_is(test, "COMPARE_EQUAL") ? "COMPARE_NOTEQUAL"
                           : smew_node_is(test, "COMPARE_IN")  ? "COMPARE_NOT_IN"
                                                               : NULL;
    if (opposite == NULL)
        return;
    g_autoptr(json_object) held = json_object_get(test);
    json_object_object_del(negation, "children");
    json_object_object_foreach (held, key, member)
        smew_json_set(negation, key, json_object_get(member));
    smew_json_set_text(negation, "type", opposite);
}

static void reshape(json_object *value)
{
    SMEW_JSON_EACH (item, value)
        reshape(item);
    if (!json_object_is_type(value, json_type_object))
        return;
    json_object_object_foreach (value, key, member) {
        if (says_nothing(key, member))
            json_object_object_del(value, key);
        else
            reshape(member);
    }
    if (smew_json_get(value, "arguments"))
        flatten_arguments(value, smew_json_get(value, "arguments"));
    else if (smew_json_is(value, "type", "SET_OPERATION_NODE"))
        pair_arms(value, smew_json_get(value, "children"));
    else if (smew_json_is(value, "type", "OPERATOR_NOT"))
        absorb_negation(value);
}

json_object *smew_parse_query(const char *sql)
{
    json_object *query = smew_syntax_tree(sql, NULL);
    reshape(query);
    return query;
}
