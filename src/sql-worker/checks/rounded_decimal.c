/* The engine rounds a median to its argument's scale, and the branches of a CASE or UNION to the
 * scale that the widest leaves room for. smew's own amounts have decimals to spare for that. A
 * column of Parquet or DuckDB, or a cast, has only those that it declares. */
#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/duckdb/amounts.h"

enum { MAX_WIDTH = 38, MAX_LOOKS = 24, VALUES_NAMED = 3 };

typedef struct {
    const SmewBlock *block;
    json_object *value;
    const char *name; /* of a selected value, which a cast must not change; or NULL */
    SmewDecimal type;
} Branch;

/* One call, CASE or column of a UNION, and the values that meet in it. */
typedef struct {
    SmewProbe *probe;
    const SmewBlock *block;
    json_object *node; /* NULL for a column of a UNION */
    GArray *branches;
    int scale;   /* that would lose nothing */
    guint looks; /* how many types the engine was asked for, in this block */
} Suspect;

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

static gboolean is_quantile(json_object *node)
{
    return smew_node_calls(node, " median quantile_cont mad ");
}

static SmewDecimal type_of(Suspect *suspect, const Branch *branch)
{
    SmewTree *tree = suspect->probe->tree;
    json_object *value = smew_plan_unalias(suspect->probe->plan, branch->value);
    const SmewField *field = smew_plan_field(suspect->probe->plan, value);
    if (field != NULL && field->type != NULL)
        return decimal_of(field->type);
    if (suspect->looks++ >= MAX_LOOKS)
        return (SmewDecimal){0};
    json_object *query = smew_tree_query(
        tree, branch->block->is_grouped ? "SELECT $1 FROM $2 GROUP BY ALL" : "SELECT $1 FROM $2",
        SMEW_PARTS(value, smew_block_from(branch->block)));
    json_object *columns = smew_tree_columns(tree, smew_tree_subquery(tree, query, ""));
    return decimal_of(smew_json_text(smew_json_at(columns, 0), "type"));
}

/* NULL and whole numbers neither have decimals nor crowd any out. */
static void add_branch(GArray *branches, const SmewBlock *block, json_object *value,
                       const char *name)
{
    if (value != NULL && !smew_node_is_null(value) && smew_node_integer(value, -1) < 0 &&
        smew_node_literal(value) == NULL)
        g_array_append_vals(branches, &(Branch){block, value, name, {0}}, 1);
}

static void add_operands(GArray *branches, const SmewBlock *block, json_object *node)
{
    json_object *order = smew_json_at(smew_json_get(smew_json_get(node, "order_bys"), "orders"), 0);
    if (is_quantile(node)) {
        /* WITHIN GROUP has the value in its ORDER BY. */
        gboolean is_within =
            smew_node_calls(node, " quantile_cont ") && !smew_node_argument(node, 1);
        add_branch(branches, block,
                   is_within ? smew_json_get(order, "expression") : smew_node_argument(node, 0),
                   NULL);
    } else if (smew_node_is(node, "CASE")) {
        SMEW_JSON_EACH (check, smew_json_get(node, "case_checks"))
            add_branch(branches, block, smew_json_get(check, "then_expr"), NULL);
        add_branch(branches, block, smew_json_get(node, "else_expr"), NULL);
    } else if (smew_node_is(node, "OPERATOR_COALESCE") ||
               smew_node_calls(node, " greatest least if ")) {
        for (size_t i = smew_node_calls(node, " if "); smew_node_argument(node, i) != NULL; i++)
            add_branch(branches, block, smew_node_argument(node, i), NULL);
    }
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

static gboolean is_at_fault(const Suspect *suspect, guint index)
{
    SmewDecimal type = g_array_index(suspect->branches, Branch, index).type;
    return is_coarse(type) &&
           (is_quantile(suspect->node) || type.width - type.scale + suspect->scale > MAX_WIDTH);
}

static json_object *widened(const Suspect *suspect, json_object *value)
{
    SmewTree *tree = suspect->probe->tree;
    return smew_tree_expr(
        tree, smew_tree_printf(tree, "CAST($1 AS DECIMAL(%d,%d))", MAX_WIDTH, suspect->scale),
        SMEW_PARTS(smew_tree_clone(tree, value)));
}

static void widen_branches(const Suspect *suspect, const GArray *branches)
{
    for (guint i = 0; i < branches->len; i++) {
        const Branch *branch = &g_array_index(branches, Branch, i);
        if (!is_at_fault(suspect, i))
            continue;
        smew_tree_replace(suspect->probe->tree, branch->value, widened(suspect, branch->value));
        if (branch->name != NULL)
            smew_tree_set_text(suspect->probe->tree, branch->value, "alias", branch->name);
    }
}

/* GROUP BY and ORDER BY may repeat it, and must go on matching it. */
static void mend(const Suspect *suspect)
{
    g_autoptr(GPtrArray) twins = g_ptr_array_new();
    for (guint i = 0; suspect->node != NULL && i < suspect->block->expressions->len; i++)
        if (smew_node_equal(suspect->block->expressions->pdata[i], suspect->node))
            g_ptr_array_add(twins, suspect->block->expressions->pdata[i]);
    for (guint i = 0; i < twins->len; i++) {
        g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
        add_operands(branches, suspect->block, twins->pdata[i]);
        if (branches->len == suspect->branches->len)
            widen_branches(suspect, branches);
    }
    if (suspect->node == NULL)
        widen_branches(suspect, suspect->branches);
}

/* Whether the wider type alone changes the answer, as where the value is made text. */
static gboolean shows_its_type(const Suspect *suspect)
{
    /* A list of quantiles takes no such cast. */
    if (suspect->node == NULL ||
        smew_node_calls(smew_node_argument(suspect->node, 1), " list_value "))
        return FALSE;
    smew_block_rewrite(suspect->probe->tree, suspect->block, suspect->node,
                       widened(suspect, suspect->node));
    return smew_probe_compare(suspect->probe) == SMEW_ANSWER_DIFFERS;
}

static void examine(Suspect *suspect)
{
    SmewProbe *probe = suspect->probe;
    SmewTree *tree = probe->tree;
    Branch *all = (Branch *)suspect->branches->data;
    if (suspect->branches->len < (is_quantile(suspect->node) ? 1 : 2))
        return;
    suspect->scale = is_quantile(suspect->node) ? SMEW_AMOUNT_LEAST_SCALE : 0;
    for (guint i = 0; i < suspect->branches->len; i++) {
        all[i].type = type_of(suspect, &all[i]);
        suspect->scale = MAX(suspect->scale, all[i].type.scale);
    }
    GPtrArray *casts = smew_tree_array(tree);
    int kept = suspect->scale;
    for (guint i = 0; i < suspect->branches->len; i++) {
        if (!is_at_fault(suspect, i))
            continue;
        g_ptr_array_add(casts, (gpointer)smew_tree_show(tree, widened(suspect, all[i].value)));
        kept = MIN(kept, is_quantile(suspect->node)
                             ? all[i].type.scale
                             : MAX_WIDTH - all[i].type.width + all[i].type.scale);
    }
    if (casts->len == 0)
        return;
    mend(suspect);
    if (smew_probe_compare(probe) != SMEW_ANSWER_DIFFERS)
        return;
    const char *effect = smew_probe_effect(probe, "unrounded");
    if (!shows_its_type(suspect))
        smew_probe_note(probe, "%s is rounded to %d decimals, to fit a DECIMAL type.%s Write %s.",
                        suspect->node                         ? smew_tree_show(tree, suspect->node)
                        : smew_block_is_union(suspect->block) ? "A column of the UNION"
                                                              : "A column of the set operation",
                        kept, effect, smew_tree_list(tree, casts, VALUES_NAMED));
}

static gboolean is_arm(const SmewPlan *plan, const SmewBlock *block)
{
    for (guint i = 0; i < plan->blocks->len; i++) {
        const SmewBlock *other = plan->blocks->pdata[i];
        if (other->left == block || other->right == block)
            return TRUE;
    }
    return FALSE;
}

void smew_check_rounded_decimal(SmewProbe *probe, SmewBlock *block)
{
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
    Suspect suspect = {probe, block, .branches = branches};
    gboolean reads_coarse = g_hash_table_find(probe->plan->fields, is_coarse_field, NULL) != NULL;
    gboolean unites = reads_coarse && block->left != NULL && !is_arm(probe->plan, block);
    for (guint i = 0; unites && i < block->names->len && !smew_probe_is_done(probe); i++) {
        add_arms(g_array_set_size(branches, 0), block, (int)i);
        examine(&suspect);
    }
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++) {
        suspect.node = block->expressions->pdata[i];
        if (!reads_coarse && !is_quantile(suspect.node))
            continue;
        add_operands(g_array_set_size(branches, 0), block, suspect.node);
        examine(&suspect);
    }
}
