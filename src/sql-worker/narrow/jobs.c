#include "sql-worker/narrow/jobs.h"

#include "base/words.h"
#include "sql-worker/checks/flatten.h"
#include "sql-worker/narrow/place.h"

static gboolean is_marked(const SmewNarrowJob *job, const char *title)
{
    for (guint i = 0; i < job->conditions->len; i++)
        if (g_str_equal(g_array_index(job->conditions, SmewCondition, i).table, title))
            return TRUE;
    return g_str_equal(title, "scope");
}

static void mark_views(SmewTree *tree, const SmewNarrowJob *job)
{
    SMEW_JSON_EACH (table, job->tables) {
        const char *sql = smew_json_text(table, "view_sql"),
                   *title = smew_json_text(table, "title");
        if (sql == NULL || title == NULL || !is_marked(job, title))
            continue;
        const char *mark = smew_tree_name(tree, smew_tree_printf(tree, SMEW_VIEW_MARK "%s", title));
        smew_json_set_text(table, "view_sql",
                           smew_tree_printf(tree, "FROM (%s\n) AS %s", sql, mark));
    }
}

/* The plan follows a PIVOT only into a subquery. */
static gboolean wrap_pivot_source(json_object *node, gpointer tree)
{
    json_object *source = smew_node_is(node, "PIVOT") ? smew_json_get(node, "source") : NULL;
    if (smew_node_is(source, "BASE_TABLE"))
        smew_tree_set(tree, node, "source",
                      smew_tree_subquery(tree, smew_tree_select_all(tree, source),
                                         smew_node_alias(source)
                                             ? smew_node_alias(source)
                                             : smew_json_text(source, "table_name")));
    return TRUE;
}

static gboolean find_blind_spot(json_object *node, gpointer found)
{
    *(gboolean *)found |=
        smew_node_is(node, "SHOW_REF") || smew_json_get(node, "sample") ||
        (smew_node_is(node, "PIVOT") && smew_node_is(smew_json_get(node, "source"), "JOIN"));
    return TRUE;
}

/* NULL for a query that cannot be followed. */
static SmewPlan *plan_of(SmewTree *tree, const char *sql, json_object *tables)
{
    gboolean too_large = FALSE, is_blind = FALSE;
    json_object *query = smew_flatten(tree, sql, tables, &too_large);
    smew_node_walk(query, wrap_pivot_source, tree);
    smew_node_walk(query, find_blind_spot, &is_blind);
    return query && !is_blind ? smew_plan_new(tree, query, tables) : NULL;
}

/* A column with no alias is named after its text, which the printer spells in its own way. */
static void keep_names(SmewDb db, SmewPlan *plan, const char *sql)
{
    const SmewBlock *block = plan->root;
    while (block->left != NULL)
        block = block->left;
    g_autoptr(json_object) columns =
        smew_db_columns(db, smew_tree_printf(plan->tree, "(%s\n)", sql), NULL);
    for (guint i = 0; !block->is_open && i < MIN(block->names->len, smew_json_length(columns)); i++)
        if (block->names->pdata[i] == NULL || g_str_has_prefix(block->names->pdata[i], "column "))
            smew_json_set_text(smew_block_item(block, i), "alias",
                               smew_json_text(smew_json_at(columns, i), "name"));
}

static gboolean is_read_twice(const SmewRelation *relation)
{
    const GPtrArray *others = relation->owner->relations;
    for (guint i = 0; i < others->len; i++)
        if (others->pdata[i] != relation &&
            g_strcmp0(smew_shape_title(others->pdata[i]), smew_shape_title(relation)) == 0)
            return TRUE;
    return FALSE;
}

static SmewPlacement place(SmewPlan *plan, const SmewCondition *condition, GArray *edits)
{
    guint before = edits->len;
    SmewPlacing placing = {.reach = smew_reach_new(plan, condition), .edits = edits};
    SmewFit fit = smew_place(&placing);
    if (fit != SMEW_FIT_APPLIED) {
        g_array_set_size(edits, before);
        return (SmewPlacement){.fit = fit};
    }
    return (SmewPlacement){fit, placing.keeps_figures,
                           is_read_twice(placing.landed) ? g_strdup(placing.landed->alias) : NULL};
}

/* The text from `start` to `end` gives the rows that the query is made of. */
typedef struct {
    const char *start, *end;
    gboolean is_part;
} Source;

/* A PIVOT that finds its own columns has no tree, but what it pivots has. */
static Source source_of(const char *sql)
{
    g_autoptr(GArray) words = smew_words_cut(sql);
    const SmewWord *first = (SmewWord *)words->data;
    if (smew_word_is(first, " pivot ") && first[1].depth >= 0) {
        const SmewWord *last =
            smew_word_is(first + 1, " ( ") ? smew_word_closer(first + 1) : first + 1;
        if (last->depth >= 0 && smew_word_is(last + 1, " on "))
            return (Source){first[1].start, last->end, TRUE};
    }
    return (Source){sql, strchr(sql, '\0'), FALSE};
}

static gboolean narrow_job(const SmewNarrowJob *job, SmewNarrowed *reply,
                           G_GNUC_UNUSED GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewTree) tree = smew_tree_new(db);
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(SmewEdit));
    const Source source = source_of(job->sql);
    const char *sql = smew_tree_printf(tree, "%s%.*s", source.is_part ? "FROM " : "",
                                       (int)(source.end - source.start), source.start);
    mark_views(tree, job);
    SmewPlan *plan = plan_of(tree, sql, job->tables);
    reply->placements = g_array_new(FALSE, TRUE, sizeof(SmewPlacement));
    for (guint i = 0; i < job->conditions->len; i++) {
        const SmewPlacement placement =
            plan ? place(plan, &g_array_index(job->conditions, SmewCondition, i), edits)
                 : (SmewPlacement){.fit = SMEW_FIT_SHAPE};
        g_array_append_val(reply->placements, placement);
    }
    if (edits->len == 0)
        return TRUE;
    keep_names(db, plan, sql);
    for (guint i = 0; i < edits->len; i++)
        smew_edit_make(tree, &g_array_index(edits, SmewEdit, i));
    const char *printed = smew_tree_print(tree, plan->root->node);
    reply->sql =
        source.is_part ? g_strdup_printf("PIVOT (%s)%s", printed, source.end) : g_strdup(printed);
    return TRUE;
}

/* Whether a condition on this value would pick the rows of the result that hold it. */
static gboolean picks_its_rows(SmewPlan *plan, SmewRowValue value)
{
    const char *title = smew_shape_title(value.relation);
    g_autoptr(json_object) reaches = json_object_new_array();
    json_object *own = smew_json_push(reaches, json_object_new_object());
    smew_json_set_text(own, "table", title);
    smew_json_set_text(own, "test", "TRUE");
    const SmewCondition condition = {title, value.sql, FALSE, reaches};
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(SmewEdit));
    SmewPlacing placing = {.reach = smew_reach_new(plan, &condition), .edits = edits};
    return smew_place(&placing) == SMEW_FIT_APPLIED && placing.landed == value.relation &&
           smew_json_length(smew_json_get(plan->root->node, "group_sets")) <= 1;
}

/* What is counted, added or averaged, as against a value that some row holds. */
static gboolean is_amount(json_object *node)
{
    return smew_shape_is_window(node) ||
           (smew_node_is_aggregate(node) &&
            !smew_node_calls(node, " min max first last any_value arbitrary mode arg_min arg_max "
                                   "min_by max_by "));
}

static gboolean lineage_job(const SmewNarrowJob *job, SmewLineage *reply,
                            G_GNUC_UNUSED GError **error)
{
    enum { MAX_COLUMNS = 200 };
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewTree) tree = smew_tree_new(db);
    mark_views(tree, job);
    SmewPlan *plan = plan_of(tree, job->sql, job->tables);
    reply->columns = json_object_new_array();
    if (plan == NULL || plan->root->is_open)
        return TRUE;
    SMEW_JSON_EACH (item, smew_json_get(plan->root->node, "select_list")) {
        json_object *column = smew_json_push(reply->columns, json_object_new_object());
        smew_json_set_bool(column, "is_amount",
                           smew_shape_has(smew_plan_source(plan, item), is_amount));
        SmewRowValue value = smew_shape_row_value(plan, item, NULL);
        if (item_index >= MAX_COLUMNS || value.relation == NULL || !picks_its_rows(plan, value))
            continue;
        smew_json_set_text(column, "table", smew_shape_title(value.relation));
        smew_json_set_text(column, "sql", value.sql);
        if (value.column != NULL)
            smew_json_set_text(column, "column", value.column);
    }
    return TRUE;
}

const SmewHandler smew_narrow_handlers[] = {
    SMEW_HANDLER(narrow, narrow_job),
    SMEW_HANDLER(lineage, lineage_job),
    {0},
};
