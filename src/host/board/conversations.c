#include "host/board/conversations.h"

#include "host/board/board.h"
#include "host/board/records.h"

#define HEADING "conversation"

/* A record that belongs to a conversation. */
typedef struct {
    const char *conversation, *id;
    json_object *record;
} Part;

/* The answers that are being made, for any page of this process. */
static GMutex answering_lock;
static GHashTable *answering; /* SmewTask to its conversation's id; NULL while there are none */

void smew_conversation_watch(const char *conversation, SmewTask *task)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&answering_lock);
    if (answering == NULL)
        answering = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_hash_table_insert(answering, task, g_strdup(conversation));
}

void smew_conversation_unwatch(SmewTask *task)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&answering_lock);
    g_hash_table_remove(answering, task);
    if (g_hash_table_size(answering) == 0)
        g_clear_pointer(&answering, g_hash_table_unref);
}

static void cancel_if_of(gpointer task, gpointer conversation, gpointer removed)
{
    if (g_str_equal(conversation, removed))
        smew_task_cancel(task);
}

static void stop_answers(const char *conversation)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&answering_lock);
    if (answering != NULL)
        g_hash_table_foreach(answering, cancel_if_of, (gpointer)conversation);
}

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

json_object *smew_conversation_start(SmewState *state, const char *question, GError **error)
{
    g_autofree char *id = g_uuid_string_random();
    g_autoptr(json_object) heading = json_object_new_object();
    smew_json_set_text(heading, "id", id);
    smew_record_set_title(heading, question);
    return smew_record_put(state, HEADING, id, heading, error);
}

json_object *smew_conversation_turns(SmewState *state, const char *conversation, GError **error)
{
    return parts_of(state, "turn", conversation, error);
}

/* In a transaction, so that a conversation removed meanwhile leaves no rows behind. */
static gboolean put_turn(SmewState *state, gpointer data, GError **error)
{
    const Part *turn = data;
    g_autofree char *kind = kind_of("turn", turn->conversation);
    g_autoptr(json_object) heading = smew_record_get(state, HEADING, turn->conversation, error);
    if (heading == NULL)
        return FALSE;
    smew_json_set_int(heading, "asked_at", g_get_real_time() / 1000);
    return smew_state_put(state, kind, turn->id, turn->record, error) &&
           smew_state_put(state, HEADING, turn->conversation, heading, error);
}

gboolean smew_conversation_keep_turn(SmewState *state, const char *conversation, const char *id,
                                     json_object *turn, GError **error)
{
    return smew_state_transact(state, put_turn, &(Part){conversation, id, turn}, error);
}

/* One from the first release has no date but that of its last change. */
static json_object *headings(SmewState *state, GError **error)
{
    json_object *all = smew_record_list(state, HEADING, error);
    SMEW_JSON_EACH (heading, all)
        smew_json_set_int(heading, "asked_at",
                          smew_json_int(heading, "asked_at", smew_json_int(heading, "updated", 0)));
    return all;
}

static gboolean holds(json_object *record, const char *key, const char *wanted)
{
    const char *text = smew_json_text(record, key);
    g_autofree char *folded = text ? g_utf8_casefold(text, -1) : NULL;
    return folded != NULL && strstr(folded, wanted) != NULL;
}

static gboolean mentions(SmewState *state, json_object *heading, const char *wanted)
{
    if (holds(heading, "title", wanted))
        return TRUE;
    g_autoptr(json_object) turns = parts_of(state, "turn", smew_json_text(heading, "id"), NULL);
    gboolean found = FALSE;
    SMEW_JSON_EACH (turn, turns) {
        found = found || holds(turn, "question", wanted);
        SMEW_JSON_EACH (part, smew_json_get(turn, "parts"))
            found = found || holds(part, "text", wanted) || holds(part, "sql", wanted);
    }
    return found;
}

/* With `text`, only those whose title, questions, answers or SQL hold it. */
json_object *smew_board_conversations(const SmewVisit *visit, GError **error)
{
    const char *text = smew_json_text(visit->body, "text");
    g_autofree char *wanted = text ? g_utf8_casefold(text, -1) : NULL;
    json_object *all = headings(visit->call->state, error);
    for (size_t i = smew_json_length(all); wanted != NULL && i-- > 0;)
        if (!mentions(visit->call->state, smew_json_at(all, i), wanted))
            json_object_array_del_idx(all, i, 1);
    return all;
}

json_object *smew_board_conversation(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    g_autoptr(json_object) whole = smew_record_get(state, HEADING, visit->id, error);
    if (whole == NULL ||
        !smew_json_set(whole, "turns", parts_of(state, "turn", visit->id, error)) ||
        !smew_json_set(whole, "chips", parts_of(state, "chip", visit->id, error)))
        return NULL;
    return g_steal_pointer(&whole);
}

static gboolean put_title(SmewState *state, gpointer data, GError **error)
{
    const SmewVisit *visit = data;
    g_autoptr(json_object) all = headings(state, error);
    SMEW_JSON_EACH (heading, all) {
        if (!smew_json_is(heading, "id", visit->id))
            continue;
        smew_record_set_title(heading, smew_json_text(visit->body, "title"));
        json_object_object_del(heading, "updated");
        return smew_state_put(state, HEADING, visit->id, heading, error);
    }
    return all && smew_fail(error, SMEW_ERROR_INPUT, "This conversation has been removed.");
}

json_object *smew_board_rename_conversation(const SmewVisit *visit, GError **error)
{
    if (visit->id == NULL || smew_json_text(visit->body, "title") == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A new name needs an `id` and a `title`.");
    return smew_state_transact(visit->call->state, put_title, (gpointer)visit, error)
               ? json_object_new_object()
               : NULL;
}

static gboolean put_chip(SmewState *state, gpointer data, GError **error)
{
    const Part *given = data;
    g_autofree char *kind = kind_of("chip", given->conversation);
    g_autoptr(json_object) heading = smew_record_get(state, HEADING, given->conversation, error);
    g_autoptr(json_object) earlier = smew_state_get(state, kind, given->id, NULL);
    g_autoptr(json_object) chip = earlier ? json_object_get(earlier) : json_object_new_object();
    smew_record_take(chip, given->record, "artifact");
    smew_record_take(chip, given->record, "chart");
    return heading != NULL && smew_state_put(state, kind, given->id, chip, error);
}

json_object *smew_board_keep_chip(const SmewVisit *visit, GError **error)
{
    Part chip = {smew_json_text(visit->body, "conversation"), visit->id, visit->body};
    if (chip.conversation == NULL || chip.id == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "A chip needs an `id` and a `conversation`.");
    return smew_state_transact(visit->call->state, put_chip, &chip, error)
               ? json_object_new_object()
               : NULL;
}

static gboolean remove_whole(SmewState *state, gpointer id, GError **error)
{
    g_autofree char *turns = kind_of("turn", id), *chips = kind_of("chip", id);
    return smew_record_remove_all(state, turns, error) &&
           smew_record_remove_all(state, chips, error) &&
           smew_state_remove(state, "draft", id, error) &&
           smew_state_remove(state, HEADING, id, error);
}

json_object *smew_board_remove_conversation(const SmewVisit *visit, GError **error)
{
    SmewState *state = visit->call->state;
    g_autoptr(json_object) heading = smew_record_get(state, HEADING, visit->id, error);
    if (heading == NULL || !smew_state_transact(state, remove_whole, (gpointer)visit->id, error))
        return NULL;
    stop_answers(visit->id);
    return g_steal_pointer(&heading);
}
