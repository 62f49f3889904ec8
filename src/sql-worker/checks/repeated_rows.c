#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/identity.h"

static gboolean has_equal_rows(json_object *rows)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    SMEW_JSON_EACH (row, rows)
        if (!g_hash_table_add(seen, (gpointer)smew_json_print(row)))
            return TRUE;
    return FALSE;
}

/* A foreign key says no more than the row that it refers to. */
static json_object *key_referred_to(SmewProbe *probe, const GPtrArray *links, SmewField *field)
{
    for (guint i = 0; i < links->len; i++) {
        const SmewLink *link = links->pdata[i];
        if (link->is_inner && link->from_keys->len == 1 &&
            smew_plan_field(probe->plan, link->from_keys->pdata[0]) == field &&
            smew_links_unique(probe, link->to, link->to_keys))
            return link->to_keys->pdata[0];
    }
    return NULL;
}

/* References to all that the list shows, or NULL if that is not known. */
static GPtrArray *listed_fields(SmewProbe *probe, const SmewBlock *block)
{
    const GPtrArray *links = smew_links(probe->plan, block);
    GPtrArray *listed = smew_tree_array(probe->tree);
    SMEW_JSON_EACH (item, smew_json_get(block->node, "select_list")) {
        const GPtrArray *fields = smew_trace_reads(probe->plan, item, FALSE);
        if (fields == NULL)
            return NULL;
        for (guint i = 0; i < fields->len; i++) {
            json_object *key = key_referred_to(probe, links, fields->pdata[i]);
            g_ptr_array_add(listed, key ? key : smew_plan_refer(probe->plan, fields->pdata[i]));
        }
    }
    return listed;
}

void smew_check_repeated_rows(SmewProbe *probe, SmewBlock *block)
{
    SmewTree *tree = probe->tree;
    json_object *result = probe->job->result;
    if (block != probe->plan->root || block->left || !smew_block_passes_rows(block) ||
        smew_json_get(block->node, "qualify") ||
        !(has_equal_rows(smew_json_get(result, "rows")) || smew_json_bool(result, "truncated")))
        return;
    const GPtrArray *items = listed_fields(probe, block);
    if (items == NULL)
        return;
    SmewRepeat repeat;
    /* Under LEFT JOIN, a row for each of the other table's is what was asked for. */
    if (!smew_identity_may_repeat(probe, block, items, &repeat) ||
        smew_block_may_lack(repeat.repeated))
        return;
    json_object *identity = smew_identity_add(probe, block, items);
    json_object *found =
        identity
            ? smew_probe_row(probe,
                             "SELECT max(n), sum(n), count(*) FROM (SELECT count(*) AS n FROM $2 "
                             "WHERE $3 AND $1 IS NOT NULL GROUP BY $1)",
                             SMEW_PARTS(identity, smew_block_from(block),
                                        smew_block_filter(probe->plan, block)))
            : NULL;
    smew_tree_undo(tree);
    if (smew_probe_number(found, 0) > 1)
        smew_probe_note(
            probe,
            "The list has a row of %s up to %s times, once for each row of %s that "
            "joins it: %s, against %s with each once. Use SELECT DISTINCT or EXISTS, or "
            "select a column of %s to tell them apart.",
            repeat.repeated->label, smew_probe_figure(probe, smew_probe_number(found, 0)),
            repeat.by->label, smew_probe_rows_figure(probe, smew_probe_number(found, 1)),
            smew_probe_figure(probe, smew_probe_number(found, 2)), repeat.by->label);
}
