#include "sql-worker/gate/tree.h"

#include "sql-worker/gate/gate.h"
#include <fnmatch.h>

static const char *const generators[] = {"range",     "generate_series", "unnest",     "json_each",
                                         "json_tree", "repeat",          "repeat_row", NULL};

/* They read or change the engine's state, or take SQL as a value. */
static const char *const internal_functions[] = {
    "current_catalog",
    "current_connection_id",
    "current_database",
    "current_query*",
    "current_schema*",
    "current_setting",
    "current_transaction_id",
    "currval",
    "duckdb_*",
    "format_type",
    "get_block_size",
    "getenv",
    "getvariable",
    "in_search_path",
    "json_deserialize_sql",
    "json_serialize_*",
    "nextval",
    "parse_duckdb_log_message",
    "pg_*",
    "pragma_*",
    "sleep_ms",
    "stats",
    "txid_current",
    "write_log",
    NULL,
};

static const char *const harmless_functions[] = {"pg_typeof", "pg_size_pretty", NULL};

/* What a name could mean to the engine if it were not a CTE. */
static const char *const internal_tables[] = {"duckdb_*", "pg_*",   "pragma_*",
                                              "sqlite_*", "*[./]*", NULL};

/* The CTEs that a node can see, innermost first. */
typedef struct Scope {
    const char *name;
    const struct Scope *outer;
} Scope;

static gboolean visit(SmewGateWalk *walk, json_object *node, const Scope *scope, GError **error);

static gboolean matches(const char *name, const char *const *patterns)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    while (*patterns != NULL && fnmatch(*patterns, lower, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

static const char *text_of(json_object *node, const char *key)
{
    const char *text = smew_json_text(node, key);
    return text ? text : "";
}

static void note_table(SmewGateWalk *walk, json_object *node, const Scope *scope)
{
    const char *database = text_of(node, "catalog_name"), *schema = text_of(node, "schema_name");
    const char *name = text_of(node, "table_name");
    if (*database == '\0' && (*schema == '\0' || g_str_equal(schema, "recurring")))
        for (; scope != NULL; scope = scope->outer)
            if (g_ascii_strcasecmp(scope->name, name) == 0)
                return;
    json_object *table = smew_json_push(walk->tables, json_object_new_object());
    smew_json_set_text(table, "database", database);
    smew_json_set_text(table, "schema", schema);
    smew_json_set_text(table, "name", name);
}

static gboolean check_table_function(const SmewGateWalk *walk, json_object *node, GError **error)
{
    const char *name = text_of(smew_json_get(node, "function"), "function_name");
    if (walk->strict)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "%s() is a table function, and none may be used here. Read only the "
                         "described tables and your own CTEs.",
                         name);
    g_autofree char *allowed = g_strjoinv(", ", (char **)generators);
    return matches(name, generators) ||
           smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                     "The table function %s() is not allowed. Read a connected table by its name, "
                     "or use one of %s.",
                     name, allowed);
}

static gboolean check_names(json_object *node, GError **error)
{
    const char *function = text_of(node, "function_name");
    if (*function != '\0' && matches(function, internal_functions) &&
        !matches(function, harmless_functions))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "%s() is about the engine and not the data, so it is not allowed.",
                         function);
    /* A macro or a type stored in a user's database was never gated. */
    for (const char *const *key = (const char *[]){"catalog", "schema", NULL}; *key; key++)
        if (g_ascii_strncasecmp(text_of(node, *key), SMEW_ATTACHED, strlen(SMEW_ATTACHED)) == 0)
            return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                             "%s is not a name that a query may use.", text_of(node, *key));
    return TRUE;
}

static void count_markers(SmewGateWalk *walk, json_object *pivot)
{
    SMEW_JSON_EACH (column, smew_json_get(pivot, "pivots"))
        SMEW_JSON_EACH (entry, smew_json_get(column, "entries"))
            walk->markers_seen += smew_json_is(smew_json_at(smew_json_get(entry, "values"), 0),
                                               "value", walk->marker);
}

static gboolean check_node(SmewGateWalk *walk, json_object *node, const Scope *scope,
                           GError **error)
{
    const char *type = text_of(node, "type");
    if (g_str_equal(type, "BASE_TABLE"))
        note_table(walk, node, scope);
    if (g_str_equal(type, "PIVOT") && walk->marker != NULL)
        count_markers(walk, node);
    if (g_str_equal(type, "TABLE_FUNCTION"))
        return check_table_function(walk, node, error);
    if (g_str_equal(type, "SHOW_REF") && (walk->strict || !smew_json_get(node, "query")))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "%s",
                         walk->strict ? "Only a SELECT may run here. The schema is in your "
                                        "instructions."
                                      : "SHOW is not allowed. data_sources and smew sources list "
                                        "the tables, and DESCRIBE gives a table's columns.");
    return check_names(node, error);
}

static gboolean check_cte_name(const SmewGateWalk *walk, const char *name, GError **error)
{
    /* The engine finds a PIVOT's values in a statement of its own, with other CTEs in sight. */
    if ((walk->marker != NULL && matches(name, internal_tables)) ||
        (walk->strict && g_ascii_strcasecmp(name, "scope") == 0))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "A CTE may not be named %s here. Give it another name.", name);
    return TRUE;
}

static gboolean visit_object(SmewGateWalk *walk, json_object *node, const Scope *scope,
                             GError **error)
{
    /* A CTE's name covers later CTEs and the query, not its own body. */
    json_object *ctes = smew_json_get(smew_json_get(node, "cte_map"), "map");
    g_autofree Scope *scopes = g_new(Scope, smew_json_length(ctes));
    SMEW_JSON_EACH (cte, ctes) {
        if (!check_cte_name(walk, text_of(cte, "key"), error) || !visit(walk, cte, scope, error))
            return FALSE;
        scopes[cte_index] = (Scope){text_of(cte, "key"), scope};
        scope = &scopes[cte_index];
    }
    if (!check_node(walk, node, scope, error))
        return FALSE;
    const Scope itself = {text_of(node, "cte_name"), scope};
    gboolean recurs = smew_json_is(node, "type", "RECURSIVE_CTE_NODE");
    json_object_object_foreach (node, key, child) {
        if (ctes != NULL && g_str_equal(key, "cte_map"))
            continue;
        if (!visit(walk, child, recurs && g_str_equal(key, "right") ? &itself : scope, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean visit(SmewGateWalk *walk, json_object *node, const Scope *scope, GError **error)
{
    if (json_object_is_type(node, json_type_object))
        return visit_object(walk, node, scope, error);
    SMEW_JSON_EACH (item, node)
        if (!visit(walk, item, scope, error))
            return FALSE;
    return TRUE;
}

gboolean smew_gate_walk(SmewGateWalk *walk, json_object *tree, GError **error)
{
    return visit(walk, tree, NULL, error);
}
