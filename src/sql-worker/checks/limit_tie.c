#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/facts.h"
#include <math.h>

/* A longer list is a page of rows, and no ranking. */
enum { LONGEST_RANKING = 50, LOOKED_PAST = 20, SMALL_ROWS = 200000, RARELY_EQUAL = 1000 };

static GPtrArray *written_keys(const SmewPlan *plan, const SmewBlock *block, json_object *order_by)
{
    GPtrArray *keys = smew_tree_array(plan->tree);
    SMEW_JSON_EACH (order, smew_json_get(order_by, "orders")) {
        json_object *key = smew_block_key(plan, block, smew_json_get(order, "expression"));
        if (key && !smew_json_bool(order, "breaks_tie"))
            g_ptr_array_add(keys, key);
    }
    return keys;
}

/* Whether rows that tie would look the same, or are one group. */
static gboolean settles_all(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *keys)
{
    gboolean has_items = TRUE, has_groups = block->is_grouped;
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list"))
        has_items &= smew_plan_lists(plan, keys, item);
    for (guint i = 0; i < block->keys->len; i++)
        has_groups &= smew_plan_lists(plan, keys, block->keys->pdata[i]);
    return has_items || has_groups;
}

/* Two large or fractional totals are hardly ever equal: not worth a second run over much data. */
static gboolean is_worth_a_run(SmewProbe *probe, const SmewBlock *block, json_object *key)
{
    gboolean is_small = TRUE;
    SMEW_JSON_EACH (table, probe->plan->tables)
        is_small &= smew_json_text(table, "view_sql") || smew_facts_is_within(table, SMALL_ROWS);
    json_object *rows =
        block == probe->plan->root ? smew_json_get(probe->job->result, "rows") : NULL;
    if (is_small || rows == NULL || !smew_node_has_aggregate(key))
        return TRUE;
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        double last = smew_probe_number(smew_json_at(rows, smew_json_length(rows) - 1), item_index);
        if (smew_node_equal(item, key))
            return last == floor(last) && fabs(last) < RARELY_EQUAL;
    }
    return smew_node_calls(key, " count count_star min max ");
}

static gboolean has_same(json_object *a, json_object *b, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        if (!json_object_equal(smew_json_at(a, i), smew_json_at(b, i)))
            return FALSE;
    return TRUE;
}

/* An order by the alphabet ranks nothing. */
static gboolean is_rank(json_object *value)
{
    return value && (!json_object_is_type(value, json_type_string) ||
                     g_ascii_isdigit(*json_object_get_string(value)));
}

/* The last row that the limit lets through, and some after it, each with its keys at the end. */
static json_object *read_edge(SmewProbe *probe, const SmewBlock *block, const GPtrArray *keys,
                              gint64 last)
{
    SmewTree *tree = probe->tree;
    json_object *query = smew_block_with(probe->plan, block, keys);
    json_object *limit = smew_tree_clone(tree, smew_node_modifier(block->node, "LIMIT_MODIFIER"));
    const gint64 figures[] = {1 + LOOKED_PAST, last - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        const char *text = smew_tree_printf(tree, "%" G_GINT64_FORMAT, figures[i]);
        smew_json_set(limit, i ? "offset" : "limit",
                      json_object_get(smew_tree_constant(tree, "INTEGER", text)));
    }
    json_object *modifiers = smew_json_get(query, "modifiers");
    smew_json_push(modifiers, json_object_get(smew_node_modifier(block->node, "ORDER_MODIFIER")));
    smew_json_push(modifiers, json_object_get(limit));
    return smew_probe_rows(probe, query);
}

void smew_check_limit_tie(SmewProbe *probe, SmewBlock *block)
{
    const SmewPlan *plan = probe->plan;
    json_object *limit = smew_node_modifier(block->node, "LIMIT_MODIFIER");
    gint64 count = smew_node_integer(smew_json_get(limit, "limit"), 0);
    if (count < 1 || count > LONGEST_RANKING || !smew_json_is(limit, "limit_type", "ROW_COUNT") ||
        block->is_open || block->left || plan->is_random ||
        (block == plan->root && smew_probe_sees_all(probe)) ||
        smew_block_reads_outer(plan, block, block->node))
        return;
    const GPtrArray *keys =
        written_keys(plan, block, smew_node_modifier(block->node, "ORDER_MODIFIER"));
    if (keys->len == 0 || settles_all(plan, block, keys) ||
        !is_worth_a_run(probe, block, keys->pdata[0]))
        return;
    gint64 skipped = CLAMP(smew_node_integer(smew_json_get(limit, "offset"), 0), 0, G_MAXINT);
    json_object *rows = read_edge(probe, block, keys, skipped + count);
    json_object *last = smew_json_at(rows, 0);
    size_t width = block->names->len, tied = 0;
    gboolean differs = FALSE;
    for (json_object *row; (row = smew_json_at(rows, tied + 1)); tied++) {
        if (!has_same(row, last, width, width + keys->len))
            break;
        differs |= !has_same(row, last, 0, width);
    }
    if (!differs || !is_rank(smew_json_at(last, width)))
        return;
    const char *key = smew_tree_show(probe->tree, keys->pdata[0]);
    smew_probe_note(probe,
                    "LIMIT %d cuts through a tie: %s%s with %s = %s %s left out, and which is "
                    "shown is chance. Add a key to ORDER BY, or keep them all with QUALIFY rank() "
                    "OVER (ORDER BY …) <= %d.",
                    (int)count, tied == LOOKED_PAST ? "at least " : "",
                    smew_probe_rows_figure(probe, (double)tied), key,
                    smew_json_text_at(last, width), tied == 1 ? "is" : "are", (int)count);
}
