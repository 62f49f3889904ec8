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

static void run_checks(SmewProbe *probe, json_object *reply)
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
            smew_json_push_text(smew_json_get(reply, probe->ran_out ? "ran_out" : "put_off"),
                                probe->code);
    }
}

json_object *smew_checks_job(const SmewJob *job, GError **error G_GNUC_UNUSED)
{
    json_object *reply = json_object_new_object();
    json_object *tables = smew_json_get(job->request, "tables");
    const char *known = smew_json_text(job->request, "known");
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewTree) tree = smew_tree_new(db);
    SmewProbe probe = {
        .db = db,
        .tree = tree,
        .result = smew_json_get(job->request, "result"),
        .known = known ? smew_tree_keep_json(tree, smew_json_parse(known, -1, 16, NULL)) : NULL,
        .learnt = smew_json_set(reply, "learnt", json_object_new_object()),
        .notes = smew_notes_of(reply),
        .failures = smew_json_set(reply, "failures", json_object_new_array()),
        .budget_us = smew_json_int(job->request, "budget_ms", 0) * 1000,
    };
    probe.looks_empty = looks_empty(probe.result);
    json_object *ran_out = smew_json_set(reply, "ran_out", json_object_new_array());
    smew_json_set(reply, "put_off", json_object_new_array());

    gboolean too_large = FALSE;
    json_object *query =
        smew_flatten(tree, smew_json_text(job->request, "sql"), tables, &too_large);
    for (size_t i = 0; too_large && i < G_N_ELEMENTS(checks); i++)
        smew_json_push_text(ran_out, checks[i].code);
    if (query != NULL) {
        probe.plan = smew_plan_new(tree, query, tables);
        smew_normalize(probe.plan);
        run_checks(&probe, reply);
    }
    smew_watch_free(probe.watch);
    return reply;
}
