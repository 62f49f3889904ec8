/* narrow() takes a block, and leaves it only what passes:
 *
 *   with a carrier   a WHERE on the joined rows; or QUALIFY, where windows must see them all.
 *                    A subquery that is the carrier is left whole, and gains a column that says
 *                    which of its rows pass.
 *   without one      each summary under it is narrowed in turn, and all must be. */
#include "sql-worker/narrow/place.h"

#include "base/kinds.h"

static SmewFit narrow(SmewPlacing *placing, SmewBlock *block);

static void add_edit(SmewPlacing *placing, SmewEdit edit)
{
    g_array_append_val(placing->edits, edit);
}

static gboolean qualify(json_object *node, gpointer data)
{
    const SmewRelation *relation = data;
    if (smew_json_is(node, "class", "SUBQUERY")) {
        smew_node_walk(smew_json_get(node, "child"), qualify, data);
        return FALSE;
    }
    const char *name = smew_json_text_at(smew_json_get(node, "column_names"), 0);
    for (guint i = 0; name != NULL && i < relation->fields->len; i++) {
        const SmewField *field = relation->fields->pdata[i];
        if (g_ascii_strcasecmp(field->stored_name ? field->stored_name : field->name, name) != 0)
            continue;
        json_object *names = smew_json_set(node, "column_names", json_object_new_array());
        smew_json_push_text(names, relation->alias);
        smew_json_push_text(names, field->name);
        break;
    }
    return name == NULL;
}

static json_object *test_of(SmewPlacing *placing, SmewRelation *relation, json_object *entry)
{
    SmewTree *tree = placing->reach.plan->tree;
    json_object *query =
        smew_tree_parse(tree, smew_tree_printf(tree, "SELECT %s", smew_json_text(entry, "test")));
    json_object *test = smew_json_at(smew_json_get(query, "select_list"), 0);
    smew_node_walk(test, qualify, relation);
    placing->landed = placing->landed ? placing->landed : relation;
    return test ? test : smew_tree_expr(tree, "error('The filter is no expression.')", NULL);
}

/* A summary beside the carrier that cannot say which of its rows pass. */
static gboolean is_yardstick(const SmewReach *reach, const SmewRelation *relation)
{
    const SmewBlock *inner = smew_shape_inner(reach->plan, relation);
    return inner != NULL && smew_shape_side(relation) != SMEW_SIDE_TESTED &&
           smew_reach_entry(reach, relation) == NULL &&
           (relation->block == NULL || smew_shape_is_summary(reach->plan, inner)) &&
           smew_shape_has(inner->node, smew_shape_is_table) &&
           !(relation->block && smew_reach_carries(reach, inner));
}

static gboolean is_correlated(const SmewPlan *plan, const SmewBlock *figure, const SmewBlock *block)
{
    for (guint i = 0; i < block->relations->len; i++)
        if (smew_shape_reads(plan, figure->node, block->relations->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean has_yardstick(const SmewReach *reach, const SmewBlock *block)
{
    for (guint i = 0; i < block->relations->len; i++)
        if (is_yardstick(reach, block->relations->pdata[i]))
            return TRUE;
    const GPtrArray *figures = smew_shape_figures(reach->plan, block);
    for (guint i = 0; i < figures->len; i++)
        if (!is_correlated(reach->plan, figures->pdata[i], block))
            return TRUE;
    return FALSE;
}

static json_object *truth_of(SmewPlacing *placing, SmewRelation *carrier);

/* For the rows that the block gives, which may be groups. */
static json_object *truth_after(SmewPlacing *placing, SmewBlock *block, SmewRelation *carrier)
{
    return smew_tree_expr(placing->reach.plan->tree,
                          block->is_grouped ? "bool_or(coalesce($1, FALSE))"
                                            : "coalesce($1, FALSE)",
                          SMEW_PARTS(truth_of(placing, carrier)));
}

static void add_flag(SmewPlacing *placing, SmewBlock *block, const char *name)
{
    SmewRelation *carrier = NULL;
    placing->keeps_figures |= smew_shape_has_window(block) ||
                              smew_node_modifier(block->node, "LIMIT_MODIFIER") != NULL ||
                              has_yardstick(&placing->reach, block);
    if (block->left != NULL) {
        add_flag(placing, block->left, name);
        add_flag(placing, block->right, name);
        return;
    }
    smew_reach_carrier(&placing->reach, block, &carrier);
    json_object *flag =
        smew_tree_named(placing->reach.plan->tree, truth_after(placing, block, carrier), name);
    add_edit(placing, (SmewEdit){SMEW_EDIT_SELECT, block->node, flag});
}

/* Whether a joined row passes. */
static json_object *truth_of(SmewPlacing *placing, SmewRelation *carrier)
{
    SmewTree *tree = placing->reach.plan->tree;
    json_object *entry = smew_reach_entry(&placing->reach, carrier);
    if (entry != NULL)
        return test_of(placing, carrier, entry);
    const char *name = smew_tree_new_name(tree);
    gboolean unmatched_passes =
        placing->reach.condition->picks_empty && smew_reach_steps(&placing->reach, carrier) == 0;
    add_flag(placing, carrier->block, name);
    return smew_tree_expr(tree, unmatched_passes ? "coalesce($1, TRUE)" : "$1",
                          SMEW_PARTS(smew_tree_column(tree, carrier->alias, name)));
}

/* Whether the query does more with an optional side than list it or add it up. */
static gboolean judges(const SmewPlan *plan, const SmewRelation *relation)
{
    const SmewBlock *block = relation->owner;
    if (block != plan->root || smew_json_get(block->node, "having") != NULL ||
        smew_shape_reads(plan, smew_json_get(block->node, "where_clause"), relation))
        return TRUE;
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *test = block->expressions->pdata[i];
        gboolean is_of_absence = smew_node_is(test, "OPERATOR_IS_NULL") ||
                                 smew_node_is(test, "OPERATOR_IS_NOT_NULL") ||
                                 (smew_shape_is_test(test) && smew_node_has_aggregate(test));
        if (is_of_absence && smew_shape_reads(plan, test, relation))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_grouped_by(const SmewPlan *plan, const SmewRelation *relation)
{
    for (guint i = 0; i < relation->owner->keys->len; i++)
        if (smew_shape_reads(plan, relation->owner->keys->pdata[i], relation))
            return TRUE;
    return FALSE;
}

static gboolean adds_up_only(const SmewPlan *plan, const SmewRelation *relation)
{
    for (guint i = 0; i < relation->owner->aggregates->len; i++)
        if (!smew_shape_reads(plan, relation->owner->aggregates->pdata[i], relation))
            return FALSE;
    return TRUE;
}

/* As in avg(status = 'refunded'), or a sum with a FILTER over the sum of all. */
static gboolean takes_share(const SmewReach *reach, const SmewBlock *block)
{
    gboolean divides = smew_shape_has(reach->plan->root->node, smew_shape_is_division);
    for (guint i = 0; i < block->aggregates->len; i++) {
        json_object *call = block->aggregates->pdata[i];
        for (guint j = 0; j < block->expressions->len; j++) {
            json_object *test = block->expressions->pdata[j];
            gboolean is_test = (smew_shape_is_test(test) && !smew_node_is(test, "CASE")) ||
                               test == smew_json_get(call, "filter");
            if (is_test && (divides || smew_node_calls(call, " avg mean ")) &&
                smew_node_holds(call, test) && smew_reach_is_read(reach, test))
                return TRUE;
        }
    }
    return FALSE;
}

/* The same, where the part and the whole are subqueries. */
static gboolean divides_by_parts(const SmewReach *reach, const SmewBlock *block)
{
    const GPtrArray *blocks = reach->plan->blocks;
    if (!smew_shape_has(reach->plan->root->node, smew_shape_is_division))
        return FALSE;
    for (guint i = 0; i < blocks->len; i++) {
        json_object *part = ((SmewBlock *)blocks->pdata[i])->node;
        if (smew_node_holds(block->node, part) &&
            smew_reach_is_read(reach, smew_json_get(part, "where_clause")))
            return TRUE;
    }
    return FALSE;
}

/* A customer's first order would become their first within the filter. */
static gboolean looks_back(const SmewReach *reach, const SmewBlock *block)
{
    for (guint i = 0; i < block->aggregates->len; i++) {
        json_object *call = block->aggregates->pdata[i];
        if (block != reach->plan->root && block->keys->len > 0 &&
            smew_node_calls(call, " min max first last arg_min arg_max min_by max_by ") &&
            smew_reach_is_read(reach, call))
            return TRUE;
    }
    return FALSE;
}

/* A table of targets or budgets, as against one that describes a summary's keys. */
static gboolean brings_figures(const SmewPlan *plan, const SmewRelation *relation)
{
    const SmewBlock *block = relation->owner;
    if (relation->table == NULL || smew_json_bool(relation->table, "is_referred"))
        return FALSE;
    for (guint i = 0; i < block->expressions->len; i++) {
        json_object *column = block->expressions->pdata[i];
        const SmewField *field = smew_plan_field(plan, column);
        if (field && field->relation == relation && smew_type_is(field->type, SMEW_IS_NUMBER) &&
            !smew_shape_lists(relation->table, "keys", field->stored_name) &&
            !smew_node_holds(smew_block_from(block), column))
            return TRUE;
    }
    return FALSE;
}

/* One relation that is no carrier. Counts it in `parts` if it is narrowed. */
static SmewFit narrow_part(SmewPlacing *placing, SmewRelation *relation, gboolean has_carrier,
                           int *parts)
{
    const SmewReach *reach = &placing->reach;
    SmewBlock *inner = smew_shape_inner(reach->plan, relation);
    gboolean is_summary = is_yardstick(reach, relation);
    if (has_carrier && !is_summary)
        return SMEW_FIT_APPLIED;
    if (smew_reach_steps(reach, relation) == SMEW_UNREACHED)
        return is_summary || brings_figures(reach->plan, relation) ? SMEW_FIT_PARTLY
                                                                   : SMEW_FIT_APPLIED;
    /* Joined to rows by its keys, it could be their total or their history. */
    if (has_carrier && !(inner->is_grouped && inner->keys->len == 0))
        return SMEW_FIT_PARTLY;
    if (smew_shape_side(relation) == SMEW_SIDE_OPTIONAL &&
        (!is_summary || judges(reach->plan, relation)))
        return SMEW_FIT_ABSENCE;
    ++*parts;
    return narrow(placing, inner);
}

/* Narrows alike every figure that the block puts together. */
static SmewFit narrow_parts(SmewPlacing *placing, SmewBlock *block, const SmewRelation *carrier)
{
    const SmewReach *reach = &placing->reach;
    SmewFit fit = SMEW_FIT_APPLIED;
    int parts = carrier != NULL;
    for (guint i = 0; i < block->relations->len && fit == SMEW_FIT_APPLIED; i++)
        if (block->relations->pdata[i] != carrier)
            fit = narrow_part(placing, block->relations->pdata[i], carrier != NULL, &parts);
    const GPtrArray *figures = smew_shape_figures(reach->plan, block);
    for (guint i = 0; i < figures->len && fit == SMEW_FIT_APPLIED; i++, parts++)
        fit = narrow(placing, figures->pdata[i]);
    if (fit == SMEW_FIT_UNREACHED)
        return SMEW_FIT_PARTLY;
    return fit == SMEW_FIT_APPLIED && parts > 1 && divides_by_parts(reach, block) ? SMEW_FIT_SHARE
                                                                                  : fit;
}

/* The block's rows keep their figures, and those that fail are left out. */
static SmewFit pick_rows(SmewPlacing *placing, SmewBlock *block, SmewRelation *carrier)
{
    gboolean is_after =
        smew_shape_has_window(block) &&
        (smew_json_get(block->node, "qualify") || smew_reach_is_shown(&placing->reach, block));
    placing->keeps_figures |= is_after || has_yardstick(&placing->reach, block);
    add_edit(placing,
             is_after
                 ? (SmewEdit){SMEW_EDIT_QUALIFY, block->node, truth_after(placing, block, carrier)}
                 : (SmewEdit){SMEW_EDIT_WHERE, block->node, truth_of(placing, carrier)});
    return SMEW_FIT_APPLIED;
}

static SmewFit narrow_by(SmewPlacing *placing, SmewBlock *block, SmewRelation *carrier)
{
    const SmewReach *reach = &placing->reach;
    const SmewPlan *plan = reach->plan;
    gboolean is_inside = FALSE;
    if (smew_json_get(smew_node_modifier(block->node, "DISTINCT_MODIFIER"), "distinct_on_targets"))
        return SMEW_FIT_HISTORY;
    if (smew_reach_counts_absence(plan, carrier)) {
        is_inside = block->is_grouped && !is_grouped_by(plan, carrier);
        if (judges(plan, carrier) || (is_inside && !adds_up_only(plan, carrier)))
            return SMEW_FIT_ABSENCE;
    }
    if (!is_inside && smew_reach_keeps_apart(reach, block))
        return pick_rows(placing, block, carrier);
    if (takes_share(reach, block))
        return SMEW_FIT_SHARE;
    if (looks_back(reach, block))
        return SMEW_FIT_HISTORY;
    add_edit(placing,
             (SmewEdit){is_inside ? SMEW_EDIT_INSIDE : SMEW_EDIT_WHERE,
                        is_inside ? carrier->node : block->node, truth_of(placing, carrier)});
    return narrow_parts(placing, block, carrier);
}

/* What follows EXCEPT only tests the rows before it. */
static SmewFit narrow_arms(SmewPlacing *placing, SmewBlock *block)
{
    if (smew_json_is(block->node, "setop_type", "EXCEPT"))
        return narrow(placing, block->left);
    if (!smew_block_is_union(block))
        return SMEW_FIT_TWICE;
    SmewBlock *arms[] = {block->left, block->right};
    SmewFit fit = SMEW_FIT_APPLIED;
    for (size_t i = 0; i < G_N_ELEMENTS(arms) && fit == SMEW_FIT_APPLIED; i++)
        if (smew_shape_has(arms[i]->node, smew_shape_is_table))
            fit = narrow(placing, arms[i]);
    return fit == SMEW_FIT_UNREACHED ? SMEW_FIT_PARTLY : fit;
}

static SmewFit narrow(SmewPlacing *placing, SmewBlock *block)
{
    SmewRelation *carrier = NULL;
    if (smew_reach_block_steps(&placing->reach, block) == SMEW_UNREACHED)
        return SMEW_FIT_UNREACHED;
    if (block->left != NULL)
        return narrow_arms(placing, block);
    SmewFit fit = smew_reach_carrier(&placing->reach, block, &carrier);
    if (fit != SMEW_FIT_APPLIED)
        return fit;
    return carrier ? narrow_by(placing, block, carrier) : narrow_parts(placing, block, NULL);
}

/* The relations of every block that the condition narrows, wherever they stand. */
static GPtrArray *reached_tables(const SmewReach *reach)
{
    GPtrArray *found = smew_tree_array(reach->plan->tree);
    for (guint i = 0; i < reach->plan->blocks->len; i++) {
        const GPtrArray *relations = ((SmewBlock *)reach->plan->blocks->pdata[i])->relations;
        for (guint j = 0; j < relations->len; j++)
            if (smew_reach_entry(reach, relations->pdata[j]) != NULL)
                g_ptr_array_add(found, relations->pdata[j]);
    }
    return found;
}

/* The blocks of `scope`, if the query was written to set it against tables that are whole: it
 * reads one of those elsewhere than in a plain join with `scope`. Else none. */
static GPtrArray *scopes_set_apart(const SmewReach *reach, const GPtrArray *reached)
{
    const GPtrArray *blocks = reach->plan->blocks;
    GPtrArray *scopes = smew_tree_array(reach->plan->tree);
    g_autoptr(GPtrArray) elsewhere = g_ptr_array_new();
    g_ptr_array_extend(elsewhere, (GPtrArray *)reached, NULL, NULL);
    for (guint i = 0; i < blocks->len; i++) {
        const SmewBlock *block = blocks->pdata[i];
        for (guint j = 0; j < block->relations->len; j++) {
            SmewBlock *scope = ((SmewRelation *)block->relations->pdata[j])->block;
            if (scope == NULL || scope->relations->len != 1 ||
                g_strcmp0(smew_shape_title(scope->relations->pdata[0]), "scope") != 0 ||
                smew_reach_block_steps(reach, scope) == SMEW_UNREACHED)
                continue;
            g_ptr_array_add(scopes, scope);
            for (guint k = elsewhere->len; k-- > 0;) {
                const SmewRelation *table = elsewhere->pdata[k];
                if (table->owner == block || smew_node_holds(scope->node, table->node))
                    g_ptr_array_remove_index(elsewhere, k);
            }
        }
    }
    if (elsewhere->len == 0)
        g_ptr_array_set_size(scopes, 0);
    return scopes;
}

SmewFit smew_place(SmewPlacing *placing)
{
    const GPtrArray *reached = reached_tables(&placing->reach);
    const GPtrArray *scopes = scopes_set_apart(&placing->reach, reached);
    SmewFit fit = scopes->len > 0 ? SMEW_FIT_APPLIED : narrow(placing, placing->reach.plan->root);
    for (guint i = 0; i < scopes->len && fit == SMEW_FIT_APPLIED; i++)
        fit = narrow(placing, scopes->pdata[i]);
    return fit == SMEW_FIT_UNREACHED && reached->len > 0 ? SMEW_FIT_TESTED : fit;
}

void smew_edit_make(SmewTree *tree, const SmewEdit *edit)
{
    if (edit->kind == SMEW_EDIT_SELECT) {
        smew_tree_insert(tree, edit->node, "select_list", SMEW_LAST, edit->expression);
    } else if (edit->kind == SMEW_EDIT_INSIDE) {
        json_object *rows =
            smew_tree_query(tree, "SELECT * FROM $1 WHERE $2",
                            SMEW_PARTS(smew_tree_clone(tree, edit->node), edit->expression));
        smew_tree_replace(tree, edit->node, smew_tree_subquery(tree, rows, ""));
    } else {
        const char *key = edit->kind == SMEW_EDIT_WHERE ? "where_clause" : "qualify";
        json_object *before = smew_json_get(edit->node, key);
        smew_tree_set(tree, edit->node, key,
                      before
                          ? smew_tree_expr(tree, "$1 AND $2", SMEW_PARTS(before, edit->expression))
                          : edit->expression);
    }
}
