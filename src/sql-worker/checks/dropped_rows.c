#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/lookup.h"

typedef struct {
    SmewProbe *probe;
    const SmewBlock *block;
    const GPtrArray *calls; /* all of the block's, which one probe measures together */
    json_object *call;
    gboolean counts_all_rows; /* and not only those where its value is not NULL */
    GPtrArray *losing;        /* the lookups that lose rows */
    GPtrArray *mended;        /* those, and the ones that their rows must then pass */
} Summary;

typedef struct {
    gboolean is_known;
    double rows, total;  /* that the aggregate takes in, and its value over all of them */
    gboolean is_partial; /* `rows` leaves out those that the answer has */
} Measure;

enum { LONG_ROWS = 100000 };
enum { ALL_ROWS, ROWS_WITH_VALUE, TOTAL, FIGURES };

/* FIGURES cells for each call, for each of `kept`: conditions on the block's rows. */
static json_object *measure_all(const Summary *summary, const GPtrArray *kept)
{
    SmewProbe *probe = summary->probe;
    GPtrArray *parts = smew_tree_array_of(probe->tree, smew_block_from(summary->block));
    g_ptr_array_add(parts, smew_block_filter(probe->plan, summary->block));
    g_autoptr(GString) sql = g_string_new("SELECT ");
    for (guint i = 0; i < kept->len; i++) {
        for (guint j = 0; j < summary->calls->len; j++) {
            json_object *call = summary->calls->pdata[j], *filter = smew_node_filter(call);
            g_ptr_array_add(parts, smew_node_argument(call, 0));
            guint value = parts->len;
            const char *only = "";
            if (filter || kept->pdata[i]) {
                g_ptr_array_add(parts, smew_tree_expr(probe->tree, "$1 AND $2",
                                                      SMEW_PARTS(filter, kept->pdata[i])));
                only = smew_tree_printf(probe->tree, " FILTER ($%u)", parts->len);
            }
            g_string_append_printf(sql, "count(*)%s, count($%u)%s, ", only, value, only);
            if (smew_node_is_aggregate(call) && smew_node_calls(call, " sum avg mean ") &&
                !smew_json_bool(call, "distinct"))
                g_string_append_printf(sql, "TRY_CAST(%s($%u)%s AS DOUBLE), ",
                                       smew_json_text(call, "function_name"), value, only);
            else
                g_string_append(sql, "NULL, ");
        }
    }
    return smew_probe_row(probe, g_string_append(sql, "FROM $1 WHERE $2")->str,
                          (json_object **)parts->pdata);
}

static Measure read_measure(const Summary *summary, json_object *row, guint index)
{
    guint place = 0;
    g_ptr_array_find((GPtrArray *)summary->calls, summary->call, &place);
    size_t first = (size_t)(index * summary->calls->len + place) * FIGURES;
    return (Measure){
        row != NULL,
        smew_probe_number(row, first + (summary->counts_all_rows ? ALL_ROWS : ROWS_WITH_VALUE)),
        smew_probe_number(row, first + TOTAL), FALSE};
}

static void mend_all_but(const Summary *summary, const SmewLink *left_alone)
{
    for (guint i = 0; i < summary->mended->len; i++)
        if (summary->mended->pdata[i] != left_alone)
            smew_lookup_mend(summary->probe->tree, summary->mended->pdata[i]);
}

static Measure measure_now(const Summary *summary)
{
    json_object *row = measure_all(summary, smew_tree_array_of(summary->probe->tree, NULL));
    smew_tree_undo(summary->probe->tree);
    return read_measure(summary, row, 0);
}

/* In the block's own mended join, a row without a partner shows by the partner's NULL key. */
static gboolean shows_losses(const Summary *summary)
{
    for (guint i = 0; i < summary->losing->len; i++) {
        const SmewLink *link = summary->losing->pdata[i];
        if (link->to->owner != summary->block || link->matches_nulls ||
            smew_block_may_lack(link->to) ||
            !smew_plan_field(summary->probe->plan, link->to_keys->pdata[0]))
            return FALSE;
    }
    return TRUE;
}

/* The sum over all groups, if the answer has it and the tables are too long to add up twice. */
static gboolean read_total(const Summary *summary, double *total)
{
    SmewProbe *probe = summary->probe;
    json_object *node = summary->block->node, *rows = smew_json_get(probe->job->result, "rows");
    const SmewLink *link = summary->losing->pdata[0];
    if (summary->losing->len > 1 ||
        smew_probe_number(smew_lookup_misses(probe, link), 2) < LONG_ROWS ||
        !smew_probe_shows(probe, summary->block, summary->call) || !smew_probe_sees_all(probe) ||
        !smew_node_is_aggregate(summary->call) || !smew_node_calls(summary->call, " sum ") ||
        smew_json_bool(summary->call, "distinct") ||
        smew_node_modifier(node, "DISTINCT_MODIFIER") ||
        smew_json_length(smew_json_get(node, "group_sets")) > 1 || summary->block->is_open)
        return FALSE;
    SMEW_JSON_EACH (item, smew_json_get(node, "select_list")) {
        if (item != summary->call)
            continue;
        SMEW_JSON_EACH (row, rows)
            *total += smew_probe_number(row, item_index);
        return TRUE;
    }
    return FALSE;
}

/* Its `rows` are the lost ones alone. */
static Measure measure_loss(const Summary *summary, double total)
{
    SmewTree *tree = summary->probe->tree;
    json_object *node = summary->block->node;
    const SmewLink *link = summary->losing->pdata[0];
    mend_all_but(summary, NULL);
    smew_tree_set(
        tree, node, "where_clause",
        smew_tree_expr(tree, "$1 AND $2 IS NULL",
                       SMEW_PARTS(smew_json_get(node, "where_clause"), link->to_keys->pdata[0])));
    Measure lost = measure_now(summary);
    lost.total += total;
    lost.is_partial = TRUE;
    return lost;
}

/* Gives the Measure with every lookup mended, then with all but each losing one. Sets `written`. */
static Measure *measure(const Summary *summary, Measure *written)
{
    SmewTree *tree = summary->probe->tree;
    guint count = summary->losing->len;
    Measure *measures = smew_tree_keep(tree, g_new0(Measure, 1 + count), g_free);
    *written = (Measure){.is_known = TRUE};
    if (shows_losses(summary) && read_total(summary, &written->total)) {
        measures[0] = measure_loss(summary, written->total);
        measures[1] = *written;
        return measures;
    }
    if (shows_losses(summary)) {
        GPtrArray *kept = smew_tree_array(tree);
        for (guint i = 0; i < count; i++)
            g_ptr_array_add(
                kept, smew_tree_expr(
                          tree, "$1 IS NOT NULL",
                          (json_object **)((SmewLink *)summary->losing->pdata[i])->to_keys->pdata));
        if (count > 1)
            g_ptr_array_add(kept, smew_tree_all(tree, kept));
        g_ptr_array_insert(kept, 0, NULL);
        mend_all_but(summary, NULL);
        json_object *row = measure_all(summary, kept);
        smew_tree_undo(tree);
        for (guint i = 0; i <= count; i++)
            measures[i] = read_measure(summary, row, i);
        *written = read_measure(summary, row, kept->len - 1);
        return measures;
    }
    *written = measure_now(summary);
    for (guint i = 0; i <= count && (i == 0 ? written->is_known : measures[0].rows > written->rows);
         i++) {
        mend_all_but(summary, i ? summary->losing->pdata[i - 1] : NULL);
        measures[i] = measure_now(summary);
    }
    return measures;
}

static void report(const Summary *summary, const SmewLink *link, Measure before, Measure after)
{
    SmewProbe *probe = summary->probe;
    SmewTree *tree = probe->tree;
    json_object *misses = smew_lookup_misses(probe, link);
    double empty = smew_probe_number(misses, 1);
    const char *reason = empty == 0                              ? "unmatched"
                         : empty == smew_probe_number(misses, 0) ? "empty"
                                                                 : "empty or unmatched";
    const char *effect = "";
    if (before.total != after.total)
        effect = smew_tree_printf(tree, ": %s%s, against %s with them",
                                  summary->block->keys->len ? "over all groups " : "",
                                  smew_probe_figure(probe, before.total),
                                  smew_probe_figure(probe, after.total));
    const char *missed = smew_probe_rows_figure(probe, after.rows);
    if (!after.is_partial)
        missed = smew_tree_printf(tree, "%s of %s",
                                  smew_probe_figure(probe, after.rows - before.rows), missed);
    smew_probe_note(
        probe,
        "The inner join with %s drops rows of %s whose %s is %s, so %s misses %s%s. "
        "To keep them, LEFT JOIN %s to %s.",
        link->to->label, link->from->label, smew_tree_show(tree, link->from_keys->pdata[0]), reason,
        smew_tree_show(tree, summary->call), missed, effect, link->to->label, link->from->label);
}

/* Whether each group is one row of the looked-up table, so that its figure is complete. */
static gboolean groups_by_partner(SmewProbe *probe, const SmewBlock *block, const SmewLink *link)
{
    GPtrArray *keys = smew_tree_array(probe->tree);
    for (guint i = 0; i < block->keys->len; i++) {
        const SmewField *field = smew_plan_field(probe->plan, block->keys->pdata[i]);
        if (field && link->from_keys->len == 1 &&
            field == smew_plan_field(probe->plan, link->from_keys->pdata[0]))
            return TRUE;
        if (field && field->relation == link->to)
            g_ptr_array_add(keys, block->keys->pdata[i]);
    }
    return keys->len > 0 && smew_links_unique(probe, link->to, keys);
}

/* Whether its rows are a list of keys, each with a summary: SELECT DISTINCT id, or GROUP BY id. */
static gboolean lists_keys(const SmewLink *link)
{
    const SmewBlock *block = link->from->block;
    return block && (block->is_grouped ? block->keys->len == link->from_keys->len
                                       : smew_node_modifier(block->node, "DISTINCT_MODIFIER") &&
                                             block->names->len == link->from_keys->len);
}

/* Whether the query picks among the block's groups, or describes them, and adds none up. */
static gboolean compares_groups(const Summary *summary)
{
    const SmewBlock *root = summary->probe->plan->root;
    gboolean does_above =
        summary->block != root && (root->is_grouped || smew_json_get(root->node, "where_clause") ||
                                   smew_block_is_filtered_late(root));
    return (does_above || smew_block_is_filtered_late(summary->block)) &&
           !smew_plan_adds_up(summary->probe->plan, summary->call);
}

/* The top customers, each manager's staff, or the number of customers who ordered: a row without a
 * partner has no place in these. */
static gboolean is_about_partners(const Summary *summary, const GPtrArray *fields,
                                  const SmewLink *link)
{
    if (lists_keys(link) && (fields->len == 0 || smew_links_reads(fields, link->to)))
        return TRUE;
    gboolean is_self_join = link->to->table && link->to->table == link->from->table;
    return (is_self_join || compares_groups(summary)) &&
           groups_by_partner(summary->probe, summary->block, link);
}

static void find_losing(Summary *summary, const GPtrArray *values, const GPtrArray *fields)
{
    SmewProbe *probe = summary->probe;
    const GPtrArray *lookups = smew_lookups(probe, summary->block, values);
    summary->losing = smew_tree_array(probe->tree);
    summary->mended = smew_tree_array(probe->tree);
    for (guint i = 0; i < lookups->len; i++) {
        SmewLink *link = lookups->pdata[i];
        gboolean loses =
            smew_lookup_loses_rows(probe, link) && !is_about_partners(summary, fields, link);
        gboolean follows_loss = FALSE;
        for (guint j = 0; j < summary->mended->len; j++) {
            const SmewLink *earlier = summary->mended->pdata[j];
            follows_loss |= earlier->to == link->from || earlier->to->owner != link->to->owner;
        }
        if (loses)
            g_ptr_array_add(summary->losing, link);
        if (loses || follows_loss)
            g_ptr_array_add(summary->mended, link);
    }
}

/* Whether the rows that are missing from the aggregate are missing from the answer too. */
static gboolean changes_answer(const Summary *summary, Measure written, Measure mended)
{
    json_object *call = summary->call;
    if (smew_probe_shows(summary->probe, summary->block, call) &&
        (written.total != mended.total ||
         (smew_node_calls(call, " count count_star ") && !smew_json_bool(call, "distinct"))))
        return TRUE;
    mend_all_but(summary, NULL);
    return smew_probe_compare(summary->probe) != SMEW_ANSWER_SAME;
}

/* `reported` holds a condition of each join that has its note. */
static void check_summary(Summary *summary, GPtrArray *reported)
{
    SmewProbe *probe = summary->probe;
    GPtrArray *values = smew_tree_array(probe->tree);
    SMEW_JSON_EACH (argument, smew_json_get(summary->call, "children"))
        g_ptr_array_add(values, argument);
    const GPtrArray *fields = smew_links_fields(probe->plan, summary->block, values);
    find_losing(summary, values, fields);
    gboolean has_news = FALSE, needs_partner = FALSE;
    for (guint i = 0; i < summary->losing->len; i++) {
        const SmewLink *link = summary->losing->pdata[i];
        has_news |= !g_ptr_array_find(reported, link->conditions->pdata[0], NULL);
        /* quantity * cost stays NULL under a LEFT JOIN, but its rows are missing all the same. */
        needs_partner |= smew_links_reads(fields, link->from) && smew_links_reads(fields, link->to);
    }
    if (!has_news)
        return;
    summary->counts_all_rows = needs_partner;
    Measure written;
    const Measure *measures = measure(summary, &written);
    if (measures[0].rows <= written.rows ||
        (!needs_partner && !changes_answer(summary, written, measures[0])))
        return;
    for (guint i = 0; i < summary->losing->len; i++) {
        const SmewLink *link = summary->losing->pdata[i];
        if (measures[1 + i].is_known && measures[1 + i].rows < measures[0].rows &&
            !g_ptr_array_find(reported, link->conditions->pdata[0], NULL)) {
            report(summary, link, measures[1 + i], measures[0]);
            g_ptr_array_add(reported, link->conditions->pdata[0]);
        }
    }
}

void smew_check_dropped_rows(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    GPtrArray *reported = smew_tree_array(probe->tree);
    for (guint i = 0; i < calls->len && !smew_probe_is_done(probe); i++)
        check_summary(&(Summary){probe, block, calls, .call = calls->pdata[i]}, reported);
}
