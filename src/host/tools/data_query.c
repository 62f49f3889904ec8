#include "host/query/repeat.h"

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const SmewLimits limits = {call->access.settings->row_cap, smew_call_budget(call), TRUE};
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    return tables ? smew_query_or_repeat(call, tables, smew_json_text(arguments, "sql"),
                                         &(SmewAsking){.limits = limits}, error)
                  : NULL;
}

const SmewTool smew_tool_data_query = {
    .name = "data_query",
    .title = "Run a query",
    .help = "Runs one read-only DuckDB query. Long results are cut. Heed warnings in `notes`.",
    .effect = SMEW_EFFECT_READS,
    .params = SMEW_FIELDS({SMEW_FIELD("sql", TEXT), .required = TRUE}),
    .output = SMEW_FIELDS({SMEW_FIELD("result", OBJECT), .members = smew_shape_table}),
    .run = run,
};
