#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "base/naming.h"
#include "sql-worker/checks/carry.h"
#include "sql-worker/checks/from.h"
#include "sql-worker/checks/links.h"

/* The stored column that each arm of the union adds up. */
static json_object *find_source(SmewPlan *plan, json_object *source, gpointer sources)
{
    SmewField *field = smew_plan_field(plan, source);
    if (field && field->stored_name)
        g_ptr_array_add(sources, field);
    return NULL;
}

/* The names that all the sources' tables have. None unless those are most of the narrowest's. */
static GPtrArray *shared_fields(SmewTree *tree, const GPtrArray *sources)
{
    const GPtrArray *all = ((SmewField *)sources->pdata[0])->relation->fields;
    GPtrArray *shared = smew_tree_array(tree);
    guint narrowest = all->len;
    for (guint i = 0; i < all->len; i++) {
        const SmewField *field = all->pdata[i];
        /* A series tells its files apart by this column. */
        gboolean is_shared = !g_str_equal(field->name, "source_file");
        for (guint j = 1; j < sources->len; j++) {
            const GPtrArray *others = ((SmewField *)sources->pdata[j])->relation->fields;
            is_shared &= smew_from_find(others, field->name) != NULL;
            narrowest = MIN(narrowest, others->len);
        }
        if (is_shared)
            g_ptr_array_add(shared, all->pdata[i]);
    }
    return shared->len >= 2 && 2 * shared->len > narrowest ? shared : smew_tree_array(tree);
}

typedef struct {
    const GPtrArray *shared;
    guint arms;
} Labeller;

/* Labels a value with its arm, and with the whole of the row that it is in. */
static json_object *label_source(SmewPlan *plan, json_object *source, gpointer data)
{
    Labeller *labeller = data;
    SmewTree *tree = plan->tree;
    const SmewField *field = smew_plan_field(plan, source);
    if (field == NULL || field->stored_name == NULL)
        return NULL;
    GPtrArray *cells =
        smew_tree_array_of(tree, smew_tree_constant(tree, "STRING", field->stored_name));
    for (guint i = 0; i < labeller->shared->len; i++) {
        SmewField *own = smew_from_find(field->relation->fields,
                                        ((SmewField *)labeller->shared->pdata[i])->name);
        /* One file's 5 is another's 5.0. */
        g_ptr_array_add(
            cells, smew_tree_expr(
                       tree, smew_type_is(own->type, SMEW_IS_NUMBER) ? "$1::DOUBLE" : "$1::VARCHAR",
                       SMEW_PARTS(smew_plan_refer(plan, own))));
    }
    return smew_tree_expr(tree,
                          smew_tree_printf(tree, "{'arm': %u, 'cells': $1}", ++labeller->arms),
                          SMEW_PARTS(smew_tree_call(tree, "hash", cells)));
}

typedef enum { BY_NOTHING, BY_KEY, BY_DATE_OR_TABLE } Proof;

/* What shows two equal rows to be one event, and not the same rent in two months. */
static Proof proof_of(const GPtrArray *sources, const GPtrArray *shared)
{
    gboolean is_one_table = TRUE;
    for (guint i = 1; i < sources->len; i++)
        is_one_table &= ((SmewField *)sources->pdata[i])->relation->table ==
                        ((SmewField *)sources->pdata[0])->relation->table;
    Proof proof = BY_NOTHING;
    for (guint i = 0; i < shared->len; i++) {
        const SmewField *field = shared->pdata[i];
        g_auto(GStrv) words = smew_naming_words(field->name);
        if (is_one_table || smew_type_is(field->type, SMEW_IS_DATED))
            return BY_DATE_OR_TABLE;
        if (smew_naming_is_key((const char *const *)words) ||
            (field->index == 0 && smew_type_is(field->type, SMEW_IS_INTEGER)))
            proof = BY_KEY;
    }
    return proof;
}

/* For count(*), any field of the union leads to its tables. */
static json_object *subject_of(SmewPlan *plan, const SmewBlock *block, json_object *call)
{
    if (smew_node_argument(call, 0) || block->relations->len != 1)
        return smew_node_argument(call, 0);
    const GPtrArray *fields = ((SmewRelation *)block->relations->pdata[0])->fields;
    for (guint i = 0; i < fields->len; i++) {
        json_object *reference = smew_plan_refer(plan, fields->pdata[i]);
        if (smew_trace_field(smew_trace(plan, reference)))
            return reference;
    }
    return NULL;
}

/* Arms that take other columns of one row, as for the home and the away team, mean it twice. */
static gboolean has_like_arms(SmewPlan *plan, json_object *subject)
{
    const SmewField *own = smew_plan_field(plan, smew_plan_unwrap(plan, subject));
    for (guint i = 0; own && i < own->relation->fields->len; i++) {
        const GPtrArray *origins =
            smew_trace(plan, smew_plan_refer(plan, own->relation->fields->pdata[i]));
        const SmewField *first = smew_trace_field(origins);
        for (guint j = 0; first && j < origins->len; j++) {
            const SmewField *field = ((SmewOrigin *)origins->pdata[j])->field;
            if (field && field->relation->table == first->relation->table &&
                field->index != first->index)
                return FALSE;
        }
    }
    return TRUE;
}

static void check_total(SmewProbe *probe, const SmewBlock *block, json_object *call)
{
    SmewTree *tree = probe->tree;
    json_object *subject = subject_of(probe->plan, block, call);
    GPtrArray *sources = smew_tree_array(tree), *tables = smew_tree_array(tree);
    smew_carry(probe->plan, subject, find_source, sources);
    const GPtrArray *shared = sources->len > 1 && has_like_arms(probe->plan, subject)
                                  ? shared_fields(tree, sources)
                                  : NULL;
    Proof proof = shared ? proof_of(sources, shared) : BY_NOTHING;
    if (proof == BY_NOTHING)
        return;
    json_object *label = smew_carry(probe->plan, subject, label_source, &(Labeller){shared, 0});
    json_object *value =
        smew_node_calls(call, " sum ") ? subject : smew_tree_constant(tree, "INTEGER", "1");
    json_object *found =
        smew_probe_row(probe,
                       "SELECT count(*) FILTER (arms > 1), sum(taken), sum(once), count(*) FROM "
                       "(SELECT count(*) AS "
                       "arms, sum(total) AS taken, arg_max(total, n) AS once FROM (SELECT g, "
                       "label, sum(v) AS total, "
                       "count(*) AS n FROM $1 GROUP BY ALL) GROUP BY g, label['cells'])",
                       SMEW_PARTS(smew_carry_rows(probe->plan, block, call, value, label)));
    smew_tree_undo(tree);
    double repeated = smew_probe_number(found, 0);
    /* With no date, files that are mostly alike may be months of one payroll. */
    if (repeated == 0 || (proof == BY_KEY && 2 * repeated > smew_probe_number(found, 3)))
        return;
    for (guint i = 0; i < sources->len; i++) {
        gpointer name = (gpointer)((SmewField *)sources->pdata[i])->relation->label;
        if (!g_ptr_array_find_with_equal_func(tables, name, g_str_equal, NULL))
            g_ptr_array_add(tables, name);
    }
    smew_probe_note(probe,
                    "%s takes %s of %s from more than one side of UNION ALL: %s%s, against %s with "
                    "each once. Select whole rows and use UNION, or filter the sides so that they "
                    "do not overlap.",
                    smew_tree_show(tree, call), smew_probe_rows_figure(probe, repeated),
                    smew_tree_list(tree, tables, 3), block->keys->len ? "over all groups " : "",
                    smew_probe_figure(probe, smew_probe_number(found, 1)),
                    smew_probe_figure(probe, smew_probe_number(found, 2)));
}

void smew_check_union_overlap(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (int counts = 0; counts < 2; counts++)
        for (guint i = 0; i < calls->len && smew_probe_note_count(probe) == 0; i++)
            if (smew_node_calls(calls->pdata[i], counts ? " count count_star " : " sum ") &&
                !smew_json_bool(calls->pdata[i], "distinct"))
                check_total(probe, block, calls->pdata[i]);
}
