/* methods.h: what the MCP server answers, on any transport. It keeps nothing between requests. */
#pragma once
#include "doors/mcp/request.h"
#include "host/app/app.h"

/* Gives the result, owned. `params` is borrowed, and may be NULL. */
typedef json_object *SmewMcpHandler(SmewCall *call, json_object *params, GError **error);

typedef struct {
    const char *name;
    SmewMcpHandler *run;
    enum { SMEW_MCP_BOTH_ERAS, SMEW_MCP_LEGACY_ONLY, SMEW_MCP_MODERN_ONLY } era;
    const char *subject; /* the text in `params` that names what it acts on; may be NULL */
    gboolean is_slow;    /* it may open files */
    gboolean states_ttl; /* a modern result says how long it may be cached */
} SmewMcpMethod;

/* The method that a request names, once its era, version and `_meta` have been checked. */
const SmewMcpMethod *smew_mcp_method_find(const SmewMcpRequest *request, GError **error);

/* Runs it, and gives the response or the refusal, owned. */
json_object *smew_mcp_answer(const SmewMcpMethod *method, const SmewMcpRequest *request,
                             SmewCall *call);

SmewMcpHandler smew_mcp_list_tools, smew_mcp_call_tool;
SmewMcpHandler smew_mcp_list_resources, smew_mcp_list_templates, smew_mcp_read_resource;
SmewMcpHandler smew_mcp_list_prompts, smew_mcp_get_prompt;
