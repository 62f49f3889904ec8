/* OpenAI's chat completions, which Ollama, llama.cpp and most proxies also speak. Newer models
 * reject parameters that older ones took, so the request holds as few as it can. */
#include "host/ask/model/echo.h"
#include "host/ask/model/provider.h"
#include "host/ask/model/refusal.h"

/* A server that reasons may want this in every message of the model's, even in one that smew
 * rebuilt from a stored conversation. It may be empty there. */
#define REASONING "reasoning_content"

static json_object *add_message(json_object *messages, const char *role, const char *text)
{
    json_object *message = smew_json_push(messages, json_object_new_object());
    smew_json_set_text(message, "role", role);
    smew_json_set_text(message, "content", text ? text : "");
    return message;
}

static void add_calls(json_object *message, json_object *calls, json_object *echoes,
                      json_object *refused)
{
    json_object *list = smew_json_set(message, "tool_calls", json_object_new_array());
    SMEW_JSON_EACH (call, calls) {
        json_object *entry = smew_json_push(list, json_object_new_object());
        smew_json_set_text(entry, "id", smew_json_text(call, "id"));
        smew_json_set_text(entry, "type", "function");
        json_object *function = smew_json_set(entry, "function", json_object_new_object());
        smew_json_set_text(function, "name", smew_json_text(call, "name"));
        smew_provider_set_arguments(function, smew_json_text(call, "arguments"));
        smew_echo_return(entry, smew_json_at(echoes, call_index), refused);
    }
}

static void add_own(json_object *message, json_object *given, json_object *habits)
{
    json_object *calls = smew_json_get(given, "calls"), *own = smew_json_get(given, "blocks");
    json_object *refused = smew_json_get(habits, "refused");
    if (smew_json_length(calls) > 0)
        add_calls(message, calls, smew_json_get(own, "calls"), refused);
    if (smew_json_bool(habits, "wants_reasoning") && !smew_json_get(refused, REASONING))
        smew_json_set_text(message, REASONING, "");
    smew_echo_return(message, smew_json_get(own, "message"), refused);
}

static json_object *messages_of(const SmewPrompt *prompt, json_object *habits)
{
    json_object *messages = json_object_new_array();
    add_message(messages, "system", prompt->instructions);
    SMEW_JSON_EACH (given, prompt->messages) {
        json_object *message =
            add_message(messages, smew_json_text(given, "role"), smew_json_text(given, "text"));
        if (smew_json_is(given, "role", "tool"))
            smew_json_set_text(message, "tool_call_id", smew_json_text(given, "id"));
        else if (smew_json_is(given, "role", "assistant"))
            add_own(message, given, habits);
    }
    return messages;
}

static json_object *request(const char *model, const SmewPrompt *prompt, json_object *habits)
{
    json_object *body = json_object_new_object();
    smew_json_set_text(body, "model", model);
    smew_json_set(body, "messages", messages_of(prompt, habits));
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
    if (smew_json_bool(habits, "no_reasoning"))
        smew_json_set_text(body, "reasoning_effort", "none");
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
        call->start = json_object_new_object();
    }
    smew_echo_gather(call->start, piece);
    json_object *function = smew_json_get(piece, "function");
    const char *name = smew_json_text(function, "name");
    if (call->name == NULL && name && *name)
        call->name = g_strdup(name);
    json_object *arguments = smew_json_get(function, "arguments");
    if (arguments != NULL)
        g_string_append(call->body, json_object_get_string(arguments));
}

/* `content` is text, or a list of parts of which some may be thinking. */
static void read_words(SmewDraft *draft, json_object *content)
{
    if (json_object_is_type(content, json_type_string))
        g_string_append(draft->text, json_object_get_string(content));
    SMEW_JSON_EACH (part, content)
        read_words(draft, smew_json_is(part, "type", "text") ? smew_json_get(part, "text") : part);
}

static void read_event(SmewDraft *draft, json_object *event)
{
    json_object *usage = smew_json_get(event, "usage");
    draft->input_tokens = smew_json_int(usage, "prompt_tokens", draft->input_tokens);
    draft->output_tokens = smew_json_int(usage, "completion_tokens", draft->output_tokens);

    json_object *choice = smew_json_at(smew_json_get(event, "choices"), 0);
    json_object *delta = smew_json_get(choice, "delta");
    read_words(draft, smew_json_get(delta, "content"));
    read_words(draft, smew_json_get(delta, "refusal"));
    smew_echo_gather(draft->extras, delta);
    SMEW_JSON_EACH (piece, smew_json_get(delta, "tool_calls"))
        read_call(draft, piece);

    /* Some servers end a call with "stop", so the reason does not say whether there are calls. */
    const char *reason = smew_json_text(choice, "finish_reason");
    if (reason && *reason)
        smew_draft_finish(draft, reason, NULL);
}

static json_object *blocks(const SmewDraft *draft)
{
    json_object *own = json_object_new_object();
    smew_json_set(own, "message", smew_echo_whole(draft->extras));
    json_object *calls = smew_json_set(own, "calls", json_object_new_array());
    for (guint i = 0; i < draft->blocks->len; i++)
        smew_json_push(calls, smew_echo_whole(((SmewBlock *)draft->blocks->pdata[i])->start));
    return own;
}

/* Some servers refuse a member that they sent themselves. */
static gboolean stop_echoing(json_object *habits, json_object *sent, json_object *refusal)
{
    g_autoptr(json_object) echoed = json_object_new_object();
    smew_echo_return(echoed, sent, NULL);
    json_object_object_foreach (echoed, name, value) {
        (void)value;
        if (!smew_refusal_names(refusal, name))
            continue;
        if (smew_json_get(habits, "refused") == NULL)
            smew_json_set(habits, "refused", json_object_new_object());
        smew_json_set_bool(smew_json_get(habits, "refused"), name, TRUE);
        return TRUE;
    }
    return FALSE;
}

static gboolean adopt(json_object *habits, const char *habit)
{
    gboolean is_new = !smew_json_bool(habits, habit);
    smew_json_set_bool(habits, habit, TRUE);
    return is_new;
}

static gboolean adapt(json_object *habits, json_object *body, json_object *refusal)
{
    /* Some reasoning models take tools on this route only with their reasoning off. */
    if (smew_json_is(smew_refusal_problem(refusal), "param", "reasoning_effort"))
        return adopt(habits, "no_reasoning");
    if (smew_refusal_names(refusal, REASONING) && adopt(habits, "wants_reasoning"))
        return TRUE;
    SMEW_JSON_EACH (message, smew_json_get(body, "messages")) {
        if (smew_json_is(message, "role", "assistant") && stop_echoing(habits, message, refusal))
            return TRUE;
        SMEW_JSON_EACH (call, smew_json_get(message, "tool_calls"))
            if (stop_echoing(habits, call, refusal))
                return TRUE;
    }
    return FALSE;
}

const SmewProvider smew_provider_openai = {
    .name = "openai",
    .key_variable = "OPENAI_API_KEY",
    .default_url = "https://api.openai.com/v1",
    .path = "/chat/completions",
    .add_headers = smew_provider_add_bearer,
    .request = request,
    .read_event = read_event,
    .blocks = blocks,
    .adapt = adapt,
};
