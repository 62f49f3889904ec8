/* Anthropic's Messages API. */
#include "host/ask/model/provider.h"
#include "host/ask/model/refusal.h"

/* The API requires a limit, and a model's thinking counts against it. So the request asks for the
 * most that any model gives, and for half as much each time that is refused. */
enum { MOST_TOKENS = 128000, FEWEST_TOKENS = 4000 };

static void add_headers(GStrvBuilder *headers, const SmewSettings *settings, const char *key)
{
    g_autofree char *version =
        g_strconcat("anthropic-version: ", settings->anthropic_version, NULL);
    g_autofree char *header = key ? g_strconcat("x-api-key: ", key, NULL) : NULL;
    g_strv_builder_add_many(headers, version, header, NULL);
}

static json_object *add_block(json_object *content, const char *type)
{
    json_object *block = smew_json_push(content, json_object_new_object());
    smew_json_set_text(block, "type", type);
    return block;
}

/* The API refuses a blank text block. */
static gboolean is_blank(const char *text)
{
    return text == NULL || text[strspn(text, " \t\r\n")] == '\0';
}

static void add_text(json_object *content, const char *text)
{
    if (!is_blank(text))
        smew_json_set_text(add_block(content, "text"), "text", text);
}

static void add_call(json_object *content, const char *id, const char *name, const char *arguments)
{
    json_object *block = add_block(content, "tool_use");
    smew_json_set_text(block, "id", id);
    smew_json_set_text(block, "name", name);
    smew_json_set(block, "input", smew_provider_arguments(arguments));
}

static void add_content(json_object *content, json_object *message)
{
    json_object *own_blocks = smew_json_get(message, "blocks");
    if (smew_json_is(message, "role", "tool")) {
        json_object *block = add_block(content, "tool_result");
        smew_json_set_text(block, "tool_use_id", smew_json_text(message, "id"));
        smew_json_set_text(block, "content", smew_json_text(message, "text"));
        if (smew_json_bool(message, "failed"))
            smew_json_set_bool(block, "is_error", TRUE);
    } else if (smew_json_length(own_blocks) > 0) {
        SMEW_JSON_EACH (block, own_blocks)
            smew_json_push(content, json_object_get(block));
    } else {
        add_text(content, smew_json_text(message, "text"));
        SMEW_JSON_EACH (call, smew_json_get(message, "calls"))
            add_call(content, smew_json_text(call, "id"), smew_json_text(call, "name"),
                     smew_json_text(call, "arguments"));
    }
}

/* The results of one step's calls must share one user message. */
static json_object *messages_of(const SmewPrompt *prompt)
{
    json_object *messages = json_object_new_array(), *last = NULL;
    SMEW_JSON_EACH (given, prompt->messages) {
        const char *role = smew_json_is(given, "role", "assistant") ? "assistant" : "user";
        if (!smew_json_is(last, "role", role)) {
            last = smew_json_push(messages, json_object_new_object());
            smew_json_set_text(last, "role", role);
            smew_json_set(last, "content", json_object_new_array());
        }
        add_content(smew_json_get(last, "content"), given);
    }
    return messages;
}

static void cache_up_to(json_object *block)
{
    smew_json_set_text(smew_json_set(block, "cache_control", json_object_new_object()), "type",
                       "ephemeral");
}

/* The next step repeats all of this one. */
static void cache_history(json_object *messages)
{
    json_object *last = smew_json_at(messages, smew_json_length(messages) - 1);
    json_object *content = smew_json_get(last, "content");
    if (smew_json_is(last, "role", "user") && smew_json_length(content) > 0)
        cache_up_to(smew_json_at(content, smew_json_length(content) - 1));
}

static json_object *request(const char *model, const SmewPrompt *prompt, json_object *habits)
{
    json_object *body = json_object_new_object();
    smew_json_set_text(body, "model", model);
    smew_json_set_int(body, "max_tokens", smew_json_int(habits, "max_tokens", MOST_TOKENS));
    /* The tools and the schema are the same for every question, so they are worth caching. */
    json_object *system = add_block(smew_json_set(body, "system", json_object_new_array()), "text");
    smew_json_set_text(system, "text", prompt->instructions);
    cache_up_to(system);
    cache_history(smew_json_set(body, "messages", messages_of(prompt)));
    smew_json_set_bool(body, "stream", TRUE);
    if (prompt->tools == NULL)
        return body;

    json_object *tools = smew_json_set(body, "tools", json_object_new_array());
    SMEW_JSON_EACH (tool, prompt->tools) {
        json_object *entry = smew_json_push(tools, json_object_new_object());
        smew_json_set_text(entry, "name", smew_json_text(tool, "name"));
        smew_json_set_text(entry, "description", smew_json_text(tool, "description"));
        smew_json_set(entry, "input_schema", json_object_get(smew_json_get(tool, "parameters")));
    }
    if (prompt->words_only)
        smew_json_set_text(smew_json_set(body, "tool_choice", json_object_new_object()), "type",
                           "none");
    return body;
}

/* A block's opening may hold its first text, under the same names as a delta does. */
static void grow_block(SmewDraft *draft, SmewBlock *block, json_object *delta)
{
    static const char *const members[] = {[SMEW_BLOCK_TEXT] = "text",
                                          [SMEW_BLOCK_CALL] = "partial_json",
                                          [SMEW_BLOCK_OTHER] = "thinking"};
    if (block == NULL)
        return;
    const char *more = smew_json_text(delta, members[block->kind]);
    const char *signature = smew_json_text(delta, "signature");
    g_string_append(block->body, more ? more : "");
    g_string_append(block->signature, signature ? signature : "");
    if (block->kind == SMEW_BLOCK_TEXT && more != NULL)
        g_string_append(draft->text, more);
}

static void open_block(SmewDraft *draft, gint64 index, json_object *start)
{
    SmewBlockKind kind = smew_json_is(start, "type", "text")       ? SMEW_BLOCK_TEXT
                         : smew_json_is(start, "type", "tool_use") ? SMEW_BLOCK_CALL
                                                                   : SMEW_BLOCK_OTHER;
    SmewBlock *block = smew_draft_add(draft, kind, index);
    block->id = g_strdup(smew_json_text(start, "id"));
    block->name = g_strdup(smew_json_text(start, "name"));
    block->start = json_object_get(start);
    grow_block(draft, block, start);
}

static void read_usage(SmewDraft *draft, json_object *usage)
{
    static const char *const inputs[] = {"input_tokens", "cache_creation_input_tokens",
                                         "cache_read_input_tokens"};
    gint64 total = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(inputs); i++)
        total += CLAMP(smew_json_int(usage, inputs[i], 0), 0, G_MAXINT32);
    draft->input_tokens = MAX(draft->input_tokens, total);
    draft->output_tokens = smew_json_int(usage, "output_tokens", draft->output_tokens);
}

static void read_stop(SmewDraft *draft, json_object *delta)
{
    const char *reason = smew_json_text(delta, "stop_reason");
    if (reason == NULL)
        return;
    smew_draft_finish(draft, reason,
                      smew_json_text(smew_json_get(delta, "stop_details"), "explanation"));
    /* Only "tool_use" vouches for the calls. */
    for (guint i = 0; i < draft->blocks->len && !g_str_equal(reason, "tool_use"); i++)
        if (((SmewBlock *)draft->blocks->pdata[i])->kind == SMEW_BLOCK_CALL &&
            draft->finish == SMEW_FINISH_WHOLE)
            draft->finish = SMEW_FINISH_ABORTED;
}

static void read_event(SmewDraft *draft, json_object *event)
{
    gint64 index = smew_json_int(event, "index", 0);
    json_object *delta = smew_json_get(event, "delta");
    if (smew_json_is(event, "type", "message_start")) {
        read_usage(draft, smew_json_get(smew_json_get(event, "message"), "usage"));
    } else if (smew_json_is(event, "type", "content_block_start")) {
        open_block(draft, index, smew_json_get(event, "content_block"));
    } else if (smew_json_is(event, "type", "content_block_delta")) {
        grow_block(draft, smew_draft_find(draft, index), delta);
    } else if (smew_json_is(event, "type", "message_delta")) {
        read_usage(draft, smew_json_get(event, "usage"));
        read_stop(draft, delta);
    }
}

/* Thinking must go back as it came, with its signature and in its place. */
static json_object *blocks(const SmewDraft *draft)
{
    json_object *content = json_object_new_array();
    for (guint i = 0; i < draft->blocks->len; i++) {
        const SmewBlock *block = draft->blocks->pdata[i];
        if (block->kind == SMEW_BLOCK_TEXT) {
            add_text(content, block->body->str);
        } else if (block->kind == SMEW_BLOCK_CALL) {
            add_call(content, block->id, block->name, block->body->str);
        } else if (smew_json_is(block->start, "type", "thinking")) {
            json_object *thinking = add_block(content, "thinking");
            smew_json_set_text(thinking, "thinking", block->body->str);
            smew_json_set_text(thinking, "signature", block->signature->str);
        } else if (smew_json_is(block->start, "type", "redacted_thinking")) {
            smew_json_push(content, json_object_get(block->start));
        }
    }
    return content;
}

static gboolean adapt(json_object *habits, json_object *body, json_object *refusal)
{
    gint64 half = smew_json_int(body, "max_tokens", 0) / 2;
    if (half < FEWEST_TOKENS || !smew_refusal_names(refusal, "max_tokens"))
        return FALSE;
    smew_json_set_int(habits, "max_tokens", half);
    return TRUE;
}

const SmewProvider smew_provider_anthropic = {
    .name = "anthropic",
    .key_variable = "ANTHROPIC_API_KEY",
    .default_url = "https://api.anthropic.com/v1",
    .path = "/messages",
    .binds_blocks = TRUE,
    .add_headers = add_headers,
    .request = request,
    .read_event = read_event,
    .blocks = blocks,
    .adapt = adapt,
};
