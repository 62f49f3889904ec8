#include "sql-worker/checks/trace.h"

enum { MAX_ORIGINS = 64 };

static const char tidying[] =
    " lower upper lcase ucase trim ltrim rtrim strip_accents nullif replace ";
static const char deriving[] =
    " strftime monthname substr substring left right split_part regexp_extract ";
static const char choosing[] = " min max any_value arbitrary first last mode arg_min arg_max "
                               "min_by max_by argmin argmax first_value last_value nth_value "
                               "lag lead ";

static gboolean trace(const SmewPlan *plan, json_object *expression, GPtrArray *origins);

static gboolean add_origin(const SmewPlan *plan, GPtrArray *origins, SmewField *field,
                           const char *sql)
{
    SmewOrigin *origin = smew_tree_alloc(plan->tree, SmewOrigin);
    *origin = (SmewOrigin){field, sql, field ? field->type : "VARCHAR", FALSE};
    g_ptr_array_add(origins, origin);
    return origins->len <= MAX_ORIGINS;
}

static gboolean trace_names(const SmewPlan *plan, const GPtrArray *names, GPtrArray *origins)
{
    for (guint i = 0; i < names->len; i++)
        if (!add_origin(plan, origins, NULL, smew_tree_text(plan->tree, names->pdata[i])))
            return FALSE;
    return TRUE;
}

static gboolean trace_output(const SmewPlan *plan, const SmewBlock *block, int index,
                             GPtrArray *origins)
{
    if (block == NULL || block->is_open || smew_node_is(block->node, "RECURSIVE_CTE_NODE"))
        return FALSE;
    if (index < 0)
        return TRUE;
    if (block->left == NULL)
        return trace(plan, smew_block_item(block, index), origins);
    return trace_output(plan, block->left, smew_block_arm_index(block, block->left, index),
                        origins) &&
           (!smew_block_is_union(block) ||
            trace_output(plan, block->right, smew_block_arm_index(block, block->right, index),
                         origins));
}

static gboolean trace_within(const SmewPlan *plan, json_object *inner, const char *function,
                             const char *rest, gboolean derives, GPtrArray *origins)
{
    guint first = origins->len;
    if (!trace(plan, inner, origins))
        return FALSE;
    for (guint i = first; i < origins->len; i++) {
        SmewOrigin *origin = origins->pdata[i];
        origin->is_derived |= derives || !g_str_equal(origin->type, "VARCHAR");
        origin->type = "VARCHAR";
        origin->sql = smew_tree_printf(plan->tree, "%s(%s%s)", function, origin->sql, rest);
    }
    return TRUE;
}

static gboolean trace_call(const SmewPlan *plan, json_object *call, const char *function,
                           GPtrArray *origins)
{
    SmewTree *tree = plan->tree;
    const char *rest = "";
    for (size_t i = 1; smew_node_argument(call, i); i++) {
        json_object *argument = smew_node_argument(call, i);
        const char *literal = smew_node_literal(argument);
        if (literal == NULL &&
            !(smew_node_is(argument, "CONSTANT") && smew_node_calls(call, deriving)))
            return FALSE;
        rest = smew_tree_printf(tree, "%s, %s", rest,
                                literal ? smew_tree_text(tree, literal)
                                        : smew_tree_show(tree, argument));
    }
    return trace_within(plan, smew_node_argument(call, 0), function, rest,
                        smew_node_calls(call, deriving), origins);
}

/* CASE and coalesce give the values of any of their branches. */
static gboolean trace_branches(const SmewPlan *plan, json_object *node, GPtrArray *origins)
{
    SMEW_JSON_EACH (branch, smew_json_get(node, "case_checks"))
        if (!trace(plan, smew_json_get(branch, "then_expr"), origins))
            return FALSE;
    SMEW_JSON_EACH (branch, smew_json_get(node, "children"))
        if (!trace(plan, branch, origins))
            return FALSE;
    json_object *otherwise = smew_json_get(node, "else_expr");
    return otherwise == NULL || trace(plan, otherwise, origins);
}

static gboolean trace(const SmewPlan *plan, json_object *expression, GPtrArray *origins)
{
    SmewTree *tree = plan->tree;
    json_object *node = smew_plan_unalias(plan, expression);
    SmewField *field = smew_plan_field(plan, node);
    if (field && field->stored_name)
        return add_origin(plan, origins, field, smew_tree_name(tree, field->stored_name));
    if (field && field == smew_plan_unpivot_label(field->relation))
        return trace_names(plan, field->relation->unpivoted, origins);
    if (field != NULL)
        return trace_output(plan, field->relation->block, (int)field->index, origins);
    if (smew_node_literal(node))
        return add_origin(plan, origins, NULL, smew_tree_text(tree, smew_node_literal(node)));
    if (smew_node_is(node, "CONSTANT"))
        return smew_node_is_null(node);
    if (smew_node_calls(node, choosing))
        return !smew_node_argument(node, smew_node_calls(node, " min max ") ? 1 : 2) &&
               trace(plan, smew_node_argument(node, 0), origins);
    if (smew_node_calls(node, tidying) || smew_node_calls(node, deriving))
        return trace_call(plan, node, smew_json_text(node, "function_name"), origins);
    if (smew_node_is(node, "OPERATOR_COALESCE") || smew_node_is(node, "CASE"))
        return trace_branches(plan, node, origins);
    if (smew_node_casts_to(node, " varchar text string "))
        return trace_within(plan, smew_json_get(node, "child"), "CAST", " AS VARCHAR", FALSE,
                            origins);
    return FALSE;
}

GPtrArray *smew_trace(const SmewPlan *plan, json_object *expression)
{
    GPtrArray *origins = smew_tree_array(plan->tree);
    return trace(plan, expression, origins) && origins->len > 0 ? origins : NULL;
}

GPtrArray *smew_trace_any_text(const SmewPlan *plan, json_object *expression)
{
    GPtrArray *origins = smew_trace(plan, expression);
    for (guint i = 0; origins && i < origins->len; i++)
        if (!g_str_equal(((SmewOrigin *)origins->pdata[i])->type, "VARCHAR"))
            return NULL;
    return smew_trace_field(origins) ? origins : NULL;
}

GPtrArray *smew_trace_text(const SmewPlan *plan, json_object *expression)
{
    GPtrArray *origins = smew_trace_any_text(plan, expression);
    for (guint i = 0; origins && i < origins->len; i++)
        if (((SmewOrigin *)origins->pdata[i])->is_derived)
            return NULL;
    return origins;
}

SmewField *smew_trace_stored(const SmewPlan *plan, json_object *expression)
{
    const GPtrArray *origins = smew_trace(plan, expression);
    const SmewOrigin *origin = origins && origins->len == 1 ? origins->pdata[0] : NULL;
    return origin && origin->sql[0] == '"' ? origin->field : NULL;
}

SmewField *smew_trace_field(const GPtrArray *origins)
{
    for (guint i = 0; origins && i < origins->len; i++)
        if (((SmewOrigin *)origins->pdata[i])->field)
            return ((SmewOrigin *)origins->pdata[i])->field;
    return NULL;
}

const char *smew_trace_field_label(const SmewPlan *plan, const SmewField *field)
{
    return smew_tree_printf(plan->tree, "%s.%s", field->relation->label, field->stored_name);
}

const char *smew_trace_label(const SmewPlan *plan, const GPtrArray *origins)
{
    return smew_trace_field_label(plan, smew_trace_field(origins));
}

typedef struct {
    const SmewPlan *plan;
    GPtrArray *fields, *aliases;
    gboolean values_only, is_unknown;
} Reader;

static gboolean read_bound_fields(json_object *node, gpointer data)
{
    Reader *reader = data;
    SmewField *field = smew_plan_field(reader->plan, node);
    if (field && !g_ptr_array_find(reader->fields, field, NULL))
        g_ptr_array_add(reader->fields, field);
    return TRUE;
}

static gboolean read_node(json_object *node, gpointer data)
{
    Reader *reader = data;
    if (smew_node_is(node, "COLUMN_REF")) {
        json_object *item = smew_plan_unalias(reader->plan, node);
        SmewField *field = smew_plan_field(reader->plan, node);
        if (field && !g_ptr_array_find(reader->fields, field, NULL))
            g_ptr_array_add(reader->fields, field);
        reader->is_unknown |= field == NULL && item == node;
        if (!field && item != node && !g_ptr_array_find(reader->aliases, item, NULL)) {
            g_ptr_array_add(reader->aliases, item);
            smew_node_walk(item, read_node, reader);
        }
        return FALSE;
    }
    if (reader->values_only && smew_node_is(node, "SUBQUERY")) {
        smew_node_walk(smew_node_query(node), read_bound_fields, reader);
        return FALSE;
    }
    if (reader->values_only && smew_json_get(node, "when_expr")) {
        smew_node_walk(smew_json_get(node, "then_expr"), read_node, reader);
        return FALSE;
    }
    reader->is_unknown |= smew_node_is(node, "SUBQUERY") || smew_node_is(node, "WINDOW") ||
                          smew_node_is(node, "LAMBDA") || smew_node_is(node, "STAR") ||
                          smew_node_is(node, "POSITIONAL_REFERENCE");
    /* A comparison gives a flag, which counts rows and is no value of theirs. */
    return !reader->is_unknown &&
           !(reader->values_only &&
             (smew_node_is(node, "COMPARISON") || smew_node_is(node, "BETWEEN") ||
              smew_node_is(node, "COMPARE_IN") || smew_node_is(node, "COMPARE_NOT_IN")));
}

GPtrArray *smew_trace_reads(const SmewPlan *plan, json_object *expression, gboolean values_only)
{
    g_autoptr(GPtrArray) aliases = g_ptr_array_new();
    Reader reader = {plan, smew_tree_array(plan->tree), aliases, values_only, FALSE};
    smew_node_walk(expression, read_node, &reader);
    return reader.is_unknown ? NULL : reader.fields;
}
