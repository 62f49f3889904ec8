#include "host/ask/model/provider.h"

const SmewProvider *const smew_providers[] = {&smew_provider_openai, &smew_provider_responses,
                                              &smew_provider_anthropic, NULL};

SmewBlock *smew_draft_add(SmewDraft *draft, SmewBlockKind kind, gint64 index)
{
    SmewBlock *block = g_new(SmewBlock, 1);
    *block = (SmewBlock){
        .kind = kind, .index = index, .body = g_string_new(NULL), .signature = g_string_new(NULL)};
    g_ptr_array_add(draft->blocks, block);
    return block;
}

SmewBlock *smew_draft_find(const SmewDraft *draft, gint64 index)
{
    for (guint i = draft->blocks->len; i-- > 0;) {
        SmewBlock *block = draft->blocks->pdata[i];
        if (block->index == index)
            return block;
    }
    return NULL;
}

void smew_draft_finish(SmewDraft *draft, const char *reason, const char *detail)
{
    /* Proxies pass on the words of the model behind them, so there is one list for all. */
    static const char *const whole[] = {"stop",      "tool_calls", "function_call", "completed",
                                        "end_turn",  "tool_use",   "stop_sequence", "eos",
                                        "eos_token", NULL};
    static const char *const length[] = {"length",
                                         "model_length",
                                         "max_tokens",
                                         "max_output_tokens",
                                         "model_context_window_exceeded",
                                         NULL};
    static const char *const declined[] = {"content_filter", "refusal", NULL};
    if (draft->finish > SMEW_FINISH_WHOLE)
        return; /* a closing "stop" does not make up for a failure */
    g_autofree char *word = g_ascii_strdown(reason, -1);
    draft->finish = g_strv_contains(whole, word)      ? SMEW_FINISH_WHOLE
                    : g_strv_contains(length, word)   ? SMEW_FINISH_LENGTH
                    : g_strv_contains(declined, word) ? SMEW_FINISH_DECLINED
                                                      : SMEW_FINISH_ABORTED;
    g_free(draft->finish_reason);
    draft->finish_reason = g_strconcat(reason, detail ? ": " : NULL, detail, NULL);
}

json_object *smew_provider_arguments(const char *text)
{
    g_autoptr(json_object) parsed = text ? smew_json_parse(text, -1, 32, NULL) : NULL;
    return json_object_is_type(parsed, json_type_object) ? g_steal_pointer(&parsed)
                                                         : json_object_new_object();
}

void smew_provider_set_arguments(json_object *call, const char *text)
{
    g_autoptr(json_object) arguments = smew_provider_arguments(text);
    smew_json_set_text(call, "arguments", json_object_object_length(arguments) > 0 ? text : "{}");
}

void smew_provider_add_bearer(GStrvBuilder *headers, G_GNUC_UNUSED const SmewSettings *settings,
                              const char *key)
{
    g_autofree char *header = key ? g_strconcat("Authorization: Bearer ", key, NULL) : NULL;
    if (header != NULL)
        g_strv_builder_add(headers, header);
}
