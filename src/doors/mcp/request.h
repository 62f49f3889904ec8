/* request.h: one JSON-RPC message from an MCP client, and the messages that answer it.
 * A request is modern when its `_meta` names a protocol version, and otherwise legacy. */
#pragma once
#include "base/json.h"

#define SMEW_MCP_VERSION "2026-07-28"
#define SMEW_MCP_META(key) "io.modelcontextprotocol/" key

/* The versions that open with `initialize`, newest first. Ends with NULL. */
extern const char *const smew_mcp_legacy_versions[];

enum { SMEW_MCP_MAX_MESSAGE_BYTES = 16 << 20 };

/* The domain of faults in the protocol. Its codes are JSON-RPC's. */
#define SMEW_MCP_ERROR smew_mcp_error_quark()
GQuark smew_mcp_error_quark(void);

typedef enum {
    SMEW_MCP_PARSE_ERROR = -32700,
    SMEW_MCP_INVALID_REQUEST = -32600,
    SMEW_MCP_UNKNOWN_METHOD = -32601,
    SMEW_MCP_INVALID_PARAMS = -32602,
    SMEW_MCP_INTERNAL_ERROR = -32603,
    SMEW_MCP_UNKNOWN_RESOURCE = -32002,
    SMEW_MCP_HEADER_MISMATCH = -32020,
    SMEW_MCP_UNSUPPORTED_VERSION = -32022,
} SmewMcpFault;

/* Sets `error` and returns FALSE. */
gboolean smew_mcp_fail(GError **error, SmewMcpFault fault, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
#define smew_mcp_fail_null(error, ...) (smew_mcp_fail(error, __VA_ARGS__), NULL)

typedef struct {
    json_object *message; /* owns the members below */
    json_object *id;      /* NULL when no answer is wanted */
    json_object *params;  /* may be NULL */
    const char *method;   /* "" for a response, which smew never asks for */
    const char *version;  /* NULL for a legacy request */
    gint64 reports;       /* of progress, so far */
} SmewMcpRequest;

void smew_mcp_request_clear(SmewMcpRequest *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewMcpRequest, smew_mcp_request_clear)

/* Fills a zeroed `request`. After a failure it still holds any id that the message had. */
gboolean smew_mcp_request_parse(SmewMcpRequest *request, const char *text, size_t length,
                                GError **error);

/* Whether `_meta` has all that a modern request must state. */
gboolean smew_mcp_request_check_meta(const SmewMcpRequest *request, GError **error);

/* The messages for the client. Each is the caller's. */

/* Moves `result`. */
json_object *smew_mcp_response(const SmewMcpRequest *request, json_object *result);
/* An error of another domain is an internal error. */
json_object *smew_mcp_refusal(const SmewMcpRequest *request, const GError *error);
gboolean smew_mcp_wants_progress(const SmewMcpRequest *request);

/* NULL when the client asked for no progress. */
json_object *smew_mcp_progress(SmewMcpRequest *request, const char *activity, double fraction);
