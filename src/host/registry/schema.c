/* schema.c: a tool's JSON Schemas, from its definition. */
#include "host/registry/tool.h"

enum { MAX_DEPTH = 32 };

static json_object *parse_own(const char *text)
{
    json_object *json = smew_json_parse(text, -1, MAX_DEPTH, NULL);
    if (json == NULL)
        g_error("a tool's schema is not JSON: %s", text);
    return json;
}

static json_object *object_schema(const SmewParam *params);

static json_object *typed(const char *type)
{
    json_object *schema = json_object_new_object();
    smew_json_set_text(schema, "type", type);
    return schema;
}

static json_object *param_schema(const SmewParam *param)
{
    json_object *schema = NULL;
    switch (param->type) {
    case SMEW_PARAM_TEXT:
        schema = typed("string");
        break;
    case SMEW_PARAM_INT:
        schema = typed("integer");
        smew_json_set_int(schema, "minimum", param->min);
        break;
    case SMEW_PARAM_BOOL:
        schema = typed("boolean");
        break;
    case SMEW_PARAM_OBJECT:
        schema = param->members ? object_schema(param->members) : typed("object");
        break;
    case SMEW_PARAM_OBJECTS:
        schema = typed("array");
        smew_json_set(schema, "items",
                      param->members ? object_schema(param->members) : typed("object"));
        break;
    case SMEW_PARAM_OBJECT_OR_TEXT:
        schema = parse_own("{\"anyOf\":[{\"type\":\"object\"},{\"type\":\"string\"}]}");
    }
    if (param->choices != NULL) {
        json_object *choices = smew_json_set(schema, "enum", json_object_new_array());
        for (const char *const *choice = param->choices; *choice; choice++)
            smew_json_push_text(choices, *choice);
    }
    if (param->help != NULL)
        smew_json_set_text(schema, "description", param->help);
    return schema;
}

static json_object *object_schema(const SmewParam *params)
{
    json_object *schema = typed("object");
    json_object *properties = smew_json_set(schema, "properties", json_object_new_object());
    g_autoptr(json_object) required = json_object_new_array();
    for (const SmewParam *param = params; param && param->name; param++) {
        smew_json_set(properties, param->name, param_schema(param));
        if (param->required)
            smew_json_push_text(required, param->name);
    }
    if (smew_json_length(required) > 0)
        smew_json_set(schema, "required", g_steal_pointer(&required));
    smew_json_set_bool(schema, "additionalProperties", FALSE);
    return schema;
}

json_object *smew_tool_input_schema(const SmewTool *tool)
{
    return object_schema(tool->params);
}

json_object *smew_tool_output_schema(const SmewTool *tool)
{
    json_object *schema = typed("object");
    json_object *properties =
        smew_json_set(schema, "properties", parse_own(tool->output ? tool->output : "{}"));
    smew_json_set(properties, "notes",
                  parse_own("{\"type\":\"array\",\"items\":{\"type\":\"object\",\"properties\":{"
                            "\"code\":{\"type\":\"string\"},\"message\":{\"type\":\"string\"}}}}"));
    return schema;
}
