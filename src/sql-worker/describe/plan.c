#include "sql-worker/describe/plan.h"

#include "sql-worker/duckdb/statement.h"
#include "sql-worker/gate/gate.h"

enum { MAX_PLAN_DEPTH = 4000 };
enum { VIEW_DATABASE, VIEW_SCHEMA, VIEW_NAME, VIEW_SQL, VIEW_COLUMNS };

typedef struct {
    const char *step, *label;
    const char *operators; /* a pattern for the engine's names */
} Step;

/* The first that matches. */
static const Step known_steps[] = {
    {"read_index", "Look up rows by index", "INDEX_SCAN"},
    {"read_table", "Read whole table", "^(SEQ|TABLE|PARQUET)_SCAN|^READ_"},
    {"join_hash", "Join by hash", "^HASH_JOIN"},
    {"join_nested_loop", "Join by nested loop", "NESTED_LOOP_JOIN|BLOCKWISE_NL_JOIN"},
    {"join_merge", "Join by merge", "MERGE_JOIN|^IE_JOIN"},
    {"join", "Join", "_JOIN|CROSS_PRODUCT|POSITIONAL_SCAN"},
    {"distinct", "Remove duplicates", "DISTINCT"},
    {"group", "Group", "GROUP_BY|AGGREGATE"},
    {"sort", "Sort", "^ORDER_BY"},
    {"top_n", "Sort and keep the first rows", "^TOP_N"},
    {"filter", "Filter", "^FILTER"},
    {"limit", "Keep the first rows", "LIMIT"},
    {"union", "Combine results", "^UNION"},
    {"window", "Compute window functions", "WINDOW"},
    {"other", "Other step", ""},
};

/* The engine has no operator of its own for DISTINCT or for a look-up by index. */
static const Step *step_of(const char *name, json_object *info)
{
    if (smew_json_is(info, "Type", "Index Scan"))
        name = "INDEX_SCAN";
    else if (strstr(name, "GROUP_BY") != NULL && smew_json_is(info, "Aggregates", ""))
        name = "DISTINCT";
    const Step *step = known_steps;
    while (!g_regex_match_simple(step->operators, name, 0, 0))
        step++;
    return step;
}

/* The engine gives a list of one item as that item. Owned. */
static json_object *as_list(json_object *value)
{
    if (json_object_is_type(value, json_type_array))
        return json_object_get(value);
    json_object *list = json_object_new_array();
    if (json_object_get_string_len(value) > 0)
        smew_json_push(list, json_object_get(value));
    return list;
}

static char *detail_of(json_object *info)
{
    static const char *const shown_elsewhere[] = {"Estimated Cardinality", "Table", "Type",
                                                  "Function", NULL};
    GString *detail = g_string_new(NULL);
    if (!json_object_is_type(info, json_type_object))
        return g_string_free(detail, FALSE);
    json_object_object_foreach (info, key, value) {
        g_autoptr(json_object) items = as_list(value);
        if (g_strv_contains(shown_elsewhere, key) || g_str_equal(key, "Projections"))
            continue;
        for (size_t i = 0; i < smew_json_length(items); i++) {
            if (i == 0)
                g_string_append_printf(detail, "%s%s: ", detail->len > 0 ? "; " : "", key);
            g_string_append_printf(detail, "%s%s", i > 0 ? ", " : "", smew_json_text_at(items, i));
        }
    }
    return g_string_free(detail, FALSE);
}

/* As a query would name it, without the parts that go without saying. */
static char *short_name(const char *qualified)
{
    static const char home[] = "memory.main.";
    return g_strdup(qualified + (g_str_has_prefix(qualified, home) ? strlen(home) : 0));
}

static gboolean has_columns(json_object *view, json_object *wanted)
{
    size_t found = 0;
    SMEW_JSON_EACH (name, wanted)
        SMEW_JSON_EACH (column, smew_json_at(view, VIEW_COLUMNS))
            found += json_object_equal(name, column);
    return found == smew_json_length(wanted);
}

/* Owned. The engine quotes a name in some places and not in others. */
static char *unquoted(const char *sql)
{
    g_auto(GStrv) pieces = g_strsplit(sql, "\"", -1);
    return g_strjoinv("", pieces);
}

/* Whether a view's query holds this name, with or without the schema main. */
static gboolean uses(json_object *view, const char *name)
{
    g_autofree char *sql = unquoted(smew_json_text_at(view, VIEW_SQL));
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autoptr(GString) pattern = g_string_new(escaped);
    g_string_replace(pattern, "\\.main\\.", "(\\.main)?\\.", 1);
    return g_regex_match_simple(g_string_append(pattern, "(?!\\w)")->str, sql, G_REGEX_CASELESS, 0);
}

/* A scan of a file names an attached database's table, or only the reader's function. So look for
 * the one view that uses that, and has the scanned columns. */
static char *table_of(json_object *info, json_object *views)
{
    const char *function = smew_json_text(info, "Function");
    g_autofree char *table =
        smew_json_text(info, "Table") ? unquoted(smew_json_text(info, "Table")) : NULL;
    if (table != NULL && !g_str_has_prefix(table, SMEW_ATTACHED))
        return short_name(table);
    const char *clue = table ? table : function ? function : "";
    g_autoptr(json_object) columns = as_list(smew_json_get(info, "Projections"));
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    SMEW_JSON_EACH (view, views)
        if (uses(view, clue))
            g_ptr_array_add(users, view);
    for (guint i = users->len; users->len > 1 && i-- > 0;)
        if (!has_columns(users->pdata[i], columns))
            g_ptr_array_remove_index(users, i);
    if (users->len != 1)
        return NULL;
    json_object *view = users->pdata[0];
    g_autofree char *qualified =
        g_strjoin(".", smew_json_text_at(view, VIEW_DATABASE), smew_json_text_at(view, VIEW_SCHEMA),
                  smew_json_text_at(view, VIEW_NAME), NULL);
    return short_name(qualified);
}

static void add_steps(json_object *steps, json_object *nodes, json_object *views, int depth)
{
    SMEW_JSON_EACH (node, nodes) {
        json_object *info = smew_json_get(node, "extra_info");
        g_autofree char *name = g_strstrip(g_strdup(smew_json_text(node, "name")));
        const Step *kind = step_of(name, info);
        const char *rows = smew_json_text(info, "Estimated Cardinality");
        g_autofree char *detail = detail_of(info);
        g_autofree char *table =
            g_str_has_prefix(kind->step, "read_") ? table_of(info, views) : NULL;

        json_object *step = smew_json_push(steps, json_object_new_object());
        smew_json_set_int(step, "depth", depth);
        smew_json_set_text(step, "step", kind->step);
        smew_json_set_text(step, "label", kind->label);
        smew_json_set_text(step, "table", table);
        smew_json_set(step, "estimated_rows",
                      rows ? json_object_new_double(g_ascii_strtod(rows, NULL)) : NULL);
        smew_json_set_text(step, "detail", detail);
        smew_json_set_text(step, "server_name", name);
        add_steps(steps, smew_json_get(node, "children"), views, depth + 1);
    }
}

json_object *smew_plan_steps(json_object *tree, json_object *views)
{
    json_object *steps = json_object_new_array();
    add_steps(steps, tree, views, 0);
    return steps;
}

static char *explain(SmewDb db, const char *format, const char *sql, GError **error)
{
    g_autoptr(json_object) rows = smew_db_select(db, error, "EXPLAIN (FORMAT %s) %s", format, sql);
    return g_strdup(smew_json_text_at(smew_json_at(rows, 0), 1));
}

gboolean smew_plan_job(const SmewPlanJob *job, SmewPlanned *reply, GError **error)
{
    const char *sql = job->sql;
    g_auto(SmewDb) db = smew_db_connect();
    if (!smew_statement_can_plan(db, sql, job->is_query, error))
        return FALSE;
    g_autofree char *text = explain(db, "text", sql, error);
    g_autofree char *json = text ? explain(db, "json", sql, error) : NULL;
    g_autoptr(json_object) tree = json ? smew_json_parse(json, -1, MAX_PLAN_DEPTH, error) : NULL;
    if (tree == NULL)
        return FALSE;
    g_autoptr(json_object) views = smew_db_select(
        db, NULL,
        "SELECT v.database_name, v.schema_name, view_name, sql, list(column_name) FROM "
        "duckdb_views() v LEFT JOIN duckdb_columns() c ON table_oid = view_oid WHERE NOT "
        "v.internal AND NOT starts_with(v.database_name, '" SMEW_ATTACHED "') GROUP BY ALL");
    reply->steps = smew_plan_steps(tree, views);
    reply->server_text = g_steal_pointer(&text);
    return TRUE;
}
