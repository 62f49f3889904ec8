/* Questions to the model, each kept as a turn while it is answered. */
#include "host/ask/ask.h"
#include "host/board/answers.h"
#include "host/board/board.h"
#include "host/board/conversations.h"
#include "host/board/filter.h"
#include "host/board/records.h"

typedef struct {
    const SmewVisit *visit;
    const char *conversation, *id;
    json_object *scope;
    /* Stands for the turn until it ends, so that what is done outlasts a server that is killed. */
    json_object *so_far;
    GString *words; /* that are not in it yet */
} Turn;

static gboolean keep(const Turn *turn, json_object *record, GError **error)
{
    smew_json_set_text(record, "scope_table", smew_json_text(turn->scope, "table"));
    return smew_conversation_keep_turn(turn->visit->call->state, turn->conversation, turn->id,
                                       record, error);
}

/* A state that cannot be written is reported when the turn ends. */
static void keep_so_far(const Turn *turn)
{
    g_autoptr(GError) unkept = NULL;
    keep(turn, turn->so_far, &unkept);
}

static json_object *unfinished(const char *question)
{
    json_object *record = json_object_new_object();
    smew_json_set_text(record, "question", question);
    smew_json_set(record, "parts", json_object_new_array());
    json_object *error = smew_json_set(record, "error", json_object_new_object());
    smew_json_set_text(error, "code", "unfinished");
    smew_json_set_text(error, "message", "This answer was not finished.");
    return record;
}

static void add_answer(Turn *turn, json_object *answer)
{
    json_object *parts = smew_json_get(turn->so_far, "parts");
    if (turn->words->len > 0) {
        json_object *words = smew_json_push(parts, json_object_new_object());
        smew_json_set_text(words, "type", "text");
        smew_json_set_text(words, "text", turn->words->str);
        g_string_truncate(turn->words, 0);
    }
    if (smew_json_get(answer, "result") != NULL)
        smew_answer_describe(turn->visit->call, answer, turn->scope);
    smew_json_push(parts, json_object_get(answer));
    keep_so_far(turn);
}

static void hear(json_object *event, gpointer data)
{
    Turn *turn = data;
    if (smew_json_is(event, "type", "text"))
        g_string_append(turn->words, smew_json_text(event, "text"));
    if (smew_json_is(event, "type", "answer"))
        add_answer(turn, event);
    turn->visit->send_event(event, turn->visit->listener);
}

static void announce(const Turn *turn)
{
    g_autoptr(json_object) event = json_object_new_object();
    smew_json_set_text(event, "type", "started");
    smew_json_set_text(event, "conversation", turn->conversation);
    smew_json_set_text(event, "turn", turn->id);
    turn->visit->send_event(event, turn->visit->listener);
}

static gboolean find_scope(const SmewVisit *visit, json_object **scope, GError **error)
{
    SmewCall *call = visit->call;
    g_autoptr(SmewTables) tables = smew_catalog_tables(call->catalog, &call->access, error);
    return tables != NULL && smew_filter_scope_of(tables, visit->body, scope, error);
}

json_object *smew_board_ask(const SmewVisit *visit, GError **error)
{
    SmewCall *call = visit->call;
    const char *question = smew_json_text(visit->body, "question");
    g_autoptr(json_object) scope = NULL;
    if (question == NULL)
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no `question`.");
    if (!smew_ask_is_ready(call->access.settings, error) || !find_scope(visit, &scope, error))
        return NULL;
    g_autoptr(json_object) heading =
        visit->id ? smew_record_get(call->state, "conversation", visit->id, error)
                  : smew_conversation_start(call->state, question, error);
    const char *conversation = smew_json_text(heading, "id");
    g_autoptr(json_object) history =
        heading ? smew_conversation_turns(call->state, conversation, error) : NULL;
    if (history == NULL)
        return NULL;

    g_autofree char *id = g_uuid_string_random();
    g_autoptr(json_object) so_far = unfinished(question);
    g_autoptr(GString) words = g_string_new(NULL);
    Turn turn = {visit, conversation, id, scope, so_far, words};
    smew_conversation_watch(conversation, call->access.task);
    keep_so_far(&turn);
    announce(&turn);
    json_object *record = smew_ask(call, &(SmewQuestion){question, history, scope, hear, &turn});
    smew_conversation_unwatch(call->access.task);
    g_autoptr(GError) unkept = NULL;
    if (!keep(&turn, record, &unkept))
        smew_notes_add(smew_notes_of(record), "not_kept", "This answer was not kept. %s",
                       unkept->message);
    /* The page has had the parts as events. */
    json_object_object_del(record, "parts");
    return record;
}

json_object *smew_board_starters(const SmewVisit *visit, GError **error)
{
    g_autoptr(json_object) scope = NULL;
    return find_scope(visit, &scope, error)
               ? smew_ask_starters(visit->call, scope, visit->send_event, visit->listener, error)
               : NULL;
}
