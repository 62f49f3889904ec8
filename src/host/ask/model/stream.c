#include "host/ask/model/stream.h"

enum {
    MAX_STREAM_BYTES = 64 * 1024 * 1024,
    MAX_EVENT_BYTES = 1024 * 1024,
    MAX_BLOCKS = 256,
    MAX_DEPTH = 32,
};

struct SmewStream {
    const SmewProvider *provider;
    SmewWordsFunc on_words;
    gpointer data;
    GString *line, *event;
    size_t size, words_given;
    gboolean after_return, saw_event, is_hopeless;
    SmewDraft draft;
};

static void free_block(gpointer data)
{
    SmewBlock *block = data;
    g_free(block->id);
    g_free(block->name);
    g_string_free(block->body, TRUE);
    g_string_free(block->signature, TRUE);
    json_object_put(block->start);
    g_free(block);
}

SmewStream *smew_stream_new(const SmewProvider *provider, SmewWordsFunc on_words, gpointer data)
{
    SmewStream *stream = g_new(SmewStream, 1);
    *stream = (SmewStream){
        .provider = provider,
        .on_words = on_words,
        .data = data,
        .line = g_string_new(NULL),
        .event = g_string_new(NULL),
        .draft = {.blocks = g_ptr_array_new_with_free_func(free_block), .text = g_string_new(NULL)},
    };
    return stream;
}

void smew_stream_free(SmewStream *stream)
{
    if (stream == NULL)
        return;
    g_string_free(stream->line, TRUE);
    g_string_free(stream->event, TRUE);
    g_string_free(stream->draft.text, TRUE);
    g_ptr_array_unref(stream->draft.blocks);
    g_free(stream);
}

static gboolean give_up(SmewStream *stream, const char *message, GError **error)
{
    stream->is_hopeless = TRUE;
    return smew_fail(error, SMEW_ERROR_MODEL, "%s", message);
}

const char *smew_stream_complaint(json_object *body)
{
    const char *message = smew_json_text(smew_json_get(body, "error"), "message");
    return message ? message : smew_json_text(body, "error");
}

static gboolean fail_with_event(SmewStream *stream, json_object *event, GError **error)
{
    json_object *problem = smew_json_get(event, "error");
    const char *complaint = smew_stream_complaint(event);
    stream->is_hopeless = smew_json_is(problem, "type", "invalid_request_error") ||
                          smew_json_is(problem, "code", "insufficient_quota");
    return smew_fail(error, SMEW_ERROR_MODEL, "The provider failed while it answered: %s",
                     complaint ? complaint : "it gave no reason.");
}

/* Blank text waits for the first word, so that it does not rule out a retry. */
static void give_words(SmewStream *stream, size_t added_from)
{
    const GString *text = stream->draft.text;
    size_t from = added_from;
    if (stream->words_given == 0)
        from += strspn(text->str + from, " \t\r\n");
    if (from == text->len)
        return;
    stream->words_given = text->len;
    stream->on_words(text->str + from, stream->data);
}

static gboolean end_event(SmewStream *stream, GError **error)
{
    g_autofree char *text = g_strstrip(g_strdup(stream->event->str));
    g_string_truncate(stream->event, 0);
    if (*text == '\0' || g_str_equal(text, "[DONE]"))
        return TRUE;
    stream->saw_event = TRUE;

    /* Passing over a damaged event could take a piece out of a query. */
    g_autoptr(json_object) event = smew_json_parse(text, -1, MAX_DEPTH, NULL);
    if (event == NULL)
        return smew_fail(error, SMEW_ERROR_MODEL, "The provider sent an event that is not JSON.");
    if (smew_json_get(event, "error") != NULL)
        return fail_with_event(stream, event, error);

    SmewDraft *draft = &stream->draft;
    size_t known = draft->text->len;
    stream->provider->read_event(draft, event);
    draft->input_tokens = CLAMP(draft->input_tokens, 0, G_MAXINT32);
    draft->output_tokens = CLAMP(draft->output_tokens, 0, G_MAXINT32);
    give_words(stream, known);
    return draft->blocks->len <= MAX_BLOCKS ||
           give_up(stream, "The model's answer has more than 256 parts.", error);
}

/* Only `data` matters: both providers name an event's type inside it. */
static gboolean end_line(SmewStream *stream, GError **error)
{
    if (stream->line->len == 0)
        return end_event(stream, error);
    if (g_str_has_prefix(stream->line->str, "data:"))
        g_string_append_printf(stream->event, "%s\n", stream->line->str + strlen("data:"));
    g_string_truncate(stream->line, 0);
    return TRUE;
}

gboolean smew_stream_feed(SmewStream *stream, const char *bytes, size_t length, GError **error)
{
    stream->size += length;
    for (size_t i = 0; i < length; i++) {
        gboolean is_counted = bytes[i] == '\n' && stream->after_return;
        stream->after_return = bytes[i] == '\r';
        if (bytes[i] != '\r' && bytes[i] != '\n')
            g_string_append_c(stream->line, bytes[i]);
        else if (!is_counted && !end_line(stream, error))
            return FALSE;
        if (stream->line->len + stream->event->len > MAX_EVENT_BYTES)
            return give_up(stream, "The provider sent an event of more than 1 MB.", error);
    }
    return stream->size <= MAX_STREAM_BYTES ||
           give_up(stream, "The model's answer is longer than 64 MB.", error);
}

static gboolean check_whole(SmewStream *stream, GError **error)
{
    if (!stream->saw_event && stream->size > 0)
        return give_up(stream, "The reply was not a model's stream. Check model_url.", error);
    switch (stream->draft.finish) {
    case SMEW_FINISH_NONE:
        return smew_fail(error, SMEW_ERROR_MODEL, "The model's answer broke off before its end.");
    case SMEW_FINISH_LENGTH:
        return give_up(stream,
                       "The model ran out of room before its answer was whole. Ask something "
                       "narrower, or give the model a larger context.",
                       error);
    case SMEW_FINISH_DECLINED:
        return give_up(stream, "The model declined to finish its answer.", error);
    default:
        return TRUE;
    }
}

static json_object *calls_of(const SmewDraft *draft)
{
    json_object *calls = json_object_new_array();
    for (guint i = 0; i < draft->blocks->len; i++) {
        const SmewBlock *block = draft->blocks->pdata[i];
        if (block->kind != SMEW_BLOCK_CALL)
            continue;
        json_object *call = smew_json_push(calls, json_object_new_object());
        g_autofree char *made_up = g_strdup_printf("c%08x", g_random_int());
        smew_json_set_text(call, "id", block->id && *block->id ? block->id : made_up);
        smew_json_set_text(call, "name", block->name ? block->name : "unnamed");
        smew_json_set_text(call, "arguments", block->body->len ? block->body->str : "{}");
    }
    return calls;
}

json_object *smew_stream_finish(SmewStream *stream, GError **error)
{
    /* Some servers leave out the last event's blank line. */
    if (!smew_stream_feed(stream, "\n\n", stream->saw_event ? 2 : 0, error) ||
        !check_whole(stream, error))
        return NULL;
    json_object *message = json_object_new_object();
    smew_json_set_text(message, "role", "assistant");
    smew_json_set_text(message, "text", stream->words_given ? stream->draft.text->str : "");
    smew_json_set(message, "calls", calls_of(&stream->draft));
    if (stream->provider->blocks != NULL)
        smew_json_set(message, "blocks", stream->provider->blocks(&stream->draft));
    return message;
}

const SmewDraft *smew_stream_draft(const SmewStream *stream)
{
    return &stream->draft;
}

gboolean smew_stream_may_retry(const SmewStream *stream)
{
    return !stream->is_hopeless && stream->words_given == 0;
}
