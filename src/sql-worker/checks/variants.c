#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/match.h"
#include "sql-worker/checks/values.h"

enum { MENDED_SPELLINGS = 400, SHOWN_SPELLINGS = 4, SHOWN_FAMILIES = 2 };

static void check_literal(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match,
                          const GPtrArray *values, const char *literal)
{
    SmewTree *tree = probe->tree;
    const char *folded = smew_values_fold(tree, literal);
    GPtrArray *missed = smew_tree_array(tree);
    guint spellings = 0;
    double rows = 0;
    for (guint i = 0; i < values->len; i++) {
        const SmewValue *value = values->pdata[i];
        if (!g_str_equal(value->folded, folded))
            continue;
        spellings++;
        if (g_ptr_array_find_with_equal_func(match->literals, value->text, g_str_equal, NULL))
            continue;
        g_ptr_array_add(missed, (gpointer)smew_tree_show_text(tree, value->text));
        rows += value->rows;
    }
    if (spellings < 2 || missed->len == 0)
        return;
    smew_match_mend(tree, block, match,
                    smew_tree_printf(tree, "CASE WHEN lower(trim($1)) = %s THEN %s ELSE $1 END",
                                     smew_tree_text(tree, folded), smew_tree_text(tree, literal)));
    if (smew_probe_compare(probe) != SMEW_ANSWER_SAME)
        smew_probe_note(probe,
                        "The test for %s passes over %s of %s spelt %s. Compare lower(trim(%s)) "
                        "with %s.",
                        smew_tree_show_text(tree, literal), smew_probe_rows_figure(probe, rows),
                        smew_trace_label(probe->plan, match->origins),
                        smew_tree_list(tree, missed, SHOWN_SPELLINGS),
                        smew_tree_show(tree, match->subject), smew_tree_show_text(tree, folded));
}

static void check_filter(SmewProbe *probe, const SmewBlock *block, const SmewMatch *match)
{
    const GPtrArray *values = smew_values_like(probe, match->origins, match->literals);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; values && i < match->literals->len && !smew_probe_is_done(probe); i++) {
        const char *literal = match->literals->pdata[i];
        if (g_hash_table_add(seen, (gpointer)smew_values_fold(probe->tree, literal)))
            check_literal(probe, block, match, values, literal);
    }
}

/* Rows are told apart by `keys`, of which `key` is the suspect. */
typedef struct {
    SmewBlock *block;
    const GPtrArray *keys;
    json_object *key;
    const char *clause;
} Grouping;

static int output_column(const SmewPlan *plan, const SmewBlock *block, json_object *key)
{
    for (guint i = 0; i < block->names->len; i++)
        if (smew_node_equal(smew_plan_unalias(plan, smew_block_item(block, i)), key))
            return (int)i;
    return -1;
}

/* Adds the spellings that split a group of the result. TRUE if it can have no others. */
static gboolean search_result(SmewProbe *probe, const Grouping *grouping, GPtrArray *split)
{
    const SmewBlock *block = grouping->block;
    json_object *result = probe->job->result;
    if (block != probe->plan->root || block->is_open || grouping->keys != block->keys ||
        smew_json_length(smew_json_get(result, "schema")) != block->names->len ||
        smew_json_bool(result, "cell_truncated"))
        return FALSE;
    g_autofree int *columns = g_new(int, block->keys->len);
    for (guint i = 0; i < block->keys->len; i++)
        if ((columns[i] = output_column(probe->plan, block, block->keys->pdata[i])) < 0)
            return FALSE;
    int own = output_column(probe->plan, block, grouping->key);
    g_autoptr(GHashTable) first = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SMEW_JSON_EACH (row, smew_json_get(result, "rows")) {
        const char *text = smew_json_text_at(row, own);
        if (text == NULL)
            continue;
        g_autoptr(GString) group = g_string_new(smew_values_fold(probe->tree, text));
        for (guint i = 0; i < block->keys->len; i++)
            if (columns[i] != own)
                g_string_append_printf(group, "\n%s",
                                       smew_json_print(smew_json_at(row, columns[i])));
        const char *earlier = g_hash_table_lookup(first, group->str);
        if (earlier == NULL) {
            g_hash_table_insert(first, g_strdup(group->str), (gpointer)text);
        } else if (!g_str_equal(earlier, text)) {
            g_ptr_array_add(split, (gpointer)earlier);
            g_ptr_array_add(split, (gpointer)text);
        }
    }
    return smew_probe_sees_all(probe) && !smew_json_get(block->node, "having") &&
           !smew_json_get(block->node, "qualify") &&
           !smew_node_modifier(block->node, "DISTINCT_MODIFIER");
}

static void search_data(SmewProbe *probe, const Grouping *grouping, GPtrArray *split)
{
    SmewTree *tree = probe->tree;
    GPtrArray *others = smew_tree_array(tree);
    for (guint i = 0; i < grouping->keys->len; i++)
        if (!smew_node_equal(grouping->keys->pdata[i], grouping->key))
            g_ptr_array_add(others, grouping->keys->pdata[i]);
    /* ROLLUP and the like also group by the key alone. */
    gboolean is_alone = others->len == 0 ||
                        smew_json_length(smew_json_get(grouping->block->node, "group_sets")) > 1;
    json_object *query = smew_tree_query(
        tree,
        smew_tree_printf(tree,
                         "SELECT DISTINCT v FROM (FROM (SELECT DISTINCT $1 AS v, $2 AS g FROM $3 "
                         "WHERE $4) QUALIFY count(*) OVER (PARTITION BY lower(trim(v)), g) > 1) "
                         "ORDER BY lower(trim(v)), v LIMIT %d",
                         MENDED_SPELLINGS),
        SMEW_PARTS(grouping->key, is_alone ? NULL : smew_tree_call(tree, "hash", others),
                   smew_block_from(grouping->block),
                   smew_block_filter(probe->plan, grouping->block)));
    json_object *rows = smew_probe_rows(probe, query);
    SMEW_JSON_EACH (row, rows)
        g_ptr_array_add(split, (gpointer)smew_json_text_at(row, 0));
}

static int by_family(gconstpointer a, gconstpointer b)
{
    const SmewValue *left = a, *right = b;
    int order = strcmp(left->folded, right->folded);
    return order ? order : strcmp(left->text, right->text);
}

/* Lists of the spellings (texts) of one value each, in order. */
static GPtrArray *families_of(SmewTree *tree, const GPtrArray *split)
{
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(SmewValue));
    for (guint i = 0; i < split->len; i++)
        g_array_append_vals(
            values, &(SmewValue){split->pdata[i], smew_values_fold(tree, split->pdata[i]), 0}, 1);
    g_array_sort(values, by_family);
    GPtrArray *families = smew_tree_array(tree);
    for (guint i = 0; i < values->len; i++) {
        const SmewValue *value = &g_array_index(values, SmewValue, i);
        if (i == 0 || !g_str_equal(value[-1].folded, value->folded))
            g_ptr_array_add(families, smew_tree_array(tree));
        if (i == 0 || !g_str_equal(value[-1].text, value->text))
            g_ptr_array_add(families->pdata[families->len - 1], (gpointer)value->text);
    }
    return families;
}

static void mend_key(SmewTree *tree, const Grouping *grouping, const GPtrArray *families)
{
    g_autoptr(GString) pattern = g_string_new("CASE");
    for (guint i = 0; i < families->len; i++) {
        const char *first = smew_tree_text(tree, ((GPtrArray *)families->pdata[i])->pdata[0]);
        g_string_append_printf(pattern, " WHEN lower(trim($1)) = lower(trim(%s)) THEN %s", first,
                               first);
    }
    g_string_append(pattern, " ELSE $1 END");
    json_object *key = smew_tree_clone(tree, grouping->key);
    smew_block_rewrite(tree, grouping->block, key, smew_tree_expr(tree, pattern->str, &key));
}

static const char *show_families(SmewTree *tree, const GPtrArray *families)
{
    GPtrArray *shown = smew_tree_array(tree);
    for (guint i = 0; i < families->len; i++) {
        const GPtrArray *family = families->pdata[i];
        GPtrArray *quoted = smew_tree_array(tree);
        for (guint j = 0; j < family->len; j++)
            g_ptr_array_add(quoted, (gpointer)smew_tree_show_text(tree, family->pdata[j]));
        g_ptr_array_add(shown, (gpointer)smew_tree_printf(
                                   tree, "(%s)", smew_tree_list(tree, quoted, SHOWN_SPELLINGS)));
    }
    return smew_tree_list(tree, shown, SHOWN_FAMILIES);
}

static void check_key(SmewProbe *probe, const Grouping *grouping)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *origins = smew_trace_text(probe->plan, grouping->key);
    GPtrArray *split = smew_tree_array(tree);
    if (origins == NULL)
        return;
    gboolean is_settled = search_result(probe, grouping, split), shows = split->len > 0;
    if (!is_settled && !shows && smew_values_vary(probe, origins))
        search_data(probe, grouping, split);
    if (split->len == 0)
        return;
    const GPtrArray *families = families_of(tree, split);
    if (!shows) {
        mend_key(tree, grouping, families);
        if (smew_probe_compare(probe) == SMEW_ANSWER_SAME && split->len < MENDED_SPELLINGS)
            return;
    }
    smew_probe_note(probe,
                    "%s keeps apart values of %s that differ only in case or space: %s. Use "
                    "lower(trim(%s)) there.",
                    grouping->clause, smew_trace_label(probe->plan, origins),
                    show_families(tree, families), smew_tree_show(tree, grouping->key));
}

static void check_keys(SmewProbe *probe, SmewBlock *block, const GPtrArray *keys, guint first,
                       const char *clause)
{
    for (guint i = first; i < keys->len && !smew_probe_is_done(probe); i++)
        if (keys->pdata[i] != NULL)
            check_key(probe, &(Grouping){block, keys, keys->pdata[i], clause});
}

static GPtrArray *add_keys(const SmewPlan *plan, const SmewBlock *block, GPtrArray *keys,
                           json_object *list)
{
    SMEW_JSON_EACH (key, list)
        if (!smew_node_is(key, "CONSTANT"))
            g_ptr_array_add(keys, smew_block_key(plan, block, key));
    return keys;
}

/* Grouping by a || b tells rows apart as grouping by a and b does. */
static void add_parts(GPtrArray *parts, json_object *key)
{
    if (smew_node_calls(key, " || concat concat_ws ")) {
        SMEW_JSON_EACH (part, smew_json_get(key, "children"))
            add_parts(parts, part);
    } else {
        g_ptr_array_add(parts, key);
    }
}

void smew_check_variants(SmewProbe *probe, SmewBlock *block)
{
    const SmewPlan *plan = probe->plan;
    GPtrArray *parts = smew_tree_array(plan->tree);
    for (guint i = 0; i < block->keys->len; i++)
        add_parts(parts, block->keys->pdata[i]);
    check_keys(probe, block, parts->len > block->keys->len ? parts : block->keys, 0, "GROUP BY");
    json_object *distinct = smew_node_modifier(block->node, "DISTINCT_MODIFIER");
    if (distinct && !block->is_grouped && !block->is_open) {
        json_object *on = smew_json_get(distinct, "distinct_on_targets");
        json_object *list = smew_json_length(on) ? on : smew_json_get(block->node, "select_list");
        check_keys(probe, block, add_keys(plan, block, smew_tree_array(plan->tree), list), 0,
                   "DISTINCT");
    }
    for (guint i = 0; i < block->expressions->len && !smew_probe_is_done(probe); i++) {
        json_object *node = block->expressions->pdata[i];
        SmewMatch match;
        if (smew_match_read(plan, node, &match)) {
            check_filter(probe, block, &match);
        } else if (smew_node_is(node, "WINDOW") && !block->is_grouped) {
            GPtrArray *keys = smew_tree_array(plan->tree);
            check_keys(probe, block, add_keys(plan, block, keys, smew_json_get(node, "partitions")),
                       0, "PARTITION BY");
        } else if (smew_node_is_aggregate(node) && smew_json_bool(node, "distinct")) {
            GPtrArray *keys = smew_tree_array(plan->tree);
            g_ptr_array_extend(keys, block->keys, NULL, NULL);
            check_keys(probe, block, add_keys(plan, block, keys, smew_json_get(node, "children")),
                       block->keys->len, "DISTINCT");
        }
    }
}
