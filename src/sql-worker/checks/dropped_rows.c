#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/lookup.h"

typedef struct {
    SmewProbe *probe;
    const SmewBlock *block;
    json_object *call;
    json_object *counted; /* a row counts where this is not NULL; NULL for every row */
    const GPtrArray *lookups;
} Summary;

/* [rows that the aggregate takes in, its value over all of them], or NULL. */
static json_object *measure(const Summary *summary)
{
    SmewProbe *probe = summary->probe;
    gboolean is_window = smew_node_is(summary->call, "WINDOW");
    gboolean has_figure = !is_window && smew_node_calls(summary->call, " sum avg mean ");
    return smew_probe_row(
        probe,
        has_figure ? "SELECT count($1), TRY_CAST($5 AS DOUBLE) FROM $2 WHERE $3 AND $4"
                   : "SELECT count($1), NULL FROM $2 WHERE $3 AND $4",
        SMEW_PARTS(summary->counted, smew_block_from(summary->block),
                   smew_block_filter(probe->plan, summary->block),
                   smew_json_get(summary->call, is_window ? "filter_expr" : "filter"),
                   summary->call));
}

static void mend_all_but(const Summary *summary, const SmewLink *left_alone)
{
    for (guint i = 0; i < summary->lookups->len; i++)
        if (summary->lookups->pdata[i] != left_alone)
            smew_lookup_mend(summary->probe->tree, summary->lookups->pdata[i]);
}

static void report(const Summary *summary, const SmewLink *link, json_object *before,
                   json_object *after)
{
    SmewProbe *probe = summary->probe;
    SmewTree *tree = probe->tree;
    json_object *misses = smew_lookup_misses(probe, link);
    double empty = smew_probe_number(misses, 1), all = smew_probe_number(after, 0);
    const char *reason = empty == 0                              ? "unmatched"
                         : empty == smew_probe_number(misses, 0) ? "empty"
                                                                 : "empty or unmatched";
    const char *effect = "";
    if (smew_probe_number(before, 1) != smew_probe_number(after, 1))
        effect = smew_tree_printf(tree, ": %s%s, against %s with them",
                                  summary->block->keys->len ? "over all groups " : "",
                                  smew_probe_figure(probe, smew_probe_number(before, 1)),
                                  smew_probe_figure(probe, smew_probe_number(after, 1)));
    smew_probe_note(
        probe,
        "The inner join with %s drops rows of %s whose %s is %s, so %s misses %s of %s%s. "
        "To keep them, LEFT JOIN %s to %s.",
        link->to->label, link->from->label, smew_tree_show(tree, link->from_keys->pdata[0]), reason,
        smew_tree_show(tree, summary->call),
        smew_probe_figure(probe, all - smew_probe_number(before, 0)),
        smew_probe_rows_figure(probe, all), effect, link->to->label, link->from->label);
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
    return keys->len > 0 && smew_links_unique(probe, link->to->node, keys);
}

/* Whether its rows are a list of keys, each with a summary: SELECT DISTINCT id, or GROUP BY id. */
static gboolean lists_keys(const SmewLink *link)
{
    const SmewBlock *block = link->from->block;
    return block && (block->is_grouped ? block->keys->len == link->from_keys->len
                                       : smew_node_modifier(block->node, "DISTINCT_MODIFIER") &&
                                             block->names->len == link->from_keys->len);
}

static gboolean is_added_up(const SmewPlan *plan, json_object *call)
{
    for (guint i = 0; i < plan->blocks->len; i++) {
        const GPtrArray *calls = smew_block_summaries(plan, plan->blocks->pdata[i]);
        for (guint j = 0; j < calls->len; j++)
            if (smew_node_calls(calls->pdata[j], " sum ") &&
                smew_plan_source(plan, smew_node_argument(calls->pdata[j], 0)) == call)
                return TRUE;
    }
    return FALSE;
}

/* Whether the query picks among the block's groups, or describes them, and adds none up. */
static gboolean compares_groups(const Summary *summary)
{
    const SmewBlock *root = summary->probe->plan->root;
    gboolean does_above =
        summary->block != root && (root->is_grouped || smew_json_get(root->node, "where_clause") ||
                                   smew_block_is_filtered_late(root));
    return (does_above || smew_block_is_filtered_late(summary->block)) &&
           !is_added_up(summary->probe->plan, summary->call);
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

/* `reported` holds a condition of each join that has its note. */
static void check_summary(Summary *summary, GPtrArray *reported)
{
    SmewProbe *probe = summary->probe;
    GPtrArray *values = smew_tree_array(probe->tree), *losing = smew_tree_array(probe->tree);
    SMEW_JSON_EACH (argument, smew_json_get(summary->call, "children"))
        g_ptr_array_add(values, argument);
    summary->lookups = smew_lookups(probe, summary->block, values);
    const GPtrArray *fields = smew_links_fields(probe->plan, summary->block, values);
    gboolean has_news = FALSE;
    for (guint i = 0; i < summary->lookups->len; i++) {
        SmewLink *link = summary->lookups->pdata[i];
        if (smew_probe_number(smew_lookup_misses(probe, link), 0) == 0 ||
            is_about_partners(summary, fields, link))
            continue;
        g_ptr_array_add(losing, link);
        has_news |= !g_ptr_array_find(reported, link->conditions->pdata[0], NULL);
    }
    if (!has_news)
        return;

    /* quantity * cost stays NULL under a LEFT JOIN, but its rows are missing all the same. */
    gboolean needs_partner = FALSE;
    for (guint i = 0; i < losing->len; i++) {
        const SmewLink *link = losing->pdata[i];
        needs_partner |= smew_links_reads(fields, link->from) && smew_links_reads(fields, link->to);
    }
    summary->counted = needs_partner || values->len == 0 ? NULL : values->pdata[0];

    json_object *before = measure(summary);
    mend_all_but(summary, NULL);
    json_object *after = before ? measure(summary) : NULL;
    gboolean is_short = smew_probe_number(after, 0) > smew_probe_number(before, 0);
    if (is_short && !needs_partner)
        is_short = smew_probe_compare(probe) != SMEW_ANSWER_SAME;
    smew_tree_undo(probe->tree);

    for (guint i = 0; is_short && i < losing->len; i++) {
        const SmewLink *link = losing->pdata[i];
        if (g_ptr_array_find(reported, link->conditions->pdata[0], NULL))
            continue;
        json_object *without = before;
        if (losing->len > 1) {
            mend_all_but(summary, link);
            without = measure(summary);
            smew_tree_undo(probe->tree);
        }
        if (without && smew_probe_number(without, 0) < smew_probe_number(after, 0)) {
            report(summary, link, without, after);
            g_ptr_array_add(reported, link->conditions->pdata[0]);
        }
    }
}

void smew_check_dropped_rows(SmewProbe *probe, SmewBlock *block)
{
    const GPtrArray *calls = smew_block_summaries(probe->plan, block);
    GPtrArray *reported = smew_tree_array(probe->tree);
    for (guint i = 0; i < calls->len && !smew_probe_is_done(probe); i++)
        check_summary(&(Summary){.probe = probe, .block = block, .call = calls->pdata[i]},
                      reported);
}
