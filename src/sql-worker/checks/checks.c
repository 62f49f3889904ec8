#include "sql-worker/checks/checks.h"

#include "base/notes.h"
#include "sql-worker/checks/flatten.h"
#include "sql-worker/checks/normalize.h"

/* The cheapest come first, since they share one budget. */
static const struct {
    const char *code;
    void (*run)(SmewProbe *probe, SmewBlock *block);
} checks[] = {
    {"no_match", smew_check_no_match},     {"value_variants", smew_check_variants},
    {"not_in_null", smew_check_not_in},    {"day_cut_off", smew_check_day_cut_off},
    {"text_order", smew_check_text_order}, {"join_dropped_rows", smew_check_dropped_rows},
    {"join_fanout", smew_check_fanout},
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

static void run_checks(SmewProbe *probe, SmewChecked *reply)
{
    const GPtrArray *blocks = probe->plan->blocks;
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        probe->code = checks[i].code;
        probe->ran_out = probe->was_put_off = FALSE;
        for (guint j = 0; j < blocks->len && !smew_probe_is_done(probe); j++) {
            SmewBlock *block = blocks->pdata[j];
            if (smew_node_is(block->node, "SELECT_NODE"))
                checks[i].run(probe, block);
        }
        if (probe->ran_out || probe->was_put_off)
            smew_json_push_text(probe->ran_out ? reply->ran_out : reply->put_off, probe->code);
    }
}

gboolean smew_checks_job(const SmewChecksJob *job, SmewChecked *reply, G_GNUC_UNUSED GError **error)
{
    json_object *tables = job->tables;
    const char *known = job->known;
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewTree) tree = smew_tree_new(db);
    SmewProbe probe = {
        .db = db,
        .tree = tree,
        .result = job->result,
        .known = known ? smew_tree_keep_json(tree, smew_json_parse(known, -1, 16, NULL)) : NULL,
        .learnt = reply->learnt = json_object_new_object(),
        .notes = reply->notes = json_object_new_array(),
        .failures = reply->failures = json_object_new_array(),
        .budget_us = job->budget_ms * 1000,
    };
    probe.looks_empty = looks_empty(probe.result);
    reply->ran_out = json_object_new_array();
    reply->put_off = json_object_new_array();

    gboolean too_large = FALSE;
    json_object *query = smew_flatten(tree, job->sql, tables, &too_large);
    for (size_t i = 0; too_large && i < G_N_ELEMENTS(checks); i++)
        smew_json_push_text(reply->ran_out, checks[i].code);
    if (query != NULL) {
        probe.plan = smew_plan_new(tree, query, tables);
        smew_normalize(probe.plan);
        run_checks(&probe, reply);
    }
    smew_watch_free(probe.watch);
    return TRUE;
}
