#include "sql-worker/checks/tree.h"

#include "base/naming.h"

static const char aggregate_names[] =
    " any_value approx_count_distinct approx_quantile approx_top_k arbitrary arg_max arg_max_null "
    "arg_min arg_min_null argmax argmin array_agg avg bit_and bit_or bit_xor bitstring_agg "
    "bool_and bool_or corr count count_if count_star countif covar_pop covar_samp entropy favg "
    "first fsum geomean geometric_mean group_concat histogram json_group_array json_group_object "
    "kahan_sum kurtosis kurtosis_pop last list listagg mad max max_by mean median min min_by mode "
    "product quantile quantile_cont quantile_disc regr_avgx regr_avgy regr_count regr_intercept "
    "regr_r2 regr_slope regr_sxx regr_sxy regr_syy reservoir_quantile sem skewness stddev "
    "stddev_pop stddev_samp string_agg sum sumkahan var_pop var_samp variance wavg weighted_avg ";

gboolean smew_node_is(json_object *node, const char *class_or_type)
{
    return smew_json_is(node, "class", class_or_type) || smew_json_is(node, "type", class_or_type);
}

gboolean smew_node_calls(json_object *node, const char *functions)
{
    const char *const name[] = {smew_json_text(node, "function_name"), NULL};
    return smew_naming_has(name, functions);
}

gboolean smew_node_is_aggregate(json_object *node)
{
    return smew_node_is(node, "FUNCTION") && smew_node_calls(node, aggregate_names);
}

static gboolean find_aggregate(json_object *node, gpointer found)
{
    *(gboolean *)found |= smew_node_is_aggregate(node) || smew_node_is(node, "WINDOW");
    return !smew_node_is(node, "SUBQUERY");
}

gboolean smew_node_has_aggregate(json_object *expression)
{
    gboolean found = FALSE;
    smew_node_walk(expression, find_aggregate, &found);
    return found;
}

gboolean smew_node_is_in_subquery(json_object *node)
{
    return smew_json_is(node, "subquery_type", "ANY") &&
           smew_json_is(node, "comparison_type", "COMPARE_EQUAL");
}

typedef struct {
    json_object *wanted;
    gboolean found;
} Search;

static gboolean find_node(json_object *node, gpointer data)
{
    Search *search = data;
    search->found |= node == search->wanted;
    return !search->found;
}

gboolean smew_node_holds(json_object *value, json_object *node)
{
    Search search = {node, FALSE};
    smew_node_walk(value, find_node, &search);
    return search.found;
}

json_object *smew_node_argument(json_object *node, size_t index)
{
    return smew_json_at(smew_json_get(node, "children"), index);
}

json_object *smew_node_query(json_object *node)
{
    return smew_json_get(smew_json_get(node, "subquery"), "node");
}

const char *smew_node_literal(json_object *node)
{
    if (smew_node_is(node, "CAST") &&
        smew_json_is(smew_json_get(node, "cast_type"), "id", "VARCHAR"))
        node = smew_json_get(node, "child");
    json_object *value = smew_node_is(node, "CONSTANT") ? smew_json_get(node, "value") : NULL;
    return smew_json_is(smew_json_get(value, "type"), "id", "VARCHAR")
               ? smew_json_text(value, "value")
               : NULL;
}

const char *smew_node_alias(json_object *node)
{
    const char *alias = smew_json_text(node, "alias");
    return alias && *alias ? alias : NULL;
}

json_object *smew_node_modifier(json_object *query, const char *type)
{
    json_object *modifiers = smew_json_get(query, "modifiers");
    SMEW_JSON_EACH (modifier, modifiers)
        if (smew_node_is(modifier, type))
            return modifier;
    return NULL;
}

gboolean smew_node_equal(json_object *a, json_object *b)
{
    if (!json_object_is_type(a, json_type_object) || !json_object_is_type(b, json_type_object))
        return a == b;
    json_object_object_foreach (a, key, value)
        if (!g_str_equal(key, "alias") && !json_object_equal(value, smew_json_get(b, key)))
            return FALSE;
    return TRUE;
}

void smew_node_walk(json_object *value, SmewVisitFunc visit, gpointer data)
{
    SMEW_JSON_EACH (item, value)
        smew_node_walk(item, visit, data);
    if (!json_object_is_type(value, json_type_object) || !visit(value, data))
        return;
    json_object_object_foreach (value, key, member) {
        (void)key;
        smew_node_walk(member, visit, data);
    }
}
