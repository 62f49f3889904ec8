#include "sql-worker/checks/lookup.h"

#include "base/naming.h"

static gboolean is_narrowed(const SmewBlock *block)
{
    if (block == NULL)
        return FALSE;
    if (block->left != NULL)
        return !smew_block_is_union(block) || is_narrowed(block->left) || is_narrowed(block->right);
    for (guint i = 0; i < block->joins->len; i++)
        if (!smew_json_is(((SmewJoin *)block->joins->pdata[i])->node, "join_type", "LEFT"))
            return TRUE;
    return smew_json_get(block->node, "where_clause") || smew_block_is_filtered_late(block) ||
           (block->relations->len > 0 &&
            is_narrowed(((SmewRelation *)block->relations->pdata[0])->block));
}

/* The stored columns behind one end of a link, all of one table; NULL when there are none. */
static GPtrArray *stored_key(const SmewPlan *plan, const GPtrArray *keys)
{
    GPtrArray *stored = smew_tree_array(plan->tree);
    for (guint i = 0; i < keys->len; i++) {
        const GPtrArray *fields = smew_trace_reads(plan, keys->pdata[i], FALSE);
        json_object *reference = smew_plan_refer((SmewPlan *)plan, fields->pdata[0]);
        SmewField *field = smew_trace_field(smew_trace(plan, reference));
        if (field == NULL ||
            (i > 0 && field->relation != ((SmewField *)stored->pdata[0])->relation))
            return NULL;
        g_ptr_array_add(stored, field);
    }
    return stored;
}

static gboolean is_named_after_table(const SmewField *field)
{
    g_auto(GStrv) words = smew_naming_words(field->stored_name);
    g_auto(GStrv) table = smew_naming_words(smew_json_text(field->relation->table, "name"));
    const char *const *column = (const char *const *)words;
    return smew_naming_is_key(column) &&
           (words[1] == NULL || smew_naming_points_at(column, (const char *const *)table));
}

static gboolean is_named_as_own_key(const GPtrArray *stored)
{
    return stored->len == 1 && is_named_after_table(stored->pdata[0]);
}

static gboolean is_unique(SmewProbe *probe, const GPtrArray *stored)
{
    GPtrArray *keys = smew_tree_array(probe->tree);
    for (guint i = 0; i < stored->len; i++)
        g_ptr_array_add(keys, smew_plan_refer(probe->plan, stored->pdata[i]));
    return smew_links_unique(probe, ((SmewField *)stored->pdata[0])->relation->node, keys);
}

/* In a.boss = b.id AND a.city = b.city, the second equality is a filter. */
static gboolean also_filters(const GPtrArray *stored)
{
    gboolean has_own_key = FALSE, has_attribute = FALSE;
    for (guint i = 0; i < stored->len; i++) {
        const SmewField *field = stored->pdata[i];
        g_auto(GStrv) words = smew_naming_words(field->stored_name);
        has_own_key |= is_named_after_table(field);
        has_attribute |= !smew_naming_is_key((const char *const *)words);
    }
    return has_own_key && has_attribute;
}

/* Whether `from` holds a foreign key to `to`. */
static gboolean refers(SmewProbe *probe, const SmewLink *link)
{
    const GPtrArray *to = stored_key(probe->plan, link->to_keys);
    const GPtrArray *from = stored_key(probe->plan, link->from_keys);
    if (to == NULL || also_filters(to) || (from && also_filters(from)))
        return FALSE;
    if (from != NULL) {
        const SmewField *a = from->pdata[0], *b = to->pdata[0];
        if (a->relation->table == b->relation->table && a->index == b->index)
            return FALSE;
        if (is_named_as_own_key(from) != is_named_as_own_key(to) &&
            (is_named_as_own_key(to) || is_unique(probe, from)))
            return is_named_as_own_key(to);
    }
    return is_unique(probe, to) && smew_links_unique(probe, link->to->node, link->to_keys);
}

static gboolean leads_to(const GPtrArray *links, const SmewRelation *relation)
{
    for (guint i = 0; i < links->len; i++)
        if (((SmewLink *)links->pdata[i])->to == relation)
            return TRUE;
    return FALSE;
}

/* Moves `pending` to `lookups`, each after the one that leads to it. Each relation is mended once.
 */
static void put_in_order(GPtrArray *pending, GPtrArray *lookups)
{
    while (pending->len > 0) {
        guint next = 0;
        while (next + 1 < pending->len &&
               leads_to(pending, ((SmewLink *)pending->pdata[next])->from))
            next++;
        SmewLink *link = g_ptr_array_steal_index(pending, next);
        if (!leads_to(lookups, link->to))
            g_ptr_array_add(lookups, link);
    }
}

static gboolean has_inner_link(const GPtrArray *links)
{
    for (guint i = 0; i < links->len; i++)
        if (((SmewLink *)links->pdata[i])->is_inner)
            return TRUE;
    return FALSE;
}

static void add_lookups(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values,
                        GPtrArray *lookups)
{
    const SmewPlan *plan = probe->plan;
    const GPtrArray *fields = smew_links_fields(plan, block, values);
    GPtrArray *links = smew_links(plan, block), *found = smew_tree_array(plan->tree);
    if (fields == NULL)
        return;
    for (guint i = 0; i < block->relations->len; i++) {
        const SmewRelation *relation = block->relations->pdata[i];
        if (fields->len > 0 && !smew_links_reads(fields, relation))
            continue;
        const GPtrArray *arms = smew_links_arms(plan, relation, fields, FALSE);
        for (guint j = 0; j < arms->len; j++) {
            const SmewArm *arm = arms->pdata[j];
            /* Its own aggregates are checked with it. */
            if (arm->block->aggregates->len == 0)
                add_lookups(probe, arm->block, arm->items, lookups);
        }
    }
    GPtrArray *followed = smew_tree_array(plan->tree);
    for (guint i = 0; has_inner_link(links) && i < links->len;) {
        SmewLink *link = links->pdata[i++];
        if (fields->len > 0 && !smew_links_reads(fields, link->from) &&
            !leads_to(followed, link->from))
            continue;
        g_ptr_array_remove(links, link);
        i = 0; /* an earlier link may come within reach */
        if (!refers(probe, link))
            continue;
        g_ptr_array_add(followed, link);
        if (link->is_inner && !is_narrowed(link->to->block))
            g_ptr_array_add(found, link);
    }
    put_in_order(found, lookups);
}

GPtrArray *smew_lookups(SmewProbe *probe, const SmewBlock *block, const GPtrArray *values)
{
    GPtrArray *lookups = smew_tree_array(probe->tree);
    add_lookups(probe, block, values, lookups);
    return lookups;
}

json_object *smew_lookup_misses(SmewProbe *probe, const SmewLink *link)
{
    return smew_probe_row(
        probe, "SELECT count(*), count(*) FILTER ($1 IS NULL) FROM $2 ANTI JOIN $3 ON $4",
        SMEW_PARTS(link->from_keys->pdata[0], link->from->node, link->to->node,
                   smew_tree_all(probe->tree, link->conditions)));
}

void smew_lookup_mend(SmewTree *tree, const SmewLink *link)
{
    enum { FIRST_KEY = 5 };
    GPtrArray *equal = smew_tree_array(tree), *present = smew_tree_array(tree);
    GPtrArray *parts = smew_tree_array(tree);
    g_ptr_array_set_size(parts, FIRST_KEY - 1);
    const char *found = "", *missing = "";
    for (guint i = 0; i < link->conditions->len; i++) {
        json_object *condition = link->conditions->pdata[i];
        const char *name = smew_tree_new_name(tree);
        g_ptr_array_add(equal, smew_tree_clone(tree, condition));
        if (smew_node_is(condition, "COMPARE_EQUAL"))
            g_ptr_array_add(present, smew_tree_expr(tree, "$1 IS NOT NULL",
                                                    SMEW_PARTS(link->to_keys->pdata[i])));
        g_ptr_array_add(parts, link->to_keys->pdata[i]);
        found = smew_tree_printf(tree, "%s, $%u AS %s", found, parts->len, name);
        g_ptr_array_add(parts, link->from_keys->pdata[i]);
        missing = smew_tree_printf(tree, "%s$%u AS %s, ", missing, parts->len, name);
        smew_tree_replace(tree, condition,
                          smew_tree_compare(tree, "COMPARE_NOT_DISTINCT_FROM",
                                            link->from_keys->pdata[i],
                                            smew_tree_column(tree, link->to->alias, name)));
    }
    parts->pdata[0] = smew_tree_clone(tree, link->to->node);
    parts->pdata[1] = smew_tree_all(tree, present);
    parts->pdata[2] = smew_tree_clone(tree, link->from->node);
    parts->pdata[3] = smew_tree_all(tree, equal);
    const char *pattern =
        smew_tree_printf(tree,
                         "SELECT *%s FROM $1 WHERE $2 UNION ALL BY NAME SELECT DISTINCT %s "
                         "FROM $3 ANTI JOIN $1 ON $4",
                         found, missing);
    json_object *query = smew_tree_query(tree, pattern, (json_object **)parts->pdata);
    smew_tree_replace(tree, link->to->node, smew_tree_subquery(tree, query, ""));
}
