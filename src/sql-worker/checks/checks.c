#include "sql-worker/checks/checks.h"

#include "base/notes.h"
#include "sql-worker/checks/flatten.h"
#include "sql-worker/checks/kept.h"
#include "sql-worker/checks/normalize.h"
#include "sql-worker/checks/scout.h"

/* The cheapest come first, since they share one budget; and a cause comes before its effects. */
static const struct {
    const char *code;
    SmewCheck *run;
} checks[] = {
    {"quoted_name", smew_check_quoted_name},
    {"outer_column", smew_check_outer_column},
    {"wrong_join_key", smew_check_join_key},
    {"join_key_variants", smew_check_key_variants},
    {"no_match", smew_check_no_match},
    {"value_variants", smew_check_variants},
    {"not_in_null", smew_check_not_in},
    {"null_excluded", smew_check_null_excluded},
    {"day_cut_off", smew_check_day_cut_off},
    {"empty_answer", smew_check_empty_table},
    {"text_order", smew_check_text_order},
    {"percent_twice", smew_check_percent_twice},
    {"rounded_decimal", smew_check_rounded_decimal},
    {"null_in_sum", smew_check_null_in_sum},
    {"mixed_currencies", smew_check_currencies},
    {"total_and_parts", smew_check_total_and_parts},
    {"union_overlap", smew_check_union_overlap},
    {"partial_period", smew_check_partial_period},
    {"period_gap", smew_check_period_gap},
    {"has_none", smew_check_has_none},
    {"limit_tie", smew_check_limit_tie},
    {"join_dropped_rows", smew_check_dropped_rows},
    {"join_fanout", smew_check_fanout},
    {"join_repeated_rows", smew_check_repeated_rows},
    {"empty_answer", smew_check_empty_join},
};

/* No rows, or one that holds only zeros and NULLs: an answer that is worth a second scan. */
static gboolean looks_empty(json_object *result)
{
    json_object *rows = smew_json_get(result, "rows");
    SMEW_JSON_EACH (cell, smew_json_at(rows, 0))
        if (json_object_get_boolean(cell))
            return FALSE;
    return rows != NULL && smew_json_length(rows) <= 1;
}

static void run_check(SmewProbe *probe, size_t index)
{
    const GPtrArray *blocks = probe->plan->blocks;
    probe->code = checks[index].code;
    probe->ran_out = probe->was_put_off = probe->failed = FALSE;
    for (guint i = 0; i < blocks->len && !smew_probe_is_done(probe); i++)
        checks[index].run(probe, blocks->pdata[i]);
    /* Its made-up names are free again, so that a probe's text is the same on either thread. */
    smew_tree_undo(probe->tree);
}

static SmewProbe new_probe(SmewTree *tree, SmewDb db, const SmewChecksJob *job, SmewChecked *reply)
{
    *reply = (SmewChecked){.notes = json_object_new_array(),
                           .ran_out = json_object_new_array(),
                           .put_off = json_object_new_array(),
                           .failed = json_object_new_array()};
    return (SmewProbe){
        .db = db,
        .tree = tree,
        .job = job,
        .reply = reply,
        .known = job->known ? smew_tree_keep_json(tree, smew_json_parse(job->known, -1, 16, NULL))
                            : NULL,
        .answered = smew_tree_keep_json(tree, json_object_new_object()),
        .looks_empty = looks_empty(job->result),
        .blamed = smew_tree_array(tree),
    };
}

/* FALSE for a query that cannot be checked. */
static gboolean make_plan(SmewProbe *probe, gboolean *too_large)
{
    json_object *query = smew_flatten(probe->tree, probe->job->sql, probe->job->tables, too_large);
    if (query == NULL)
        return FALSE;
    probe->plan = smew_plan_new(probe->tree, query, probe->job->tables);
    smew_normalize(probe->plan);
    return TRUE;
}

/* It takes the checks in order until their job begins, and then from the last, to meet it. */
static void scout_ahead(SmewScout *scout)
{
    g_autoptr(SmewTree) tree = smew_tree_new(scout->db);
    g_auto(SmewChecked) dropped = {0};
    SmewProbe probe = new_probe(tree, scout->db, &scout->job, &dropped);
    probe.is_scout = TRUE;
    probe.watch = scout->watch;
    if (!make_plan(&probe, &(gboolean){FALSE}) || probe.plan->is_random || probe.plan->reads_clock)
        return;
    int first = 0;
    while (first < (int)G_N_ELEMENTS(checks) && scout->reached < 0)
        run_check(&probe, first++);
    for (int last = G_N_ELEMENTS(checks) - 1; last >= first && last > scout->reached; last--)
        run_check(&probe, last);
}

gboolean smew_scout_job(const SmewChecksJob *job, G_GNUC_UNUSED SmewNothing *reply,
                        G_GNUC_UNUSED GError **error)
{
    smew_scout_start(job, scout_ahead);
    return TRUE;
}

static void run_checks(SmewProbe *probe)
{
    SmewChecked *reply = probe->reply;
    for (size_t i = 0; i < G_N_ELEMENTS(checks) && !reply->wants_joins && !probe->is_settled; i++) {
        smew_scout_reach((int)i);
        run_check(probe, i);
        if (probe->ran_out || probe->was_put_off || probe->failed)
            smew_json_push_text(probe->ran_out       ? reply->ran_out
                                : probe->was_put_off ? reply->put_off
                                                     : reply->failed,
                                probe->code);
    }
}

gboolean smew_checks_job(const SmewChecksJob *job, SmewChecked *reply, G_GNUC_UNUSED GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewTree) tree = smew_tree_new(db);
    SmewProbe probe = new_probe(tree, db, job, reply);
    gboolean too_large = FALSE;
    if (make_plan(&probe, &too_large)) {
        reply->is_fleeting = probe.plan->is_random || probe.plan->reads_clock;
        run_checks(&probe);
    }
    for (size_t i = 0; too_large && i < G_N_ELEMENTS(checks); i++)
        smew_json_push_text(reply->ran_out, checks[i].code);
    smew_scout_end();
    reply->learnt = smew_kept_take_slow();
    smew_watch_free(probe.watch);
    return TRUE;
}
