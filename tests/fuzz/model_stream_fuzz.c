/* A provider's stream reads the same however the network splits it, and whatever it gives can be
 * sent back as the next request. */
/* Links: smew_host */
#include "host/ask/model/stream.h"

static void keep_words(const char *text, gpointer words)
{
    g_string_append(words, text);
}

static void send_back(const SmewProvider *provider, json_object *message)
{
    g_autoptr(json_object) messages = json_object_new_array();
    smew_json_push(messages, json_object_get(message));
    SmewPrompt prompt = {.instructions = "", .messages = messages};
    g_autoptr(json_object) body = provider->request("model", &prompt, NULL);
    g_assert(smew_json_get(body, "messages") != NULL || smew_json_get(body, "input") != NULL);
}

/* All that a caller learns from the stream, but for the ids that it makes up. */
static char *outcome(const SmewProvider *provider, const char *bytes, size_t size, size_t piece)
{
    GString *out = g_string_new(NULL);
    g_autoptr(SmewStream) stream = smew_stream_new(provider, keep_words, out);
    g_autoptr(GError) error = NULL;
    for (size_t at = 0; at < size && error == NULL; at += piece)
        smew_stream_feed(stream, bytes + at, MIN(piece, size - at), &error);
    g_autoptr(json_object) message = error ? NULL : smew_stream_finish(stream, &error);
    g_assert((message == NULL) != (error == NULL));
    if (error != NULL)
        return g_string_free(g_string_append(out, error->message), FALSE);

    g_assert(smew_stream_draft(stream)->finish == SMEW_FINISH_WHOLE);
    SMEW_JSON_EACH (call, smew_json_get(message, "calls"))
        g_string_append_printf(out, "\n%s(%s)", smew_json_text(call, "name"),
                               smew_json_text(call, "arguments"));
    send_back(provider, message);
    return g_string_free(out, FALSE);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (const SmewProvider *const *provider = smew_providers; *provider; provider++) {
        g_autofree char *whole = outcome(*provider, (const char *)data, size, size);
        g_autofree char *split = outcome(*provider, (const char *)data, size, 1 + size % 7);
        g_assert_cmpstr(whole, ==, split);
    }
    return 0;
}
