/* tool.h: a tool, defined once. Every door's schema, help and argument check reads this. */
#pragma once
#include "base/fit.h"
#include "base/notes.h"
#include "host/catalog/catalog.h"
#include "protocol/documents.h"

typedef struct SmewRegistry SmewRegistry;
typedef struct SmewTool SmewTool;

/* Something for people that goes beside a reply, such as a chart's picture. */
typedef struct {
    char *mime_type;
    GBytes *bytes;
} SmewAttachment;

/* One call's view of the product. All borrowed; a reload does not change it under the call. */
typedef struct {
    SmewAccess access; /* settings, fence, engine, task */
    SmewState *state;
    SmewCatalog *catalog;
    SmewRegistry *registry;
    const SmewTool *tool;   /* the one that is running; smew_tool_run() sets it */
    GPtrArray *attachments; /* of SmewAttachment; NULL when the door shows none */
    json_object *extras;    /* {…} for a view that the model does not read; NULL likewise */
    json_object *params;    /* {name: value} for each $name in its SQL; may be NULL */
    gboolean for_person;    /* no model reads the reply, so reply_bytes does not apply */
} SmewCall;

typedef enum {
    SMEW_EFFECT_READS,
    SMEW_EFFECT_ADDS,     /* stores or writes something new */
    SMEW_EFFECT_REPLACES, /* may overwrite or remove */
} SmewEffect;

struct SmewTool {
    const char *name, *title, *help;
    SmewEffect effect;
    gboolean unlisted;        /* for a program: not offered over MCP, nor held to reply_bytes */
    gboolean draws_chart;     /* an MCP Apps host shows its reply in the chart view */
    const char *lifts_budget; /* an argument that frees the reply from reply_bytes, or NULL */
    const SmewShape *params;  /* ends with a NULL name; NULL for none */
    const SmewShape *output;  /* likewise: the reply, without `notes` */
    /* Gets arguments that fit `params`. Gives the reply, moved to the caller. */
    json_object *(*run)(SmewCall *call, json_object *arguments, GError **error);
};

/* JSON Schemas, owned by the caller. A model is sent them with every request, so the reply's has
 * only its outer members, without `notes`. */
json_object *smew_tool_input_schema(const SmewTool *tool);
json_object *smew_tool_output_schema(const SmewTool *tool);

/* Checks `arguments` (borrowed; NULL is none) and runs the tool. The reply is owned, and has
 * `notes`. */
json_object *smew_tool_run(const SmewTool *tool, SmewCall *call, json_object *arguments,
                           GError **error);

/* Adds an attachment, if the door shows any. Takes its own reference to `bytes`. */
void smew_call_attach(SmewCall *call, const char *mime_type, GBytes *bytes);
void smew_attachment_free(SmewAttachment *attachment);

/* How many bytes of JSON a reply may have: reply_bytes, or 0 (no limit) for a person. */
gint64 smew_call_budget(const SmewCall *call);
