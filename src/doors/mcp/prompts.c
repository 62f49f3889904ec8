/* prompts.c: the skills, and the ask loop's instructions, as MCP prompts. */
#include "base/text.h"
#include "doors/mcp/content.h"
#include "doors/mcp/methods.h"
#include "host/ask/ask.h"

SMEW_EMBEDDED(smew_skill_exploring);
SMEW_EMBEDDED(smew_skill_charting);

/* Each is a SKILL.md: front matter of one-line fields between two "---" lines, then the text. */
static const char *const skills[] = {smew_skill_exploring, smew_skill_charting};

#define ASK_PROMPT "ask-your-data"
#define QUESTION "question"

static char *field_of(const char *skill, const char *key)
{
    g_autofree char *label = g_strdup_printf("\n%s: ", key);
    const char *value = strstr(skill, label) + strlen(label);
    return g_strndup(value, strcspn(value, "\n"));
}

static void add_prompt(json_object *list, const char *name, const char *description)
{
    json_object *prompt = smew_json_push(list, json_object_new_object());
    smew_json_set_text(prompt, "name", name);
    smew_json_set_text(prompt, "description", description);
    json_object *arguments = smew_json_set(prompt, "arguments", json_object_new_array());
    json_object *question = smew_json_push(arguments, json_object_new_object());
    smew_json_set_text(question, "name", QUESTION);
    smew_json_set_text(question, "description", "What you want to know or see.");
    smew_json_set_bool(question, "required", FALSE);
}

json_object *smew_mcp_list_prompts(G_GNUC_UNUSED SmewCall *call, G_GNUC_UNUSED json_object *params,
                                   G_GNUC_UNUSED GError **error)
{
    json_object *result = json_object_new_object();
    json_object *list = smew_json_set(result, "prompts", json_object_new_array());
    for (size_t i = 0; i < G_N_ELEMENTS(skills); i++) {
        g_autofree char *name = field_of(skills[i], "name");
        g_autofree char *description = field_of(skills[i], "description");
        add_prompt(list, name, description);
    }
    add_prompt(list, ASK_PROMPT,
               "Answer a question from the connected tables, with their schema already given.");
    return result;
}

static char *text_of(SmewCall *call, const char *wanted, GError **error)
{
    static const char end_of_front[] = "\n---\n\n";
    for (size_t i = 0; i < G_N_ELEMENTS(skills); i++) {
        g_autofree char *name = field_of(skills[i], "name");
        if (g_str_equal(name, wanted))
            return g_strdup(strstr(skills[i], end_of_front) + strlen(end_of_front));
    }
    if (!g_str_equal(wanted, ASK_PROMPT))
        return smew_mcp_fail_null(error, SMEW_MCP_INVALID_PARAMS,
                                  "Unknown prompt: %s. prompts/list has the names.", wanted);
    g_autofree char *text = smew_ask_instructions(call, error);
    return text ? g_strconcat(text, "\n\nHere the query tool is data_query.\n", NULL) : NULL;
}

static void add_message(json_object *messages, const char *text)
{
    json_object *message = smew_json_push(messages, json_object_new_object());
    smew_json_set_text(message, "role", "user");
    smew_json_set(message, "content", smew_mcp_text(text));
}

json_object *smew_mcp_get_prompt(SmewCall *call, json_object *params, GError **error)
{
    json_object *arguments = smew_json_get(params, "arguments");
    const char *question = smew_json_text(arguments, QUESTION);
    if (question == NULL && smew_json_get(arguments, QUESTION) != NULL)
        return smew_mcp_fail_null(error, SMEW_MCP_INVALID_PARAMS, "The question must be text.");
    g_autofree char *text = text_of(call, smew_json_text(params, "name"), error);
    if (text == NULL)
        return NULL;
    json_object *result = json_object_new_object();
    json_object *messages = smew_json_set(result, "messages", json_object_new_array());
    add_message(messages, text);
    if (question != NULL && *question != '\0')
        add_message(messages, question);
    return result;
}
