#include "host/ask/model/stream.h"
#include "host/ask/model/aside.h"
#include "host/ask/model/refusal.h"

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
    GString *words; /* the draft's text, without thinking */
    SmewAside aside;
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
        .words = g_string_new(NULL),
        .draft = {.blocks = g_ptr_array_new_with_free_func(free_block),
                  .text = g_string_new(NULL),
                  .extras = json_object_new_object()},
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
    g_string_free(stream->words, TRUE);
    json_object_put(stream->draft.extras);
    g_free(stream->draft.finish_reason);
    g_ptr_array_unref(stream->draft.blocks);
    g_free(stream);
}

static gboolean give_up(SmewStream *stream, const char *message, GError **error)
{
    stream->is_hopeless = TRUE;
    return smew_fail(error, SMEW_ERROR_MODEL, "%s", message);
}

static gboolean fail_with_event(SmewStream *stream, json_object *event, GError **error)
{
    json_object *problem = smew_refusal_problem(event);
    g_autofree char *complaint = smew_refusal_reason(event);
    stream->is_hopeless = smew_json_is(problem, "type", "invalid_request_error") ||
                          smew_json_is(problem, "code", "insufficient_quota");
    return smew_fail(error, SMEW_ERROR_MODEL, "The provider failed while it answered: %s",
                     complaint ? complaint : "it gave no reason.");
}

/* Blank text waits for the first word, so that it does not rule out a retry. */
static void give_words(SmewStream *stream, gboolean is_whole)
{
    GString *text = stream->words;
    size_t from = text->len;
    smew_aside_strip(&stream->aside, stream->draft.text, is_whole, text);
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
    if (smew_refusal_problem(event) != NULL)
        return fail_with_event(stream, event, error);

    SmewDraft *draft = &stream->draft;
    stream->provider->read_event(draft, event);
    draft->input_tokens = CLAMP(draft->input_tokens, 0, G_MAXINT32);
    draft->output_tokens = CLAMP(draft->output_tokens, 0, G_MAXINT32);
    give_words(stream, FALSE);
    return draft->blocks->len <= MAX_BLOCKS ||
           give_up(stream, "The model's answer has more than 256 parts.", error);
}

/* Only `data` matters: the providers name an event's type inside it. */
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
    case SMEW_FINISH_ABORTED:
        stream->is_hopeless = TRUE;
        return smew_fail(error, SMEW_ERROR_MODEL, "%s (%s).",
                         stream->draft.finish == SMEW_FINISH_DECLINED
                             ? "The model declined to finish its answer"
                             : "The provider ended the answer before it was whole",
                         stream->draft.finish_reason);
    default:
        return TRUE;
    }
}

static json_object *calls_of(SmewDraft *draft)
{
    json_object *calls = json_object_new_array();
    for (guint i = 0; i < draft->blocks->len; i++) {
        SmewBlock *block = draft->blocks->pdata[i];
        if (block->kind != SMEW_BLOCK_CALL)
            continue;
        json_object *call = smew_json_push(calls, json_object_new_object());
        if (block->id == NULL || *block->id == '\0') {
            g_free(block->id);
            block->id = g_strdup_printf("c%08x", g_random_int());
        }
        smew_json_set_text(call, "id", block->id);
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
    give_words(stream, TRUE);
    json_object *message = json_object_new_object();
    smew_json_set_text(message, "role", "assistant");
    smew_json_set_text(message, "text", stream->words_given ? stream->words->str : "");
    smew_json_set(message, "calls", calls_of(&stream->draft));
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
