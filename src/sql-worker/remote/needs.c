/* needs.c: which rows and columns of a connection's table a local query can do without. */
#include "sql-worker/remote/condition.h"
#include "sql-worker/remote/jobs.h"
#include "sql-worker/remote/spelled.h"

typedef struct {
    SmewSpelled named;
    GHashTable *uses; /* the reply's entry for each node that has one */
} Needs;

/* A table of the connection, in one FROM. */
typedef struct {
    const Needs *needs;
    SmewFiltered table;
    json_object *use;
    const GPtrArray *beside; /* the tables in sight of the condition */
    gboolean merges;         /* a bare name may be of a column that USING made of two */
} Place;

static gboolean is_filled(json_object *node, const char *key)
{
    const char *text = smew_json_text(node, key);
    return text ? *text != '\0' : smew_json_length(smew_json_get(node, key)) > 0;
}

static const char *alias_of(json_object *table)
{
    return smew_json_text(table, is_filled(table, "alias") ? "alias" : "table_name");
}

static gboolean only_tests(json_object *join)
{
    return smew_json_is(join, "join_type", "SEMI") || smew_json_is(join, "join_type", "ANTI");
}

/* Whether its rows are those for which its condition holds, whatever other rows there are. */
static gboolean is_plain_join(json_object *node)
{
    return smew_json_is(node, "type", "JOIN") && !is_filled(node, "alias") &&
           smew_json_get(node, "sample") == NULL &&
           (smew_json_is(node, "ref_type", "REGULAR") || smew_json_is(node, "ref_type", "CROSS"));
}

/* Adds the tables of `from` whose columns can be named outside it. Gives whether any merge. */
static gboolean add_visible(GPtrArray *tables, json_object *from)
{
    if (!is_plain_join(from)) {
        if (!is_filled(from, "column_name_alias") && smew_json_get(from, "sample") == NULL)
            g_ptr_array_add(tables, from);
        return smew_json_is(from, "type", "JOIN");
    }
    gboolean merges = add_visible(tables, smew_json_get(from, "left"));
    merges |= !only_tests(from) && add_visible(tables, smew_json_get(from, "right"));
    return merges || is_filled(from, "using_columns");
}

static void add_link(const Place *place, json_object *column, json_object *other, const char *name)
{
    gint64 index = smew_spelled_index(&place->needs->named, other);
    if (column == NULL || index < 0 || is_filled(other, "column_name_alias"))
        return;
    json_object *link =
        smew_json_push(smew_json_get(place->use, "links"), json_object_new_object());
    smew_json_set_text(link, "column", smew_json_text(column, "name"));
    smew_json_set_int(link, "table", index);
    smew_json_set_text(link, "to_column", name);
}

/* The host drops a link to a table that turns out not to have the column. */
static void link_if_named(const Place *place, json_object *own, json_object *other,
                          json_object *reference)
{
    json_object *names = smew_json_get(reference, "column_names");
    size_t count = smew_json_length(names);
    if (count == 1 ? !place->merges
                   : count == 2 && alias_of(other) != NULL &&
                         g_ascii_strcasecmp(smew_json_text_at(names, 0), alias_of(other)) == 0)
        add_link(place, smew_condition_column(&place->table, own), other,
                 smew_json_text_at(names, count - 1));
}

static void find_links(const Place *place, json_object *node)
{
    json_object *left = smew_json_get(node, "left"), *right = smew_json_get(node, "right");
    json_object *query = smew_json_get(smew_json_get(node, "subquery"), "node");
    if (smew_json_is(node, "type", "CONJUNCTION_AND"))
        SMEW_JSON_EACH (part, smew_json_get(node, "children"))
            find_links(place, part);
    for (guint i = 0; smew_json_is(node, "type", "COMPARE_EQUAL") && i < place->beside->len; i++) {
        link_if_named(place, left, place->beside->pdata[i], right);
        link_if_named(place, right, place->beside->pdata[i], left);
    }
    if (smew_json_is(node, "subquery_type", "ANY") &&
        smew_json_is(node, "comparison_type", "COMPARE_EQUAL"))
        link_if_named(place, smew_json_get(node, "child"), smew_json_get(query, "from_table"),
                      smew_json_at(smew_json_get(query, "select_list"), 0));
}

/* Narrows the tables of `side` by a condition that every row of theirs must meet to count. `whole`
 * is the FROM or the join that has the condition. */
static void narrow(const Needs *needs, json_object *whole, json_object *side,
                   json_object *condition)
{
    g_autoptr(GPtrArray) tables = g_ptr_array_new(), beside = g_ptr_array_new();
    json_object *left = smew_json_get(whole, "left"), *right = smew_json_get(whole, "right");
    add_visible(tables, side);
    gboolean merges = whole == side ? add_visible(beside, whole)
                                    : add_visible(beside, left) | add_visible(beside, right);
    for (guint i = 0; i < tables->len; i++) {
        json_object *use = g_hash_table_lookup(needs->uses, tables->pdata[i]);
        if (use == NULL)
            continue;
        json_object *known = smew_json_at(needs->named.tables, smew_json_int(use, "table", 0));
        const Place place = {needs,
                             {alias_of(tables->pdata[i]), smew_json_get(known, "columns")},
                             use,
                             beside,
                             merges};
        g_autofree char *filter = smew_condition_for(&place.table, condition);
        if (filter != NULL)
            smew_json_push_text(smew_json_get(use, "conditions"), filter);
        find_links(&place, condition);
        json_object *shared =
            whole != side && !merges ? smew_json_get(whole, "using_columns") : NULL;
        SMEW_JSON_EACH (name, shared) {
            g_autoptr(json_object) own = json_object_new_object();
            smew_json_push(smew_json_set(own, "column_names", json_object_new_array()),
                           json_object_get(name));
            add_link(&place, smew_condition_column(&place.table, own), side == left ? right : left,
                     json_object_get_string(name));
        }
    }
}

static void narrow_by_join(const Needs *needs, json_object *join)
{
    json_object *condition = smew_json_get(join, "condition");
    gboolean is_inner =
        smew_json_is(join, "join_type", "INNER") || smew_json_is(join, "join_type", "SEMI");
    if (is_inner || smew_json_is(join, "join_type", "RIGHT"))
        narrow(needs, join, smew_json_get(join, "left"), condition);
    if (is_inner || smew_json_is(join, "join_type", "LEFT") || only_tests(join))
        narrow(needs, join, smew_json_get(join, "right"), condition);
}

/* Whether anything in `node` may stand for columns of `alias` without their names. */
static gboolean takes_all(json_object *node, const char *alias, gboolean is_own)
{
    SMEW_JSON_EACH (item, node)
        if (takes_all(item, alias, is_own))
            return TRUE;
    if (!json_object_is_type(node, json_type_object))
        return FALSE;
    json_object *names = smew_json_get(node, "column_names");
    const char *named = smew_json_length(names) == 1       ? smew_json_text_at(names, 0)
                        : is_filled(node, "relation_name") ? smew_json_text(node, "relation_name")
                                                           : NULL;
    if (named ? g_ascii_strcasecmp(named, alias) == 0
              : is_own && (smew_json_is(node, "class", "STAR") ||
                           smew_json_is(node, "class", "POSITIONAL_REFERENCE")))
        return TRUE;
    json_object_object_foreach (node, key, child)
        if (takes_all(child, alias,
                      is_own && !g_str_equal(key, "subquery") && !g_str_equal(key, "cte_map")))
            return TRUE;
    return FALSE;
}

static void choose_columns(const Needs *needs, json_object *select, json_object *from)
{
    json_object *use = g_hash_table_lookup(needs->uses, from);
    if (use != NULL && !is_filled(from, "column_name_alias"))
        smew_json_set_bool(use, "every_column", takes_all(select, alias_of(from), TRUE));
    if (smew_json_is(from, "type", "JOIN") && !smew_json_is(from, "ref_type", "NATURAL") &&
        !is_filled(from, "alias")) {
        choose_columns(needs, select, smew_json_get(from, "left"));
        choose_columns(needs, select, smew_json_get(from, "right"));
    }
}

static void visit(const Needs *needs, json_object *node, gboolean is_described)
{
    SMEW_JSON_EACH (item, node)
        visit(needs, item, is_described);
    if (!json_object_is_type(node, json_type_object))
        return;
    json_object *from = smew_json_get(node, "from_table");
    json_object *use = g_hash_table_lookup(needs->uses, node);
    if (use != NULL && is_described)
        smew_json_push_text(smew_json_get(use, "conditions"), "1 = 0");
    if (from != NULL)
        choose_columns(needs, node, from);
    if (from != NULL && smew_json_get(node, "sample") == NULL)
        narrow(needs, from, from, smew_json_get(node, "where_clause"));
    if (is_plain_join(node))
        narrow_by_join(needs, node);
    json_object_object_foreach (node, key, child)
        if (key != NULL)
            visit(needs, child, is_described || smew_json_is(node, "show_type", "DESCRIBE"));
}

gboolean smew_needs_job(const SmewTablesJob *job, SmewNeeds *reply, GError **error)
{
    g_auto(SmewSpelled) named = {0};
    g_autoptr(GHashTable) uses = g_hash_table_new(NULL, NULL);
    if (!smew_spelled_find(job, &named, error))
        return FALSE;
    reply->uses = json_object_new_array();
    for (guint i = 0; i < named.nodes->len; i++) {
        gint64 index = smew_spelled_index(&named, named.nodes->pdata[i]);
        if (smew_json_get(smew_json_at(job->tables, (size_t)index), "columns") == NULL)
            continue;
        json_object *use = smew_json_push(reply->uses, json_object_new_object());
        smew_json_set_int(use, "table", index);
        smew_json_set_bool(use, "every_column", TRUE);
        smew_json_set(use, "conditions", json_object_new_array());
        smew_json_set(use, "links", json_object_new_array());
        g_hash_table_insert(uses, named.nodes->pdata[i], use);
    }
    visit(&(Needs){named, uses}, named.tree, FALSE);
    return TRUE;
}
