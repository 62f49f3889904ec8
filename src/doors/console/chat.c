/* Questions, and the conversations that keep their answers. */
#include "doors/console/console.h"
#include "doors/console/records.h"
#include "host/ask/ask.h"

/* A record that belongs to a conversation. */
typedef struct {
    const char *conversation, *kind, *id;
    json_object *record;
} Part;

static char *kind_of(const char *part, const char *conversation)
{
    return g_strconcat(part, "/", conversation, NULL);
}

static json_object *parts_of(SmewState *state, const char *part, const char *conversation,
                             GError **error)
{
    g_autofree char *kind = kind_of(part, conversation);
    return smew_record_list(state, kind, error);
}

/* In a transaction, so that a conversation removed meanwhile leaves no rows behind. Writing the
 * heading again moves it to the top of the list. */
static gboolean put_part(SmewState *state, gpointer data, GError **error)
{
    const Part *part = data;
    g_autofree char *kind = kind_of(part->kind, part->conversation);
    g_autoptr(json_object) heading =
        smew_record_get(state, "conversation", part->conversation, error);
    return heading != NULL && smew_state_put(state, kind, part->id, part->record, error) &&
           smew_state_put(state, "conversation", part->conversation, heading, error);
}

static gboolean remove_parts(SmewState *state, const char *part, const char *conversation,
                             GError **error)
{
    static const char *const few_members[] = {"title", NULL};
    g_autofree char *kind = kind_of(part, conversation);
    g_autoptr(json_object) entries = smew_state_list(state, kind, few_members, error);
    SMEW_JSON_EACH (entry, entries)
        if (!smew_state_remove(state, kind, smew_json_text(entry, "id"), error))
            return FALSE;
    return entries != NULL;
}

static gboolean remove_whole(SmewState *state, gpointer id, GError **error)
{
    return remove_parts(state, "turn", id, error) && remove_parts(state, "chip", id, error) &&
           smew_state_remove(state, "conversation", id, error);
}

static json_object *start_conversation(SmewState *state, const char *question, GError **error)
{
    g_autofree char *id = g_uuid_string_random();
    g_autoptr(json_object) heading = json_object_new_object();
    smew_json_set_text(heading, "id", id);
    smew_record_set_title(heading, question);
    return smew_record_put(state, "conversation", id, heading, error);
}

/* Stands for a turn until it ends, so that the question outlasts a server that is killed.
 * A state that cannot be written is reported then. */
static void keep_question(SmewState *state, Part turn, const char *question)
{
    g_autoptr(json_object) record = turn.record = json_object_new_object();
    smew_json_set_text(record, "question", question);
    smew_json_set(record, "parts", json_object_new_array());
    json_object *unfinished = smew_json_set(record, "error", json_object_new_object());
    smew_json_set_text(unfinished, "code", "unfinished");
    smew_json_set_text(unfinished, "message", "This answer was not finished.");
    g_autoptr(GError) unkept = NULL;
    smew_state_transact(state, put_part, &turn, &unkept);
}

static void relay(json_object *event, gpointer exchange)
{
    smew_http_send_event(exchange, NULL, event);
}

static void announce(SmewExchange *exchange, const Part *turn)
{
    g_autoptr(json_object) event = json_object_new_object();
    smew_json_set_text(event, "type", "started");
    smew_json_set_text(event, "conversation", turn->conversation);
    smew_json_set_text(event, "turn", turn->id);
    relay(event, exchange);
}

json_object *smew_console_ask(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    SmewQuestion question = {.question = smew_json_text(visit->body, "question"),
                             .scope = smew_json_get(visit->body, "scope"),
                             .listener = relay,
                             .data = visit->exchange};
    if (question.question == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no `question`.");
    if (!smew_ask_is_ready(visit->call->access.settings, error))
        return NULL;
    g_autoptr(json_object) heading = visit->id
                                         ? smew_record_get(state, "conversation", visit->id, error)
                                         : start_conversation(state, question.question, error);
    g_autofree char *turn_id = g_uuid_string_random();
    Part part = {.conversation = smew_json_text(heading, "id"), .kind = "turn", .id = turn_id};
    g_autoptr(json_object) history =
        heading ? parts_of(state, "turn", part.conversation, error) : NULL;
    if (history == NULL)
        return NULL;

    keep_question(state, part, question.question);
    announce(visit->exchange, &part);
    question.history = history;
    part.record = smew_ask(visit->call, &question);
    smew_json_set_text(part.record, "scope_table", smew_json_text(question.scope, "table"));
    g_autoptr(GError) unkept = NULL;
    if (!smew_state_transact(state, put_part, &part, &unkept))
        smew_notes_add(smew_notes_of(part.record), "not_kept", "This answer was not kept. %s",
                       unkept->message);
    /* The page has had the parts as events. */
    json_object_object_del(part.record, "parts");
    return part.record;
}

json_object *smew_console_starters(const SmewVisit *visit, GError **error)
{
    return smew_ask_starters(visit->call, smew_json_get(visit->body, "scope"), relay,
                             visit->exchange, error);
}

json_object *smew_console_conversations(const SmewVisit *visit, GError **error)
{
    return smew_record_list(visit->call->state, "conversation", error);
}

json_object *smew_console_conversation(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    g_autoptr(json_object) whole = smew_record_get(state, "conversation", visit->id, error);
    if (whole == NULL ||
        !smew_json_set(whole, "turns", parts_of(state, "turn", visit->id, error)) ||
        !smew_json_set(whole, "chips", parts_of(state, "chip", visit->id, error)))
        return NULL;
    return g_steal_pointer(&whole);
}

json_object *smew_console_keep_chip(const SmewVisit *visit, GError **error)
{
    Part chip = {.conversation = smew_json_text(visit->body, "conversation"),
                 .kind = "chip",
                 .id = visit->id,
                 .record = json_object_new_object()};
    g_autoptr(json_object) record = chip.record;
    smew_json_set_text(record, "artifact", smew_json_text(visit->body, "artifact"));
    if (chip.conversation == NULL || chip.id == NULL || !smew_json_text(record, "artifact"))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "A chip needs an `id`, a `conversation` and an `artifact`.");
    if (!smew_state_transact(visit->call->state, put_part, &chip, error))
        return NULL;
    return g_steal_pointer(&record);
}

json_object *smew_console_remove_conversation(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    g_autoptr(json_object) heading = smew_record_get(state, "conversation", visit->id, error);
    if (heading == NULL || !smew_state_transact(state, remove_whole, (gpointer)visit->id, error))
        return NULL;
    return g_steal_pointer(&heading);
}
