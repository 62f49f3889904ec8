/* stream.h: a provider's streamed answer, read as it arrives. Failures are SMEW_ERROR_MODEL.
 *
 *   bytes, split anywhere -> lines -> server-sent events -> the provider's blocks -> one message */
#pragma once
#include "host/ask/model/provider.h"

typedef struct SmewStream SmewStream;

/* Takes more of the model's words, borrowed. */
typedef void (*SmewWordsFunc)(const char *text, gpointer data);

SmewStream *smew_stream_new(const SmewProvider *provider, SmewWordsFunc on_words, gpointer data);
void smew_stream_free(SmewStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewStream, smew_stream_free)

/* After a failure, feed it no more. */
gboolean smew_stream_feed(SmewStream *stream, const char *bytes, size_t length, GError **error);

/* The assistant's message (see SmewPrompt), owned. An answer that is not whole is a failure, so
 * none of its calls can run. */
json_object *smew_stream_finish(SmewStream *stream, GError **error);

/* What has been read so far. Borrowed. */
const SmewDraft *smew_stream_draft(const SmewStream *stream);

/* Whether it failed in a way that may pass, with no words given out that a retry would repeat. */
gboolean smew_stream_may_retry(const SmewStream *stream);
