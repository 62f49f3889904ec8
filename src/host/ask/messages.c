#include "host/ask/messages.h"
#include "host/ask/excerpt.h"

enum { MAX_HISTORY_BYTES = 48000 };

static json_object *last_of(json_object *messages)
{
    return smew_json_at(messages, smew_json_length(messages) - 1);
}

json_object *smew_messages_add(json_object *messages, const char *role, const char *text)
{
    json_object *message = smew_json_push(messages, json_object_new_object());
    smew_json_set_text(message, "role", role);
    smew_json_set_text(message, "text", text);
    return message;
}

/* Some providers take only ids of nine letters and digits. They are counted, not random, so that
 * the same history gives the same prompt, which providers cache. */
static char *next_id(json_object *messages)
{
    guint64 number = 0;
    for (size_t i = smew_json_length(messages); i-- > 0;) {
        const char *id = smew_json_text(smew_json_at(messages, i), "id");
        if (id && *id == 'h' &&
            g_ascii_string_to_unsigned(id + 1, 10, 0, G_MAXINT32, &number, NULL))
            break;
    }
    return g_strdup_printf("h%08" G_GUINT64_FORMAT, number + 1);
}

json_object *smew_messages_add_call(json_object *messages, const char *name, json_object *arguments)
{
    json_object *message = last_of(messages);
    if (!smew_json_is(message, "role", "assistant"))
        message = smew_messages_add(messages, "assistant", "");
    json_object *calls = smew_json_set(message, "calls", json_object_new_array());
    json_object *call = smew_json_push(calls, json_object_new_object());
    g_autofree char *id = next_id(messages);
    smew_json_set_text(call, "id", id);
    smew_json_set_text(call, "name", name);
    smew_json_set_text(call, "arguments", smew_json_print(arguments));
    return call;
}

json_object *smew_messages_answer(json_object *messages, json_object *call, const char *text,
                                  gboolean failed)
{
    json_object *message = smew_messages_add(messages, "tool", text);
    smew_json_set_text(message, "id", smew_json_text(call, "id"));
    smew_json_set_bool(message, "failed", failed);
    return message;
}

/* Keeps the latest whole turns that fit, and always the very last. */
static void forget_oldest(json_object *messages)
{
    size_t count = smew_json_length(messages), keep_from = count, bytes = 0;
    for (size_t i = count; i-- > 0;) {
        json_object *message = smew_json_at(messages, i);
        bytes += smew_json_size(message);
        if (bytes > MAX_HISTORY_BYTES && keep_from < count)
            break;
        if (smew_json_is(message, "role", "user"))
            keep_from = i;
    }
    if (keep_from > 0)
        json_object_array_del_idx(messages, 0, keep_from);
}

void smew_messages_ask(json_object *messages, const char *question)
{
    json_object *last = last_of(messages);
    if (last != NULL && !smew_json_is(last, "role", "assistant"))
        smew_messages_add(messages, "assistant", "(No more was said.)");
    forget_oldest(messages);
    smew_messages_add(messages, "user", question);
}

void smew_messages_replay(json_object *messages, json_object *turn, gboolean is_blind)
{
    if (smew_json_text(turn, "question") == NULL)
        return;
    smew_messages_ask(messages, smew_json_text(turn, "question"));
    if (is_blind && !smew_json_is(turn, "model_sees", "schema"))
        return;
    SMEW_JSON_EACH (part, smew_json_get(turn, "parts")) {
        if (smew_json_is(part, "type", "text")) {
            smew_messages_add(messages, "assistant", smew_json_text(part, "text"));
        } else if (smew_json_is(part, "type", "answer")) {
            g_autoptr(json_object) arguments = json_object_new_object();
            smew_json_set_text(arguments, "sql", smew_json_text(part, "sql"));
            g_autofree char *excerpt = is_blind ? smew_excerpt_blind(part) : smew_excerpt(part);
            smew_messages_answer(messages, smew_messages_add_call(messages, "query", arguments),
                                 excerpt, smew_json_get(part, "error") != NULL);
        }
    }
}

int smew_messages_steps(json_object *messages)
{
    int steps = 0;
    SMEW_JSON_EACH (message, messages)
        steps = smew_json_is(message, "role", "user")
                    ? 0
                    : steps + smew_json_is(message, "role", "assistant");
    return steps;
}
