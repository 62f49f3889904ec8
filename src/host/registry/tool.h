/* tool.h: a tool, defined once. Every door's schema, help and argument check reads this. */
#pragma once
#include "base/notes.h"
#include "host/catalog/catalog.h"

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
    gboolean for_person;    /* no model reads the reply, so reply_bytes does not apply */
} SmewCall;

typedef enum {
    SMEW_PARAM_TEXT,
    SMEW_PARAM_INT,
    SMEW_PARAM_BOOL,
    SMEW_PARAM_OBJECT,         /* with `members`, or any object without */
    SMEW_PARAM_OBJECTS,        /* an array of those */
    SMEW_PARAM_OBJECT_OR_TEXT, /* an object, or its JSON text */
} SmewParamType;

typedef struct SmewParam SmewParam;
struct SmewParam {
    const char *name, *help;
    SmewParamType type;
    gboolean required;          /* an optional one may also be null */
    const char *const *choices; /* for text; ends with NULL; may be NULL */
    gint64 min;                 /* for a number */
    const SmewParam *members;   /* ends with a NULL name */
};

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
    const SmewParam *params;  /* ends with a NULL name; NULL for none */
    const char *output;       /* JSON Schema `properties` of the reply, without `notes` */
    /* Gets arguments that fit `params`. Gives the reply, moved to the caller. */
    json_object *(*run)(SmewCall *call, json_object *arguments, GError **error);
};

/* JSON Schema of a Table, for `output`: "{\"result\":" SMEW_TABLE_SCHEMA "}". */
#define SMEW_TABLE_SCHEMA                                                                          \
    "{\"type\":\"object\",\"properties\":{\"schema\":{\"type\":\"array\",\"items\":{\"type\":"     \
    "\"object\",\"properties\":{\"name\":{\"type\":\"string\"},\"type\":{\"type\":\"string\"}}}}," \
    "\"rows\":{\"type\":\"array\",\"items\":{\"type\":\"array\"}},\"row_count\":{\"type\":"        \
    "\"integer\"},\"truncated\":{\"type\":\"boolean\"},\"total_rows_available\":{\"type\":"        \
    "[\"integer\",\"null\"]},\"cell_truncated\":{\"type\":\"boolean\"}}}"

/* JSON Schemas, owned by the caller. */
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
