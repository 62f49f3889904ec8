#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/conditions.h"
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
    *total = (Total){block, call, smew_node_argument(call, 0), smew_node_filter(call),
                     .keys = smew_block_group_keys(plan, block, call)};
    if (smew_node_calls(call, " avg mean favg "))
        total->kind = KIND_AVERAGE;
    else if (smew_node_calls(call, " count "))
        total->kind = KIND_COUNT;
    else if (!smew_node_calls(call, " sum fsum kahan_sum sumkahan "))
        return FALSE;
    /* Counting what the rows are grouped by is a way to write count(*). */
    if (total->kind == KIND_COUNT && smew_plan_lists(plan, block->keys, total->value))
        return FALSE;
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
    /* A row that is made from no source row stands alone. */
    gboolean is_key = smew_node_calls(identity, " hash ");
    /* A plain key is the quickest to group by, and a sum is off in whichever group a row repeats.
     */
    if (is_key && !smew_node_argument(identity, 1))
        identity = smew_node_argument(identity, 0);
    gboolean needs_groups =
        total->keys->len > 0 &&
        (is_average || !smew_identity_settles(probe, total->block, total->value, total->keys));
    const char *pattern = smew_tree_printf(
        tree,
        "SELECT max(most), count(*) FILTER (abs(taken / n - once / m) > 1e-9 * abs(once / m)), "
        "sum(taken) / %s, sum(once) / %s FROM ("
        "SELECT max(r) AS most, sum(v * r) AS taken, sum(v) AS once, %s FROM ("
        "SELECT %s AS g, count(*) AS r, %s AS v FROM $3 "
        "WHERE $4 AND $5 AND $6 IS NOT NULL GROUP BY $1%s%s%s) %s GROUP BY g)",
        is_average ? "sum(n)" : "1", is_average ? "sum(m)" : "1",
        is_average ? "sum(r) AS n, count(*) AS m" : "1 AS n, 1 AS m", needs_groups ? "$2" : "0",
        total->kind == KIND_COUNT ? "1" : "TRY_CAST($6 AS DOUBLE)", needs_groups ? ", $2" : "",
        total->kind == KIND_COUNT ? "" : ", $6",
        is_key ? "" : ", CASE WHEN $1 IS NULL THEN random() END", is_average ? "" : "WHERE v <> 0");
    return smew_probe_row(
        probe, pattern,
        SMEW_PARTS(identity, needs_groups ? smew_tree_call(tree, "hash", total->keys) : NULL,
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

static gboolean check_total(SmewProbe *probe, const Total *total)
{
    SmewTree *tree = probe->tree;
    const GPtrArray *values = smew_tree_array_of(probe->tree, total->value);
    SmewRepeat repeat;
    if (is_shared_out(probe->plan, total->value) ||
        !smew_identity_may_repeat(probe, total->block, values, &repeat))
        return FALSE;
    json_object *identity = smew_identity_add(probe, total->block, values);
    json_object *found = identity ? measure(probe, total, identity) : NULL;
    gboolean is_off = smew_probe_number(found, 1) > 0;
    if (is_off && total->whole == NULL && !smew_node_is(total->call, "WINDOW") &&
        !smew_probe_shows(probe, total->block, total->call)) {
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

/* One field for each relation that the value reads. None when a table's rows are paired with its
 * own. */
static GPtrArray *factors_of(const SmewPlan *plan, const Total *total)
{
    GPtrArray *factors = smew_tree_array(plan->tree);
    const GPtrArray *fields =
        smew_links_fields(plan, total->block, smew_tree_array_of(plan->tree, total->value));
    for (guint i = 0; fields && i < fields->len; i++) {
        const SmewField *field = fields->pdata[i], *first = fields->pdata[0];
        if (field->relation != first->relation &&
            g_str_equal(field->relation->label, first->relation->label))
            return smew_tree_array(plan->tree);
        if (!smew_links_reads(factors, field->relation))
            g_ptr_array_add(factors, fields->pdata[i]);
    }
    return factors;
}

/* Whether, for each row that `identity` numbers, the rows it is paired with have shares of a whole.
 */
static gboolean is_split_by(SmewProbe *probe, const Total *total, json_object *identity,
                            SmewField *factor)
{
    json_object *row = smew_probe_row(
        probe,
        "SELECT greatest(avg((abs(s - 1) < 0.011)::INT), avg((abs(s - 100) < 0.11)::INT)) FROM "
        "(SELECT "
        "sum(TRY_CAST($2 AS DOUBLE)) AS s FROM $3 WHERE $4 GROUP BY $1 HAVING count(*) > 1)",
        SMEW_PARTS(identity, smew_plan_refer(probe->plan, factor), smew_block_from(total->block),
                   smew_block_filter(probe->plan, total->block)));
    return smew_probe_number(row, 0) > 0.9;
}

/* amount * rate only looks the rate up as long as each amount is there once. */
static gboolean check_pairs(SmewProbe *probe, const Total *total)
{
    const GPtrArray *factors = factors_of(probe->plan, total);
    SmewRepeat repeat;
    /* Whole pairs that repeat are check_total()'s to judge. */
    if (factors->len < 2 || is_shared_out(probe->plan, total->value) ||
        smew_identity_may_repeat(probe, total->block, smew_tree_array_of(probe->tree, total->value),
                                 &repeat))
        return FALSE;
    GPtrArray *lists = smew_tree_array(probe->tree);
    for (guint i = 0; i < factors->len; i++) {
        g_ptr_array_add(lists, smew_tree_array_of(probe->tree,
                                                  smew_plan_refer(probe->plan, factors->pdata[i])));
        if (!smew_identity_may_repeat(probe, total->block, lists->pdata[i], &repeat))
            return FALSE;
    }
    Total count = *total;
    count.kind = KIND_COUNT;
    GPtrArray *repeats = smew_tree_array(probe->tree);
    for (guint i = 0; i < factors->len; i++) {
        json_object *identity = smew_identity_add(probe, total->block, lists->pdata[i]);
        double most = identity ? smew_probe_number(measure(probe, &count, identity), 0) : 0;
        gboolean is_split = most >= 2 && is_split_by(probe, total, identity, factors->pdata[!i]);
        smew_tree_undo(probe->tree);
        if (most < 2 || is_split)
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

/* In price - cost the looked-up cost belongs to every line, but in price + fee the fee belongs to
 * the order. What tells them apart is `rest`, the lines' own term: all lines of one product have
 * much the same price, and the lines of one order do not. */
static gboolean is_whole_amount(SmewProbe *probe, const Total *total, json_object *term,
                                json_object *rest)
{
    enum { SPREAD, REPEATS, FEW_LINES = 10 };
    json_object *identity =
        smew_identity_add(probe, total->block, smew_tree_array_of(probe->tree, term));
    json_object *found =
        identity ? smew_probe_row(probe,
                                  "SELECT avg(spread), avg(n) FROM (SELECT stddev_pop(v) / "
                                  "nullif(avg(abs(v)), 0) AS spread, "
                                  "count(*) AS n FROM (SELECT $1 AS i, TRY_CAST($2 AS DOUBLE) AS v "
                                  "FROM $3 WHERE $4) WHERE i IS "
                                  "NOT NULL GROUP BY i HAVING n > 1)",
                                  SMEW_PARTS(identity, rest, smew_block_from(total->block),
                                             smew_block_filter(probe->plan, total->block)))
                 : NULL;
    smew_tree_undo(probe->tree);
    /* To take a standard off each measurement is common, and those vary. */
    gboolean is_taken_off = FALSE;
    for (json_object *sum = total->value; smew_node_calls(sum, " + - ");
         sum = smew_node_argument(sum, 0))
        is_taken_off |= smew_node_calls(sum, " - ") &&
                        (smew_node_argument(sum, 1) == term || smew_node_argument(sum, 1) == rest);
    return is_taken_off ? smew_probe_number(found, SPREAD) > 0.15 &&
                              smew_probe_number(found, REPEATS) < FEW_LINES
                        : smew_probe_number(found, SPREAD) > 0.02;
}

static void check_terms(SmewProbe *probe, const Total *total)
{
    SmewTree *tree = probe->tree;
    GPtrArray *terms = smew_tree_array(tree), *repeated = smew_tree_array(tree);
    const GPtrArray *fields =
        smew_links_fields(probe->plan, total->block, smew_tree_array_of(tree, total->value));
    json_object *rest = NULL;
    smew_plan_split_sum(total->value, terms);
    /* The terms of one stored table repeat together. */
    const SmewRelation *only = smew_conditions_relation(probe->plan, total->block, total->value);
    for (guint i = 0; fields && !(only && only->table) && i < terms->len; i++) {
        SmewRepeat repeat;
        if (smew_identity_may_repeat(probe, total->block, smew_tree_array_of(tree, terms->pdata[i]),
                                     &repeat))
            g_ptr_array_add(repeated, terms->pdata[i]);
        else if (rest == NULL && !smew_condition_is_constant(probe->plan, terms->pdata[i]))
            rest = terms->pdata[i];
    }
    for (guint i = 0; rest && i < repeated->len; i++) {
        Total part = *total;
        part.value = repeated->pdata[i];
        part.whole = total->call;
        if (is_whole_amount(probe, total, part.value, rest) && check_total(probe, &part))
            return;
    }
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
    if (smew_probe_had_no_rows(probe, block))
        return;
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    for (guint i = 0; i < calls->len && !smew_probe_is_done(probe); i++) {
        Total total;
        if (!read_total(probe->plan, block, calls->pdata[i], &total) ||
            check_total(probe, &total) || check_pairs(probe, &total) || total.kind != KIND_SUM)
            continue;
        if (smew_node_calls(total.value, " + - "))
            check_terms(probe, &total);
        else if (smew_probe_note_count(probe) == 0)
            check_first_step(probe, &total);
    }
}
