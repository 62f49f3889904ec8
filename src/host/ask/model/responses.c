/* OpenAI's Responses API, the only one on which its current models take tools while they reason.
 * Nothing is stored there, so each request holds the earlier output items, reasoning included. */
#include "host/ask/model/provider.h"
#include "host/ask/model/refusal.h"

static json_object *add_item(json_object *input, const char *type)
{
    json_object *item = smew_json_push(input, json_object_new_object());
    smew_json_set_text(item, "type", type);
    return item;
}

static void add_words(json_object *input, json_object *message)
{
    const char *text = smew_json_text(message, "text");
    if (text == NULL || *text == '\0')
        return;
    json_object *item = add_item(input, "message");
    smew_json_set_text(item, "role",
                       smew_json_is(message, "role", "assistant") ? "assistant" : "user");
    smew_json_set_text(item, "content", text);
}

static gboolean is_output(json_object *item)
{
    return smew_json_is(item, "type", "reasoning") || smew_json_is(item, "type", "function_call") ||
           (smew_json_is(item, "type", "message") && smew_json_is(item, "role", "assistant"));
}

static void add_message(json_object *input, json_object *message)
{
    json_object *own_items = smew_json_get(message, "blocks");
    if (smew_json_is(message, "role", "tool")) {
        json_object *item = add_item(input, "function_call_output");
        smew_json_set_text(item, "call_id", smew_json_text(message, "id"));
        smew_json_set_text(item, "output", smew_json_text(message, "text"));
    } else if (smew_json_length(own_items) > 0) {
        SMEW_JSON_EACH (item, own_items)
            if (is_output(item))
                smew_json_push(input, json_object_get(item));
    } else {
        add_words(input, message);
        SMEW_JSON_EACH (call, smew_json_get(message, "calls")) {
            json_object *item = add_item(input, "function_call");
            smew_json_set_text(item, "call_id", smew_json_text(call, "id"));
            smew_json_set_text(item, "name", smew_json_text(call, "name"));
            smew_provider_set_arguments(item, smew_json_text(call, "arguments"));
        }
    }
}

static json_object *request(const char *model, const SmewPrompt *prompt, json_object *habits)
{
    json_object *body = json_object_new_object();
    smew_json_set_text(body, "model", model);
    smew_json_set_text(body, "instructions", prompt->instructions);
    json_object *input = smew_json_set(body, "input", json_object_new_array());
    SMEW_JSON_EACH (message, prompt->messages)
        add_message(input, message);
    smew_json_set_bool(body, "stream", TRUE);
    smew_json_set_bool(body, "store", FALSE);
    if (prompt->tools == NULL)
        return body;

    if (!smew_json_bool(habits, "no_include"))
        smew_json_push_text(smew_json_set(body, "include", json_object_new_array()),
                            "reasoning.encrypted_content");
    json_object *tools = smew_json_set(body, "tools", json_object_new_array());
    SMEW_JSON_EACH (tool, prompt->tools) {
        json_object *entry = smew_json_push(tools, smew_json_copy(tool));
        smew_json_set_text(entry, "type", "function");
        /* A strict tool can have no optional argument. */
        smew_json_set_bool(entry, "strict", FALSE);
    }
    if (prompt->words_only)
        smew_json_set_text(body, "tool_choice", "none");
    return body;
}

static void read_item(SmewDraft *draft, json_object *item)
{
    gboolean is_call = smew_json_is(item, "type", "function_call");
    SmewBlock *block = smew_draft_add(draft, is_call ? SMEW_BLOCK_CALL : SMEW_BLOCK_OTHER, 0);
    const char *arguments = smew_json_text(item, "arguments");
    block->id = g_strdup(smew_json_text(item, "call_id"));
    block->name = g_strdup(smew_json_text(item, "name"));
    block->start = json_object_get(item);
    g_string_append(block->body, arguments ? arguments : "");
}

static void read_end(SmewDraft *draft, json_object *response, const char *implied_status)
{
    json_object *usage = smew_json_get(response, "usage");
    draft->input_tokens = smew_json_int(usage, "input_tokens", 0);
    draft->output_tokens = smew_json_int(usage, "output_tokens", 0);
    const char *status = smew_json_text(response, "status");
    const char *reason = smew_json_text(smew_json_get(response, "incomplete_details"), "reason");
    smew_draft_finish(draft, reason ? reason : status ? status : implied_status, NULL);
}

static void read_event(SmewDraft *draft, json_object *event)
{
    static const char *const ends[] = {"response.completed", "response.incomplete",
                                       "response.failed", NULL};
    const char *type = smew_json_text(event, "type"), *delta = smew_json_text(event, "delta");
    json_object *item = smew_json_get(event, "item");
    if (type == NULL)
        return;
    if (g_str_equal(type, "response.output_text.delta") ||
        g_str_equal(type, "response.refusal.delta"))
        g_string_append(draft->text, delta ? delta : "");
    else if (g_str_equal(type, "response.output_item.added") &&
             smew_json_is(item, "type", "message") && draft->text->len > 0)
        g_string_append(draft->text, "\n\n");
    else if (g_str_equal(type, "response.output_item.done") && is_output(item))
        read_item(draft, item);
    else if (g_strv_contains(ends, type))
        read_end(draft, smew_json_get(event, "response"), type + strlen("response."));
}

/* Reasoning that is only an id cannot go back, and the items after it are refused without it.
 * The message then goes back in plain form. */
static json_object *blocks(const SmewDraft *draft)
{
    g_autoptr(json_object) items = json_object_new_array();
    for (guint i = 0; i < draft->blocks->len; i++) {
        const SmewBlock *block = draft->blocks->pdata[i];
        json_object *item = smew_json_push(items, smew_json_copy(block->start));
        if (smew_json_is(item, "type", "reasoning") && !smew_json_text(item, "encrypted_content") &&
            smew_json_length(smew_json_get(item, "content")) == 0)
            return NULL;
        if (block->kind == SMEW_BLOCK_CALL) {
            smew_json_set_text(item, "call_id", block->id);
            smew_provider_set_arguments(item, block->body->str);
        }
    }
    return g_steal_pointer(&items);
}

/* A model that does not reason may refuse to include its reasoning. */
static gboolean adapt(json_object *habits, json_object *body, json_object *refusal)
{
    if (!smew_json_is(smew_refusal_problem(refusal), "param", "include") ||
        smew_json_get(body, "include") == NULL)
        return FALSE;
    smew_json_set_bool(habits, "no_include", TRUE);
    return TRUE;
}

const SmewProvider smew_provider_responses = {
    .name = "openai-responses",
    .key_variable = "OPENAI_API_KEY",
    .default_url = "https://api.openai.com/v1",
    .path = "/responses",
    .add_headers = smew_provider_add_bearer,
    .request = request,
    .read_event = read_event,
    .blocks = blocks,
    .adapt = adapt,
};
