#include "sql-worker/checks/tree.h"

#include <math.h>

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

gboolean smew_node_is_among(const char *word, const char *list)
{
    size_t length = word ? strlen(word) : 0;
    for (const char *at = list; length > 0 && (at = strchr(at, ' ')); at++)
        if (g_ascii_strncasecmp(at + 1, word, length) == 0 && at[length + 1] == ' ')
            return TRUE;
    return FALSE;
}

gboolean smew_node_calls(json_object *node, const char *functions)
{
    return smew_node_is_among(smew_json_text(node, "function_name"), functions);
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

json_object *smew_node_filter(json_object *call)
{
    return smew_json_get(call, smew_node_is(call, "WINDOW") ? "filter_expr" : "filter");
}

json_object *smew_node_query(json_object *node)
{
    return smew_json_get(smew_json_get(node, "subquery"), "node");
}

gboolean smew_node_casts_to(json_object *node, const char *types)
{
    return smew_node_is_among(smew_json_text(smew_json_get(node, "type_expr"), "type_name"), types);
}

static const char *constant_text(json_object *node, const char *kind)
{
    json_object *literal = smew_json_get(node, "literal");
    return smew_json_is(literal, "kind", kind) ? smew_json_text(literal, "text") : NULL;
}

const char *smew_node_literal(json_object *node)
{
    if (smew_node_casts_to(node, " varchar text string "))
        node = smew_json_get(node, "child");
    return constant_text(node, "STRING");
}

double smew_node_number(json_object *node)
{
    if (smew_node_is(node, "CAST"))
        node = smew_json_get(node, "child");
    const char *text = constant_text(node, "INTEGER");
    text = text ? text : constant_text(node, "NUMERIC");
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

gint64 smew_node_integer(json_object *node, gint64 otherwise)
{
    const char *text = constant_text(node, "INTEGER");
    gint64 value = otherwise;
    if (text != NULL)
        g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &value, NULL);
    return value;
}

gboolean smew_node_is_null(json_object *node)
{
    return constant_text(node, "NULL_LITERAL") != NULL;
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

static gboolean has_members_of(json_object *a, json_object *b)
{
    json_object_object_foreach (b, key, value)
        if (!g_str_equal(key, "alias") && !smew_node_equal(smew_json_get(a, key), value))
            return FALSE;
    return TRUE;
}

static int count_members(json_object *node)
{
    return json_object_object_length(node) - json_object_object_get_ex(node, "alias", NULL);
}

gboolean smew_node_equal(json_object *a, json_object *b)
{
    if (a == b || json_object_get_type(a) != json_object_get_type(b))
        return a == b;
    if (json_object_is_type(a, json_type_object))
        return count_members(a) == count_members(b) && has_members_of(a, b);
    if (!json_object_is_type(a, json_type_array))
        return json_object_equal(a, b);
    SMEW_JSON_EACH (item, a)
        if (!smew_node_equal(item, smew_json_at(b, item_index)))
            return FALSE;
    return smew_json_length(a) == smew_json_length(b);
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
