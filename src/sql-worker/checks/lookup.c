#include "sql-worker/checks/lookup.h"

#include "base/naming.h"
#include "sql-worker/checks/conditions.h"
#include "sql-worker/checks/facts.h"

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

static void require_origins(const SmewPlan *plan, SmewField *field, GPtrArray *required)
{
    const GPtrArray *origins = smew_trace(plan, smew_plan_refer((SmewPlan *)plan, field));
    for (guint i = 0; origins && i < origins->len; i++)
        if (((SmewOrigin *)origins->pdata[i])->field == NULL)
            return;
    for (guint i = 0; origins && i < origins->len; i++)
        g_ptr_array_add(required, ((SmewOrigin *)origins->pdata[i])->field->relation);
}

/* The relations on which some filter, in their own block or above it, would reject a row of NULLs.
 */
static GPtrArray *find_filtered(const SmewPlan *plan)
{
    GPtrArray *required = smew_tree_array(plan->tree);
    for (guint i = 0; i < plan->blocks->len; i++) {
        const SmewBlock *block = plan->blocks->pdata[i];
        const GPtrArray *conditions = smew_conditions(plan, block);
        for (guint j = 0; j < conditions->len; j++) {
            json_object *test = conditions->pdata[j];
            json_object *tested =
                smew_node_is_in_subquery(test) ? smew_json_get(test, "child") : test;
            SmewRelation *relation = smew_conditions_relation(plan, block, tested);
            const GPtrArray *fields = smew_trace_reads(plan, tested, FALSE);
            if (smew_condition_takes_nulls(tested) ||
                (!relation && !smew_node_is(test, "COMPARISON")))
                continue;
            if (relation != NULL)
                g_ptr_array_add(required, relation);
            for (guint k = 0; fields && k < fields->len; k++)
                if (((SmewField *)fields->pdata[k])->relation->block)
                    require_origins(plan, fields->pdata[k], required);
        }
    }
    return required;
}

/* Whether the query picks rows by `relation`, or by one that is joined on beyond it. */
static gboolean is_filtered(SmewProbe *probe, const GPtrArray *links, SmewRelation *relation,
                            GPtrArray *passed)
{
    if (probe->filtered == NULL)
        probe->filtered = find_filtered(probe->plan);
    g_ptr_array_add(passed, relation);
    gboolean is = g_ptr_array_find(probe->filtered, relation, NULL) || is_narrowed(relation->block);
    for (guint i = 0; !is && i < links->len; i++) {
        const SmewLink *link = links->pdata[i];
        if (link->from == relation && link->is_inner && !g_ptr_array_find(passed, link->to, NULL))
            is = is_filtered(probe, links, link->to, passed);
    }
    return is;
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
        if (smew_conditions_is_same_column(from->pdata[0], to->pdata[0]))
            return FALSE;
        if (is_named_as_own_key(from) != is_named_as_own_key(to) &&
            (is_named_as_own_key(to) || smew_facts_unique(probe, from)))
            return is_named_as_own_key(to);
    }
    return smew_facts_unique(probe, to) && smew_links_unique(probe, link->to, link->to_keys);
}

static gboolean leads_to(const GPtrArray *links, const SmewRelation *relation)
{
    for (guint i = 0; i < links->len; i++)
        if (((SmewLink *)links->pdata[i])->to == relation)
            return TRUE;
    return FALSE;
}

static gboolean leads_on(const GPtrArray *links, const SmewLink *link)
{
    for (guint i = 0; i < links->len; i++)
        if (((SmewLink *)links->pdata[i])->from == link->to &&
            ((SmewLink *)links->pdata[i])->to != link->from)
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
    const GPtrArray *all = smew_links(plan, block);
    for (guint i = 0; has_inner_link(links) && i < links->len;) {
        SmewLink *link = links->pdata[i++];
        if (fields->len > 0 && !smew_links_reads(fields, link->from) &&
            !leads_to(followed, link->from))
            continue;
        g_ptr_array_remove(links, link);
        i = 0; /* an earlier link may come within reach */
        gboolean may_lose =
            link->is_inner && !smew_probe_is_blamed(probe, link->conditions->pdata[0]) &&
            !is_filtered(probe, all, link->to, smew_tree_array_of(plan->tree, link->from));
        if ((!may_lose && !leads_on(all, link)) || !refers(probe, link))
            continue;
        g_ptr_array_add(followed, link);
        if (may_lose)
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
    const SmewField *from = smew_plan_field(probe->plan, link->from_keys->pdata[0]);
    const SmewField *to = smew_plan_field(probe->plan, link->to_keys->pdata[0]);
    if (link->conditions->len == 1 && !link->matches_nulls && from && to && from->stored_name &&
        to->stored_name && smew_facts_compare_safely(from, to))
        return smew_facts_misses(probe, from, to);
    return smew_probe_row(probe,
                          "SELECT count(*), count(*) FILTER ($1 IS NULL), (SELECT count(*) FROM "
                          "$2) FROM $2 ANTI JOIN $3 ON $4",
                          SMEW_PARTS(link->from_keys->pdata[0], link->from->node, link->to->node,
                                     smew_tree_all(probe->tree, link->conditions)));
}

gboolean smew_lookup_loses_rows(SmewProbe *probe, const SmewLink *link)
{
    json_object *misses = smew_lookup_misses(probe, link);
    double empty = smew_probe_number(misses, 1);
    double unmatched = smew_probe_number(misses, 0) - empty,
           keyed = smew_probe_number(misses, 2) - empty;
    const SmewField *from = smew_trace_stored(probe->plan, link->from_keys->pdata[0]);
    const SmewField *to = smew_trace_stored(probe->plan, link->to_keys->pdata[0]);
    /* A table that has few of the keys is a list to pick rows by, unless it is named as their own.
     */
    gboolean picks_rows = unmatched == keyed || (2 * unmatched > keyed && from && to &&
                                                 !smew_conditions_is_named_after(from, to));
    return empty + unmatched > 0 && !picks_rows;
}

/* The join that is no more than this lookup, or NULL. */
static const SmewJoin *own_join(const SmewLink *link)
{
    const SmewBlock *block = link->to->owner;
    for (guint i = 0; i < block->joins->len; i++) {
        const SmewJoin *join = block->joins->pdata[i];
        if (join->middle == link->to->index && join->end == join->middle + 1 &&
            smew_json_is(join->node, "ref_type", "REGULAR") &&
            join->conditions->len == link->conditions->len &&
            g_ptr_array_find(join->conditions, link->conditions->pdata[0], NULL))
            return join;
    }
    return NULL;
}

void smew_lookup_mend(SmewTree *tree, const SmewLink *link)
{
    if (own_join(link) != NULL) {
        smew_tree_set_text(tree, own_join(link)->node, "join_type", "LEFT");
        return;
    }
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
