/* OpenAI's chat completions, which Ollama, llama.cpp and most proxies also speak. Newer models
 * reject parameters that older ones took, so the request holds as few as it can. */
#include "host/ask/model/provider.h"

static void add_headers(GStrvBuilder *headers, G_GNUC_UNUSED const SmewSettings *settings,
                        const char *key)
{
    g_autofree char *header = key ? g_strconcat("Authorization: Bearer ", key, NULL) : NULL;
    if (header != NULL)
        g_strv_builder_add(headers, header);
}

static json_object *add_message(json_object *messages, const char *role, const char *text)
{
    json_object *message = smew_json_push(messages, json_object_new_object());
    smew_json_set_text(message, "role", role);
    smew_json_set_text(message, "content", text ? text : "");
    return message;
}

static void add_calls(json_object *message, json_object *calls)
{
    json_object *list = smew_json_set(message, "tool_calls", json_object_new_array());
    SMEW_JSON_EACH (call, calls) {
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "id", smew_json_text(call, "id"));
        smew_json_set_text(entry, "type", "function");
        json_object *function = smew_json_set(entry, "function", json_object_new_object());
        smew_json_set_text(function, "name", smew_json_text(call, "name"));
        /* Some servers refuse a history whose arguments don't parse. */
        g_autoptr(json_object) arguments =
            smew_provider_arguments(smew_json_text(call, "arguments"));
        smew_json_set_text(function, "arguments", smew_json_print(arguments));
    }
}

static json_object *messages_of(const SmewPrompt *prompt)
{
    json_object *messages = json_object_new_array();
    add_message(messages, "system", prompt->instructions);
    SMEW_JSON_EACH (given, prompt->messages) {
        json_object *message =
            add_message(messages, smew_json_text(given, "role"), smew_json_text(given, "text"));
        json_object *calls = smew_json_get(given, "calls");
        if (smew_json_is(given, "role", "tool"))
            smew_json_set_text(message, "tool_call_id", smew_json_text(given, "id"));
        else if (smew_json_length(calls) > 0)
            add_calls(message, calls);
    }
    return messages;
}

static json_object *request(const char *model, const SmewPrompt *prompt)
{
    json_object *body = json_object_new_object();
    smew_json_set_text(body, "model", model);
    smew_json_set(body, "messages", messages_of(prompt));
    smew_json_set_bool(body, "stream", TRUE);
    smew_json_set_bool(smew_json_set(body, "stream_options", json_object_new_object()),
                       "include_usage", TRUE);
    if (prompt->tools == NULL)
        return body;

    json_object *tools = smew_json_set(body, "tools", json_object_new_array());
    SMEW_JSON_EACH (tool, prompt->tools) {
        json_object *entry = smew_json_push(tools, json_object_new_object());
        smew_json_set_text(entry, "type", "function");
        smew_json_set(entry, "function", json_object_get(tool));
    }
    if (prompt->words_only)
        smew_json_set_text(body, "tool_choice", "none");
    return body;
}

static void read_call(SmewDraft *draft, json_object *piece)
{
    gint64 index = smew_json_int(piece, "index", 0);
    const char *id = smew_json_text(piece, "id");
    SmewBlock *call = smew_draft_find(draft, index);
    /* Some proxies give every call the index 0, so a new id starts a new call. */
    if (call == NULL || (id && *id && g_strcmp0(id, call->id) != 0)) {
        call = smew_draft_add(draft, SMEW_BLOCK_CALL, index);
        call->id = g_strdup(id);
    }
    json_object *function = smew_json_get(piece, "function");
    const char *name = smew_json_text(function, "name");
    if (call->name == NULL && name && *name)
        call->name = g_strdup(name);
    json_object *arguments = smew_json_get(function, "arguments");
    if (arguments != NULL)
        g_string_append(call->body, json_object_get_string(arguments));
}

static void read_event(SmewDraft *draft, json_object *event)
{
    json_object *usage = smew_json_get(event, "usage");
    draft->input_tokens = smew_json_int(usage, "prompt_tokens", draft->input_tokens);
    draft->output_tokens = smew_json_int(usage, "completion_tokens", draft->output_tokens);

    json_object *choice = smew_json_at(smew_json_get(event, "choices"), 0);
    json_object *delta = smew_json_get(choice, "delta");
    const char *words = smew_json_text(delta, "content");
    const char *refusal = smew_json_text(delta, "refusal");
    g_string_append(g_string_append(draft->text, words ? words : ""), refusal ? refusal : "");
    SMEW_JSON_EACH (piece, smew_json_get(delta, "tool_calls"))
        read_call(draft, piece);

    /* Some servers end a call with "stop", so the reason does not say whether there are calls. */
    const char *reason = smew_json_text(choice, "finish_reason");
    if (reason && *reason)
        draft->finish = g_str_equal(reason, "length")           ? SMEW_FINISH_LENGTH
                        : g_str_equal(reason, "content_filter") ? SMEW_FINISH_DECLINED
                                                                : SMEW_FINISH_WHOLE;
}

/* Some reasoning models take tools on this route only with their reasoning off. */
static gboolean adapt(json_object *body, json_object *problem)
{
    if (!smew_json_is(problem, "param", "reasoning_effort") ||
        smew_json_get(body, "reasoning_effort") != NULL)
        return FALSE;
    smew_json_set_text(body, "reasoning_effort", "none");
    return TRUE;
}

const SmewProvider smew_provider_openai = {
    .name = "openai",
    .key_variable = "OPENAI_API_KEY",
    .default_url = "https://api.openai.com/v1",
    .path = "/chat/completions",
    .add_headers = add_headers,
    .request = request,
    .read_event = read_event,
    .adapt = adapt,
};
