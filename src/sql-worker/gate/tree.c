#include "sql-worker/gate/tree.h"

#include "sql-worker/gate/functions.h"
#include "sql-worker/gate/gate.h"
#include <fnmatch.h>

static const char *const generators[] = {"range",     "generate_series", "unnest",     "json_each",
                                         "json_tree", "repeat",          "repeat_row", NULL};

/* What a query is made of. An expression is known by its class, and any other node by its type.
 * Statements that write can sit in a CTE, and are not here. */
static const char *const node_kinds[] = {
    /* queries, and their modifiers */
    "SELECT_NODE", "SET_OPERATION_NODE", "RECURSIVE_CTE_NODE", "DISTINCT_MODIFIER",
    "LIMIT_MODIFIER", "ORDER_MODIFIER", "ORDER_DEFAULT", "ASCENDING", "DESCENDING",
    /* in FROM */
    "BASE_TABLE", "EMPTY", "EXPRESSION_LIST", "JOIN", "PIVOT", "SHOW_REF", "SUBQUERY",
    "TABLE_FUNCTION",
    /* expressions */
    "BETWEEN", "CASE", "CAST", "COLLATE", "COLUMN_REF", "COMPARISON", "CONJUNCTION", "CONSTANT",
    "FUNCTION", "LAMBDA", "OPERATOR", "PARAMETER", "POSITIONAL_REFERENCE", "STAR", "TYPE", "WINDOW",
    NULL};

static const char *const clock_functions[] = {"age",
                                              "ago",
                                              "current_date",
                                              "current_local*",
                                              "get_current_time*",
                                              "now",
                                              "today",
                                              "transaction_timestamp",
                                              NULL};
/* Without brackets, these parse as columns. */
static const char *const clock_words[] = {"current_date", "current_time*", "localtime*", NULL};
static const char *const chance_functions[] = {
    "gen_random_uuid", "random", "reservoir_quantile", "uuid", "uuidv?", NULL};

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

static json_object *path_of(json_object *node)
{
    return smew_json_get(smew_json_get(node, "qualified_name"), "path");
}

static void note_table(SmewGateWalk *walk, json_object *node, const Scope *scope)
{
    const char *database = text_of(node, "catalog_name"), *schema = text_of(node, "schema_name");
    const char *name = text_of(node, "table_name");
    if (*database == '\0' && (*schema == '\0' || g_str_equal(schema, "recurring")))
        for (; scope != NULL; scope = scope->outer)
            if (g_ascii_strcasecmp(scope->name, name) == 0)
                return;
    if (walk->nodes != NULL)
        g_ptr_array_add(walk->nodes, node);
    json_object *table = smew_json_push(walk->tables, json_object_new_object());
    smew_json_set_text(table, "database", database);
    smew_json_set_text(table, "schema", schema);
    smew_json_set_text(table, "name", name);
}

/* Where a function's failure goes. */
static GError **failure_of(const SmewGateWalk *walk, GError **error)
{
    return walk->objection == NULL ? error : *walk->objection == NULL ? walk->objection : NULL;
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
           smew_fail(failure_of(walk, error), SMEW_ERROR_QUERY_REFUSED,
                     "The table function %s() is not allowed. Read a connected table by its name, "
                     "or use one of %s.",
                     name, allowed) ||
           walk->objection != NULL;
}

static gboolean check_names(const SmewGateWalk *walk, json_object *node, GError **error)
{
    /* A macro or a type stored in a user's database was never gated. */
    SMEW_JSON_EACH (part, path_of(node)) {
        const char *name = json_object_get_string(part);
        if (g_ascii_strncasecmp(name, SMEW_ATTACHED, strlen(SMEW_ATTACHED)) == 0)
            return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                             "%s is not a name that a query may use.", name);
    }
    const char *function = smew_json_text(node, "function_name");
    return function == NULL || matches(function, generators) ||
           smew_gate_allows_function(function, failure_of(walk, error)) || walk->objection != NULL;
}

static void count_markers(SmewGateWalk *walk, json_object *pivot)
{
    SMEW_JSON_EACH (column, smew_json_get(pivot, "pivots"))
        SMEW_JSON_EACH (entry, smew_json_get(column, "entries"))
            walk->markers_seen += smew_json_is(
                smew_json_get(smew_json_get(entry, "star_expr"), "literal"), "text", walk->marker);
}

static void note_unsteadiness(SmewGateWalk *walk, json_object *node)
{
    const char *function = smew_json_text(node, "function_name");
    const char *column = smew_json_text_at(smew_json_get(node, "column_names"), 0);
    walk->reads_clock |= (function && matches(function, clock_functions)) ||
                         (column && matches(column, clock_words));
    walk->is_random |=
        smew_json_get(node, "sample") || (function && matches(function, chance_functions));
}

static gboolean check_node(SmewGateWalk *walk, json_object *node, const Scope *scope,
                           GError **error)
{
    const char *type = text_of(node, "type");
    const char *kind = smew_json_text(node, "class") ? smew_json_text(node, "class") : type;
    if (*kind != '\0' && !g_strv_contains(node_kinds, kind))
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "A query may only read, and this one holds a %.*s.",
                         (int)strcspn(kind, "_"), kind);
    note_unsteadiness(walk, node);
    walk->stays_here |= g_str_equal(type, "SHOW_REF") || g_str_equal(type, "PIVOT");
    if (g_str_equal(type, "BASE_TABLE")) {
        /* The other members leave out the middle of a longer name. */
        if (smew_json_length(path_of(node)) > 3)
            return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                             "A table's name has at most three parts: database, schema and table.");
        note_table(walk, node, scope);
        return TRUE;
    }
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
    return check_names(walk, node, error);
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
