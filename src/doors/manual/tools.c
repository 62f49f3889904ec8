#include "base/text.h"
#include "doors/manual/manual.h"
#include "host/tools/artifact/plugin.h"
#include "host/tools/plugin.h"

SMEW_EMBEDDED(smew_manual_tools_preface);

static void add_arguments(GString *out, const SmewShape *params, const char *parent)
{
    static const char *const types[] = {
        [SMEW_FIELD_TEXT] = "text",
        [SMEW_FIELD_INT] = "integer",
        [SMEW_FIELD_BOOL] = "boolean",
        [SMEW_FIELD_OBJECT] = "object",
        [SMEW_FIELD_OBJECT_OR_TEXT] = "object, or its JSON text",
    };
    for (const SmewShape *param = params; param != NULL && param->name != NULL; param++) {
        g_string_append_printf(out, "| `%s%s` | ", parent, param->name);
        if (param->choices != NULL) {
            g_autofree char *choices = g_strjoinv("`, `", (char **)param->choices);
            g_string_append_printf(out, "`%s`", choices);
        } else {
            g_string_append(out, param->is_list ? "array of objects" : types[param->type]);
        }
        g_autoptr(GString) help = g_string_new(param->help);
        g_string_replace(help, "|", "\\|", 0);
        g_string_append_printf(out, " | %s | %s |\n", param->required ? "yes" : "no", help->str);
        g_autofree char *path =
            g_strconcat(parent, param->name, param->is_list ? "[]." : ".", NULL);
        add_arguments(out, param->members, path);
    }
}

/* Appends them as {name, rows: [{…}]}. */
static void add_members(GString *out, const SmewShape *fields)
{
    g_string_append_c(out, '{');
    for (const SmewShape *field = fields; field->name != NULL; field++) {
        g_string_append_printf(out, "%s%s", field > fields ? ", " : "", field->name);
        if (field->members == NULL)
            continue;
        g_string_append(out, field->is_list ? ": [" : ": ");
        if (field->members == smew_shape_table)
            g_string_append(out, "Table");
        else
            add_members(out, field->members);
        g_string_append(out, field->is_list ? "]" : "");
    }
    g_string_append_c(out, '}');
}

static void add_tool(GString *out, const SmewTool *tool)
{
    static const char *const effects[] = {
        [SMEW_EFFECT_READS] = "It changes nothing.",
        [SMEW_EFFECT_ADDS] = "It may store something new, and replaces nothing.",
        [SMEW_EFFECT_REPLACES] = "It may replace or remove something.",
    };
    g_string_append_printf(out, "\n## %s\n\n%s\n\n%s%s\n", tool->name, tool->help,
                           effects[tool->effect], tool->unlisted ? " MCP does not offer it." : "");
    if (tool->params != NULL) {
        g_string_append(out, "\n| Argument | Type | Required | Meaning |\n|---|---|---|---|\n");
        add_arguments(out, tool->params, "");
    }
    g_string_append(out, "\nReply: `");
    add_members(out, tool->output);
    g_string_append(out, "`\n");
}

void smew_manual_tools(GString *out)
{
    g_autoptr(SmewRegistry) registry = smew_registry_new();
    smew_data_plugin_register(registry);
    smew_artifact_plugin_register(registry);
    g_string_append(out, SMEW_MANUAL_NOTICE);
    g_string_append(out, smew_manual_tools_preface);
    const GPtrArray *tools = smew_registry_tools(registry);
    for (guint i = 0; i < tools->len; i++)
        add_tool(out, tools->pdata[i]);
}
