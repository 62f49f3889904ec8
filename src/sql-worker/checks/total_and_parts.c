#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/checks/carry.h"
#include "sql-worker/checks/facts.h"
#include <math.h>

enum { HEAD_ROWS = 200, MAX_COLUMNS = 100, SHOWN_PARTS = 4 };

/* Columns of one table, in its order, that a query adds up. */
typedef struct {
    json_object *table; /* something in FROM */
    GPtrArray *names;
    json_object *head; /* their first rows */
} Columns;

typedef struct {
    const char *name;
    GPtrArray *parts; /* names */
} Total;

/* Two small columns make up a third by chance in one row, but hardly in two. */
static gboolean is_sum_of(const Columns *columns, guint total, const GArray *parts)
{
    guint telling = 0;
    SMEW_JSON_EACH (row, columns->head) {
        double sum = 0, written = smew_probe_number(row, total);
        guint filled = 0;
        for (guint i = 0; i < parts->len; i++) {
            double part = smew_probe_number(row, g_array_index(parts, guint, i));
            sum += part;
            filled += part != 0;
        }
        if (fabs(sum - written) > 0.005 * parts->len + 1e-9 * fabs(written))
            return FALSE;
        telling += fabs(written) >= 1 && filled > 1 ? filled - 1 : 0;
    }
    return telling >= 2;
}

/* A run of neighbours that adds up to the column, passing over other totals. */
static GPtrArray *find_parts(SmewTree *tree, const Columns *columns, guint total,
                             const gboolean *is_total)
{
    g_autoptr(GArray) run = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint first = 0; first < columns->names->len; first++) {
        g_array_set_size(run, 0);
        for (guint last = first; last < columns->names->len; last++) {
            if (last == total || is_total[last])
                continue;
            g_array_append_val(run, last);
            if (!is_sum_of(columns, total, run))
                continue;
            GPtrArray *parts = smew_tree_array(tree);
            for (guint i = 0; i < run->len; i++)
                g_ptr_array_add(parts, columns->names->pdata[g_array_index(run, guint, i)]);
            return parts;
        }
    }
    return NULL;
}

static GPtrArray *find_totals(SmewProbe *probe, Columns *columns)
{
    SmewTree *tree = probe->tree;
    GPtrArray *totals = smew_tree_array(tree);
    if (columns->names->len < 3 || columns->names->len > MAX_COLUMNS)
        return totals;
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (guint i = 0; i < columns->names->len; i++)
        g_string_append_printf(sql, "TRY_CAST(%s AS DOUBLE), ",
                               smew_tree_name(tree, columns->names->pdata[i]));
    g_string_append_printf(sql, "FROM $1" SMEW_FIRST_ROWS, HEAD_ROWS);
    columns->head = smew_probe_head(probe, smew_tree_query(tree, sql->str, &columns->table));
    gboolean is_total[MAX_COLUMNS] = {FALSE};
    /* A year that stands before its quarters is found once they are. */
    for (guint turn = 0; turn < 2 * columns->names->len; turn++) {
        guint i = turn % columns->names->len;
        GPtrArray *parts = is_total[i] ? NULL : find_parts(tree, columns, i, is_total);
        if (parts == NULL)
            continue;
        Total *total = smew_tree_alloc(tree, Total);
        *total = (Total){columns->names->pdata[i], parts};
        g_ptr_array_add(totals, total);
        is_total[i] = TRUE;
    }
    return totals;
}

/* Those of `fields` (stored ones) that are of the first one's table. */
static Columns stored_columns(SmewTree *tree, const GPtrArray *fields)
{
    const SmewRelation *relation = ((SmewField *)fields->pdata[0])->relation;
    Columns columns = {smew_tree_clone(tree, relation->node), smew_tree_array(tree), NULL};
    json_object_object_del(columns.table, "column_name_alias");
    for (guint i = 0; i < relation->fields->len; i++) {
        for (guint j = 0; j < fields->len; j++) {
            const SmewField *field = fields->pdata[j];
            if (field->relation->table == relation->table && field->index == i &&
                smew_type_is(field->type, SMEW_IS_NUMBER)) {
                g_ptr_array_add(columns.names, (gpointer)field->stored_name);
                break;
            }
        }
    }
    return columns;
}

typedef struct {
    const SmewRelation *pivot;
    GPtrArray *stored; /* the fields that the arms of a union take */
} Search;

/* Labels each value with the name of the column that it came from. */
static json_object *at_source(SmewPlan *plan, json_object *source, gpointer data)
{
    Search *search = data;
    SmewField *field = smew_plan_field(plan, source);
    if (field && field->stored_name) {
        g_ptr_array_add(search->stored, field);
        return smew_tree_constant(plan->tree, "STRING", field->stored_name);
    }
    SmewField *label = field ? smew_plan_unpivot_label(field->relation) : NULL;
    if (label == NULL || field->index != label->index + 1)
        return NULL;
    search->pivot = field->relation;
    return smew_plan_refer(plan, label);
}

static const char *quoted_list(SmewTree *tree, const GPtrArray *names)
{
    const char *list = smew_tree_text(tree, names->pdata[0]);
    for (guint i = 1; i < names->len; i++)
        list = smew_tree_printf(tree, "%s, %s", list, smew_tree_text(tree, names->pdata[i]));
    return list;
}

/* [the place of a total that shares a group with its parts, the sum, the sum without totals]. */
static json_object *measure(SmewProbe *probe, json_object *rows, const GPtrArray *totals)
{
    SmewTree *tree = probe->tree;
    GPtrArray *names = smew_tree_array(tree);
    g_autoptr(GString) mixed = g_string_new(NULL);
    for (guint i = 0; i < totals->len; i++) {
        const Total *total = totals->pdata[i];
        g_ptr_array_add(names, (gpointer)total->name);
        g_string_append_printf(
            mixed, " WHEN bool_or(label = %s) AND bool_or(label IN (%s)) THEN %u",
            smew_tree_text(tree, total->name), quoted_list(tree, total->parts), i);
    }
    const char *sql = smew_tree_printf(
        tree,
        "SELECT min(mixed), sum(taken), sum(CASE WHEN mixed IS NULL THEN taken ELSE parts END) "
        "FROM "
        "(SELECT CASE%s END AS mixed, sum(v) AS taken, sum(v) FILTER (label NOT IN (%s)) AS parts "
        "FROM $1 GROUP BY g)",
        mixed->str, quoted_list(tree, names));
    return smew_probe_row(probe, sql, &rows);
}

static void check_sum(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    SmewTree *tree = probe->tree;
    Search search = {NULL, smew_tree_array(tree)};
    json_object *value = smew_node_argument(call, 0), *found = NULL;
    json_object *label = smew_carry(probe->plan, value, at_source, &search);
    const GPtrArray *totals = NULL;
    if (label && (search.pivot || search.stored->len > 0)) {
        Columns columns = search.pivot ? (Columns){smew_json_get(search.pivot->node, "source"),
                                                   search.pivot->unpivoted, NULL}
                                       : stored_columns(tree, search.stored);
        totals = find_totals(probe, &columns);
    }
    if (totals && totals->len > 0)
        found = measure(probe, smew_carry_rows(probe->plan, block, call, value, label), totals);
    smew_tree_undo(tree);
    if (totals == NULL || smew_json_at(found, 0) == NULL)
        return;
    const Total *total = totals->pdata[(guint)smew_probe_number(found, 0)];
    smew_probe_note(
        probe,
        "%s takes in both %s and the columns that it is the total of (%s): %s%s, against "
        "%s without totals. Leave %s out.",
        smew_tree_show(tree, call), total->name, smew_tree_list(tree, total->parts, SHOWN_PARTS),
        block->keys->len ? "over all groups " : "",
        smew_probe_figure(probe, smew_probe_number(found, 1)),
        smew_probe_figure(probe, smew_probe_number(found, 2)), total->name);
}

/* Adds the stored columns that a + b + c adds, or their sums. FALSE if it also subtracts. */
static gboolean read_addends(const SmewPlan *plan, json_object *node, GPtrArray *fields)
{
    if (smew_node_calls(node, " + "))
        return read_addends(plan, smew_node_argument(node, 0), fields) &&
               read_addends(plan, smew_node_argument(node, 1), fields);
    node = smew_plan_unwrap(plan, node);
    SmewField *field = smew_trace_stored(
        plan, smew_node_calls(node, " sum ") ? smew_plan_unwrap(plan, smew_node_argument(node, 0))
                                             : node);
    if (field != NULL)
        g_ptr_array_add(fields, field);
    return !smew_node_calls(node, " - ");
}

static void check_addition(SmewProbe *probe, json_object *node)
{
    SmewTree *tree = probe->tree;
    GPtrArray *fields = smew_tree_array(tree);
    if (!smew_node_calls(node, " + ") || !read_addends(probe->plan, node, fields) ||
        fields->len < 3)
        return;
    Columns columns = stored_columns(tree, fields);
    const GPtrArray *totals = find_totals(probe, &columns);
    const Total *total = totals->len ? totals->pdata[0] : NULL;
    if (total != NULL)
        smew_probe_note(
            probe,
            "%s adds %s to the columns that it is the total of (%s), and so counts them "
            "twice. Leave %s out.",
            smew_tree_show(tree, node), total->name,
            smew_tree_list(tree, total->parts, SHOWN_PARTS), total->name);
}

void smew_check_total_and_parts(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (guint i = 0; i < calls->len && smew_probe_note_count(probe) == 0; i++)
        if (smew_node_calls(calls->pdata[i], " sum "))
            check_sum(probe, block, calls->pdata[i]);
    for (guint i = 0; i < block->expressions->len && smew_probe_note_count(probe) == 0; i++)
        check_addition(probe, block->expressions->pdata[i]);
}
