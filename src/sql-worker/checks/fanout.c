#include "sql-worker/checks/checks.h"

#include "base/naming.h"
#include "sql-worker/checks/identity.h"

typedef enum { KIND_SUM, KIND_AVERAGE, KIND_COUNT } Kind;

typedef struct {
    SmewBlock *block;
    json_object *call, *value, *filter;
    Kind kind;
    GPtrArray *keys;    /* of the groups or partitions that it is taken over */
    json_object *whole; /* the sum of which this is a term or a first step; else NULL */
} Total;

static gboolean read_total(const SmewPlan *plan, SmewBlock *block, json_object *call, Total *total)
{
    gboolean is_window = smew_node_is(call, "WINDOW");
    *total = (Total){block, call, smew_node_argument(call, 0),
                     smew_json_get(call, is_window ? "filter_expr" : "filter"),
                     .keys = smew_tree_array(plan->tree)};
    if (smew_node_calls(call, " avg mean favg "))
        total->kind = KIND_AVERAGE;
    else if (smew_node_calls(call, " count "))
        total->kind = KIND_COUNT;
    else if (!smew_node_calls(call, " sum fsum kahan_sum sumkahan "))
        return FALSE;
    SMEW_JSON_EACH (key, smew_json_get(call, "partitions"))
        g_ptr_array_add(total->keys, key);
    for (guint i = 0; i < block->keys->len; i++) {
        /* Counting what the rows are grouped by is a way to write count(*). */
        if (total->kind == KIND_COUNT && smew_node_equal(block->keys->pdata[i], total->value))
            return FALSE;
        if (smew_json_length(smew_json_get(block->node, "group_sets")) <= 1)
            g_ptr_array_add(total->keys, block->keys->pdata[i]);
    }
    return total->value != NULL && !smew_json_bool(call, "distinct");
}

static gboolean is_row_count(const SmewPlan *plan, json_object *expression)
{
    json_object *node = smew_plan_source(plan, expression);
    if (smew_node_is(node, "CAST"))
        return is_row_count(plan, smew_json_get(node, "child"));
    if (smew_node_calls(node, " nullif greatest ") || smew_node_is(node, "OPERATOR_COALESCE"))
        return is_row_count(plan, smew_node_argument(node, 0));
    if (smew_node_is(node, "SUBQUERY"))
        node = smew_json_at(smew_json_get(smew_node_query(node), "select_list"), 0);
    return smew_node_calls(node, " count count_star ");
}

typedef struct {
    const SmewPlan *plan;
    gboolean found;
} ShareSearch;

static gboolean find_share(json_object *node, gpointer data)
{
    ShareSearch *search = data;
    search->found |=
        smew_node_calls(node, " / ") && is_row_count(search->plan, smew_node_argument(node, 1));
    return !search->found && !smew_node_is(node, "SUBQUERY");
}

/* Dividing by a count of rows shares a value out among its repeats, on purpose. */
static gboolean is_shared_out(const SmewPlan *plan, json_object *value)
{
    ShareSearch search = {plan, FALSE};
    smew_node_walk(value, find_share, &search);
    return search.found;
}

/* [most repeats of a row, groups whose total is off, the total over all groups, and without
 * repeats], or NULL. */
static json_object *measure(SmewProbe *probe, const Total *total, json_object *identity)
{
    SmewTree *tree = probe->tree;
    gboolean is_average = total->kind == KIND_AVERAGE;
    const char *pattern = smew_tree_printf(
        tree,
        "SELECT max(most), count(*) FILTER (abs(taken / n - once / m) > 1e-9 * abs(once / m)), "
        "sum(taken) / %s, sum(once) / %s FROM ("
        "SELECT max(r) AS most, sum(v * r) AS taken, sum(v) AS once, %s FROM ("
        "SELECT $2 AS g, count(*) AS r, %s AS v FROM $3 "
        "WHERE $4 AND $5 AND $6 IS NOT NULL GROUP BY 1, $1, CASE WHEN $1 IS NULL THEN random() "
        "END) "
        "%s GROUP BY g)",
        is_average ? "sum(n)" : "1", is_average ? "sum(m)" : "1",
        is_average ? "sum(r) AS n, count(*) AS m" : "1 AS n, 1 AS m",
        total->kind == KIND_COUNT ? "1" : "avg(TRY_CAST($6 AS DOUBLE))",
        is_average ? "" : "WHERE v <> 0");
    return smew_probe_row(
        probe, pattern,
        SMEW_PARTS(identity, total->keys->len ? smew_tree_call(tree, "hash", total->keys) : NULL,
                   smew_block_from(total->block), smew_block_filter(probe->plan, total->block),
                   total->filter, total->value));
}

/* Makes the aggregate take each source row once. */
static void mend(SmewTree *tree, const Total *total, json_object *identity)
{
    static const char *const finish[] = {
        [KIND_SUM] = "list_sum(list_transform($1, lambda once: once['v']))",
        [KIND_AVERAGE] = "list_avg(list_transform($1, lambda once: once['v']))",
        [KIND_COUNT] = "coalesce(list_count(list_transform($1, lambda once: once['v'])), 0)",
    };
    json_object *rows = smew_tree_expr(
        tree, "list(DISTINCT {'r': coalesce($1, hash(random())), 'v': $2}) FILTER ($3)",
        SMEW_PARTS(identity, total->value, total->filter));
    smew_block_rewrite(tree, total->block, total->call,
                       smew_tree_expr(tree, finish[total->kind], &rows));
}

static GPtrArray *list_of(const SmewPlan *plan, json_object *value)
{
    GPtrArray *list = smew_tree_array(plan->tree);
    g_ptr_array_add(list, value);
    return list;
}

static gboolean check_total(SmewProbe *probe, const Total *total)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *values = list_of(probe->plan, total->value);
    SmewRepeat repeat;
    if (is_shared_out(probe->plan, total->value) ||
        !smew_identity_may_repeat(probe, total->block, values, &repeat))
        return FALSE;
    json_object *identity = smew_identity_add(probe->plan, total->block, values);
    json_object *found = identity ? measure(probe, total, identity) : NULL;
    gboolean is_off = smew_probe_number(found, 1) > 0;
    if (is_off && total->whole == NULL && !smew_node_is(total->call, "WINDOW")) {
        mend(tree, total, identity);
        is_off = smew_probe_compare(probe) != SMEW_ANSWER_SAME;
    }
    smew_tree_undo(tree);
    if (!is_off)
        return FALSE;
    const char *subject = smew_tree_show(tree, total->whole ? total->whole : total->call);
    if (total->whole != NULL)
        subject =
            smew_tree_printf(tree, "Through %s, %s", smew_tree_show(tree, total->value), subject);
    smew_probe_note(probe,
                    "%s counts a row of %s up to %s times, because the join with %s repeats it: "
                    "%s%s, against %s with each row once. %s",
                    subject, repeat.repeated->label,
                    smew_probe_figure(probe, smew_probe_number(found, 0)), repeat.by->label,
                    total->keys->len ? "over all groups " : "",
                    smew_probe_figure(probe, smew_probe_number(found, 2)),
                    smew_probe_figure(probe, smew_probe_number(found, 3)),
                    total->kind == KIND_COUNT
                        ? "Use count(DISTINCT its key), or count before the join."
                        : smew_tree_printf(tree,
                                           "Reduce %s to one row for each key in a subquery before "
                                           "the join, or test it with EXISTS.",
                                           repeat.by->label));
    return TRUE;
}

static gboolean is_named(const SmewField *field, const char *list)
{
    g_auto(GStrv) words = smew_naming_words(field ? field->name : "");
    return smew_naming_has((const char *const *)words, list);
}

/* One field for each relation that the value reads. None when many rows are paired on purpose: a
 * table's with its own, or with weights. */
static GPtrArray *factors_of(const SmewPlan *plan, const Total *total)
{
    GPtrArray *factors = smew_tree_array(plan->tree);
    const GPtrArray *fields = smew_links_fields(plan, total->block, list_of(plan, total->value));
    for (guint i = 0; fields && i < fields->len; i++) {
        const SmewField *field = fields->pdata[i], *first = fields->pdata[0];
        if (is_named(field, " share weight fraction split allocation ") ||
            (field->relation != first->relation &&
             g_str_equal(field->relation->label, first->relation->label)))
            return smew_tree_array(plan->tree);
        if (!smew_links_reads(factors, field->relation))
            g_ptr_array_add(factors, fields->pdata[i]);
    }
    return factors;
}

/* amount * rate only looks the rate up as long as each amount is there once. */
static gboolean check_pairs(SmewProbe *probe, const Total *total)
{
    const GPtrArray *factors = factors_of(probe->plan, total);
    SmewRepeat repeat;
    /* Whole pairs that repeat are check_total()'s to judge. */
    if (factors->len < 2 || is_shared_out(probe->plan, total->value) ||
        smew_identity_may_repeat(probe, total->block, list_of(probe->plan, total->value), &repeat))
        return FALSE;
    GPtrArray *lists = smew_tree_array(probe->tree);
    for (guint i = 0; i < factors->len; i++) {
        g_ptr_array_add(lists,
                        list_of(probe->plan, smew_plan_refer(probe->plan, factors->pdata[i])));
        if (!smew_identity_may_repeat(probe, total->block, lists->pdata[i], &repeat))
            return FALSE;
    }
    Total count = *total;
    count.kind = KIND_COUNT;
    GPtrArray *repeats = smew_tree_array(probe->tree);
    for (guint i = 0; i < factors->len; i++) {
        json_object *identity = smew_identity_add(probe->plan, total->block, lists->pdata[i]);
        double most = identity ? smew_probe_number(measure(probe, &count, identity), 0) : 0;
        smew_tree_undo(probe->tree);
        if (most < 2)
            return FALSE;
        g_ptr_array_add(
            repeats, (gpointer)smew_tree_printf(probe->tree, "a row of %s up to %s times",
                                                ((SmewField *)factors->pdata[i])->relation->label,
                                                smew_probe_figure(probe, most)));
    }
    smew_probe_note(probe,
                    "%s is taken over a many-to-many join, and counts %s. Join on every column of "
                    "the key, or reduce one side to one row for each key first.",
                    smew_tree_show(probe->tree, total->call),
                    smew_tree_list(probe->tree, repeats, repeats->len));
    return TRUE;
}

/* In price - cost the looked-up cost belongs to every line, but in price + shipping the shipping
 * belongs to the order. Only their names tell the two apart. */
static gboolean is_whole_amount(const SmewPlan *plan, json_object *term)
{
    const SmewField *field = smew_trace_field(smew_trace(plan, term));
    return is_named(field, " total subtotal shipping freight delivery postage budget ") &&
           !is_named(field, " unit per rate each ");
}

static gboolean check_terms(SmewProbe *probe, const Total *total, json_object *term)
{
    if (smew_node_is(term, "OPERATOR_COALESCE"))
        return check_terms(probe, total, smew_node_argument(term, 0));
    if (smew_node_calls(term, " + - "))
        return check_terms(probe, total, smew_node_argument(term, 0)) ||
               check_terms(probe, total, smew_node_argument(term, 1));
    Total part = *total;
    part.value = term;
    part.whole = total->call;
    return term && is_whole_amount(probe->plan, term) && check_total(probe, &part);
}

/* A sum of a subquery's sums, each of which is right, takes a row once for each group it is in. */
static void check_first_step(SmewProbe *probe, const Total *total)
{
    const SmewPlan *plan = probe->plan;
    const SmewField *field = smew_plan_field(plan, total->value);
    SmewBlock *inner = field ? field->relation->block : NULL;
    if (inner == NULL || inner->is_open || !inner->is_grouped || total->filter ||
        total->block->relations->len > 1 || smew_json_get(total->block->node, "where_clause") ||
        smew_block_is_filtered_late(inner))
        return;
    Total step;
    json_object *call = smew_block_item(inner, field->index);
    if (!smew_node_is_aggregate(call) || !read_total(plan, inner, call, &step) ||
        step.kind == KIND_AVERAGE)
        return;
    step.whole = total->call;
    g_ptr_array_set_size(step.keys, 0);
    for (guint i = 0; i < total->keys->len; i++) {
        const SmewField *key = smew_plan_field(plan, total->keys->pdata[i]);
        json_object *item =
            key && key->relation == field->relation ? smew_block_item(inner, key->index) : NULL;
        if (item == NULL || smew_node_has_aggregate(item))
            return;
        g_ptr_array_add(step.keys, item);
    }
    check_total(probe, &step);
}

void smew_check_fanout(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (guint i = 0; i < calls->len && !smew_probe_is_done(probe); i++) {
        Total total;
        if (!read_total(probe->plan, block, calls->pdata[i], &total) ||
            check_total(probe, &total) || check_pairs(probe, &total) || total.kind != KIND_SUM)
            continue;
        if (smew_node_calls(total.value, " + - "))
            check_terms(probe, &total, total.value);
        else if (smew_probe_note_count(probe) == 0)
            check_first_step(probe, &total);
    }
}
