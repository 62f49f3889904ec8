#include "host/tools/plugin.h"

extern const SmewTool smew_tool_data_connect;
extern const SmewTool smew_tool_data_disconnect;
extern const SmewTool smew_tool_data_sources;
extern const SmewTool smew_tool_data_schema;
extern const SmewTool smew_tool_data_query;
extern const SmewTool smew_tool_data_script;
extern const SmewTool smew_tool_data_search;
extern const SmewTool smew_tool_data_peek;
extern const SmewTool smew_tool_data_profile;
extern const SmewTool smew_tool_data_chart;
extern const SmewTool smew_tool_data_export;
extern const SmewTool smew_tool_data_report;
extern const SmewTool smew_tool_run_sql;
extern const SmewTool smew_tool_query;

static const SmewTool *const tools[] = {
    &smew_tool_data_connect, &smew_tool_data_disconnect, &smew_tool_data_sources,
    &smew_tool_data_schema,  &smew_tool_data_query,      &smew_tool_data_script,
    &smew_tool_data_search,  &smew_tool_data_peek,       &smew_tool_data_profile,
    &smew_tool_data_chart,   &smew_tool_data_export,     &smew_tool_data_report,
    &smew_tool_run_sql,      &smew_tool_query,
};

void smew_data_plugin_register(SmewRegistry *registry)
{
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++)
        smew_registry_add_tool(registry, tools[i]);
}
