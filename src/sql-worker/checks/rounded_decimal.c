/* The engine rounds a median to its argument's scale, and the branches of a CASE or UNION to the
 * scale that the widest leaves room for. smew's own amounts have decimals to spare for that. A
 * column of Parquet or DuckDB, or a cast, has only those that it declares. */
#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/duckdb/amounts.h"

enum { MAX_WIDTH = 38, MAX_LOOKS = 16, VALUES_NAMED = 3 };

typedef struct {
    const SmewBlock *block;
    json_object *value;
    const char *name; /* of a selected value, which a cast must not change; or NULL */
    SmewDecimal type;
} Branch;

typedef struct {
    SmewProbe *probe;
    GPtrArray *casts;  /* those that were made, as a note shows them */
    const char *cause; /* why the first was */
    guint looks;       /* how many types the engine was asked for */
} Mending;

/* Width 0 for any other type. */
static SmewDecimal decimal_of(const char *type)
{
    SmewDecimal decimal = {0};
    smew_type_digits(type, &decimal.width, &decimal.scale);
    return decimal;
}

static gboolean is_coarse(SmewDecimal type)
{
    return type.width > 0 && type.scale < SMEW_AMOUNT_LEAST_SCALE;
}

static gboolean is_coarse_field(G_GNUC_UNUSED gpointer reference, gpointer field,
                                G_GNUC_UNUSED gpointer data)
{
    return is_coarse(decimal_of(((const SmewField *)field)->type));
}

static SmewDecimal type_of(Mending *mending, const SmewBlock *block, json_object *value)
{
    SmewTree *tree = mending->probe->tree;
    const SmewField *field = smew_plan_field(mending->probe->plan, value);
    if (field != NULL && field->type != NULL)
        return decimal_of(field->type);
    if (mending->looks++ >= MAX_LOOKS)
        return (SmewDecimal){0};
    json_object *query = smew_tree_query(tree, "SELECT $1 FROM $2 GROUP BY ALL",
                                         SMEW_PARTS(value, smew_block_from(block)));
    json_object *columns = smew_tree_columns(tree, smew_tree_subquery(tree, query, ""));
    return decimal_of(smew_json_text(smew_json_at(columns, 0), "type"));
}

static void cast(Mending *mending, const Branch *branch, const char *type, const char *cause)
{
    SmewTree *tree = mending->probe->tree;
    json_object *mended = smew_tree_expr(tree, smew_tree_printf(tree, "CAST($1 AS %s)", type),
                                         SMEW_PARTS(smew_tree_clone(tree, branch->value)));
    gpointer shown = (gpointer)smew_tree_show(tree, mended);
    if (!g_ptr_array_find_with_equal_func(mending->casts, shown, g_str_equal, NULL))
        g_ptr_array_add(mending->casts, shown);
    mending->cause = mending->cause ? mending->cause : cause;
    smew_tree_replace(tree, branch->value, mended);
    if (branch->name != NULL)
        smew_tree_set_text(tree, branch->value, "alias", branch->name);
}

static void mend_quantile(Mending *mending, const SmewBlock *block, json_object *call)
{
    json_object *orders = smew_json_get(smew_json_get(call, "order_bys"), "orders");
    /* WITHIN GROUP has the value in its ORDER BY. */
    json_object *value = smew_node_calls(call, " quantile_cont ") && !smew_node_argument(call, 1)
                             ? smew_json_get(smew_json_at(orders, 0), "expression")
                             : smew_node_argument(call, 0);
    SmewDecimal type = value ? type_of(mending, block, value) : (SmewDecimal){0};
    if (is_coarse(type))
        cast(mending, &(Branch){.value = value}, "DOUBLE",
             smew_tree_printf(mending->probe->tree, "%s keeps only the decimals of DECIMAL(%d,%d)",
                              smew_tree_show(mending->probe->tree, call), type.width, type.scale));
}

/* NULL and whole numbers neither have decimals nor crowd any out. */
static void add_branch(GArray *branches, const SmewBlock *block, json_object *value,
                       const char *name)
{
    if (value != NULL && !smew_node_is_null(value) && smew_node_integer(value, -1) < 0 &&
        smew_node_literal(value) == NULL)
        g_array_append_vals(branches, &(Branch){block, value, name, {0}}, 1);
}

static void mend_branches(Mending *mending, GArray *branches, const char *what)
{
    SmewTree *tree = mending->probe->tree;
    Branch *all = (Branch *)branches->data;
    int scale = 0;
    for (guint i = 0; branches->len > 1 && i < branches->len; i++) {
        all[i].type = type_of(mending, all[i].block, all[i].value);
        scale = MAX(scale, all[i].type.scale);
    }
    for (guint i = 0; i < branches->len; i++) {
        SmewDecimal type = all[i].type;
        if (is_coarse(type) && type.width - type.scale + scale > MAX_WIDTH)
            cast(mending, &all[i], smew_tree_printf(tree, "DECIMAL(%d,%d)", MAX_WIDTH, scale),
                 smew_tree_printf(tree, "%s rounds all its values to fit %s, a DECIMAL(%d,%d)",
                                  what, smew_tree_show(tree, all[i].value), type.width,
                                  type.scale));
    }
}

static void mend_choice(Mending *mending, const SmewBlock *block, json_object *node)
{
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    gboolean is_case = smew_node_is(node, "CASE");
    SMEW_JSON_EACH (check, smew_json_get(node, "case_checks"))
        add_branch(branches, block, smew_json_get(check, "then_expr"), NULL);
    add_branch(branches, block, smew_json_get(node, "else_expr"), NULL);
    for (size_t i = 0; !is_case && smew_node_argument(node, i) != NULL; i++)
        add_branch(branches, block, smew_node_argument(node, i), NULL);
    const char *function = smew_json_text(node, "function_name");
    mend_branches(mending, branches, is_case ? "CASE" : function ? function : "coalesce");
}

static void add_arms(GArray *branches, const SmewBlock *block, int index)
{
    if (index < 0 || (guint)index >= block->names->len)
        return;
    if (block->left == NULL) {
        add_branch(branches, block, smew_block_item(block, index), block->names->pdata[index]);
        return;
    }
    add_arms(branches, block->left, smew_block_arm_index(block, block->left, index));
    add_arms(branches, block->right, smew_block_arm_index(block, block->right, index));
}

void smew_check_rounded_decimal(SmewProbe *probe, SmewBlock *block)
{
    if (smew_probe_note_count(probe) > 0)
        return;
    Mending mending = {probe, smew_tree_array(probe->tree), NULL, 0};
    gboolean reads_coarse = g_hash_table_find(probe->plan->fields, is_coarse_field, NULL) != NULL;
    for (guint i = 0; reads_coarse && block->left != NULL && i < block->names->len; i++) {
        g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
        add_arms(branches, block, (int)i);
        mend_branches(&mending, branches, smew_block_is_union(block) ? "UNION" : "The query");
    }
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *node = block->expressions->pdata[i];
        if (smew_node_calls(node, " median quantile_cont mad "))
            mend_quantile(&mending, block, node);
        else if (reads_coarse &&
                 (smew_node_is(node, "CASE") || smew_node_is(node, "OPERATOR_COALESCE") ||
                  smew_node_calls(node, " greatest least ")))
            mend_choice(&mending, block, node);
    }
    if (mending.cause != NULL && smew_probe_compare(probe) == SMEW_ANSWER_DIFFERS)
        smew_probe_note(probe, "%s.%s Write %s.", mending.cause,
                        smew_probe_effect(probe, "unrounded"),
                        smew_tree_list(probe->tree, mending.casts, VALUES_NAMED));
}
