#include "sql-worker/remote/spelled.h"

#include "sql-worker/duckdb/syntax.h"
#include "sql-worker/gate/tree.h"

gboolean smew_spelled_find(const SmewTablesJob *job, SmewSpelled *named, GError **error)
{
    g_autoptr(json_object) spellings = json_object_new_array();
    g_autoptr(GError) objection = NULL;
    *named = (SmewSpelled){smew_syntax_tree(job->sql, error), g_ptr_array_new(), job->tables};
    SmewGateWalk walk = {.tables = spellings, .nodes = named->nodes, .objection = &objection};
    return named->tree != NULL && smew_gate_walk(&walk, named->tree, error);
}

void smew_spelled_clear(SmewSpelled *named)
{
    json_object_put(named->tree);
    g_clear_pointer(&named->nodes, g_ptr_array_unref);
}

static gboolean agree(json_object *table, const char *key, json_object *node, const char *node_key)
{
    const char *spelled = smew_json_text(node, node_key);
    return smew_json_is(table, key, spelled ? spelled : "");
}

gint64 smew_spelled_index(const SmewSpelled *named, json_object *node)
{
    json_object *tables = g_ptr_array_find(named->nodes, node, NULL) ? named->tables : NULL;
    SMEW_JSON_EACH (table, tables)
        if (agree(table, "name", node, "table_name") &&
            agree(table, "schema", node, "schema_name") &&
            agree(table, "database", node, "catalog_name"))
            return (gint64)table_index;
    return -1;
}
