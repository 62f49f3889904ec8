/* content.h: a tool's reply as MCP content. Every value returned is the caller's. */
#pragma once
#include "host/registry/tool.h"

/* {type: "text", text} */
json_object *smew_mcp_text(const char *text);

/* The same members, with `notes` first, so that a model meets a warning before the rows. */
json_object *smew_mcp_notes_first(json_object *reply);

/* The result of tools/call for `reply` (borrowed), with the call's attachments and extras. */
json_object *smew_mcp_tool_result(const SmewCall *call, json_object *reply);
