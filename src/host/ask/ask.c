#include "host/ask/ask.h"
#include "host/ask/loop.h"
#include "host/ask/messages.h"
#include "host/ask/model/endpoint.h"
#include "host/ask/model/model.h"

gboolean smew_ask_is_ready(const SmewSettings *settings, GError **error)
{
    if (!smew_desk_check_settings(settings, error))
        return FALSE;
    g_autoptr(SmewEndpoint) endpoint = smew_endpoint_new(settings, error);
    return endpoint != NULL;
}

char *smew_ask_reach(const SmewSettings *settings, SmewTask *task, GError **error)
{
    if (!smew_desk_check_settings(settings, error))
        return NULL;
    g_autoptr(SmewModel) model = smew_model_open(settings, task, error);
    return model ? smew_model_reach(model, error) : NULL;
}

static gboolean answer(SmewCall *call, const SmewQuestion *question, json_object *turn,
                       GError **error)
{
    const char *text = smew_json_text(turn, "question");
    if (text == NULL || text[strspn(text, " \t\r\n")] == '\0')
        return smew_fail(error, SMEW_ERROR_INPUT, "The question is empty.");
    if (!smew_ask_is_ready(call->access.settings, error))
        return FALSE;
    g_autoptr(SmewDesk) desk = smew_desk_open(call, question->scope, error);
    if (desk == NULL || !smew_desk_check(desk, error))
        return FALSE;

    g_autoptr(json_object) messages = json_object_new_array();
    SMEW_JSON_EACH (earlier, question->history)
        smew_messages_replay(messages, earlier, desk->is_blind);
    smew_messages_ask(messages, text);
    SmewLoop loop = {
        .desk = desk, .messages = messages, .listener = question->listener, .data = question->data};
    return smew_loop_run(&loop, turn, error);
}

json_object *smew_ask(SmewCall *call, const SmewQuestion *question)
{
    json_object *turn = smew_loop_new_turn(question->question);
    g_autoptr(GError) error = NULL;
    if (!answer(call, question, turn, &error))
        smew_json_set(turn, "error", smew_error_to_json(error));
    return turn;
}

char *smew_ask_instructions(SmewCall *call, GError **error)
{
    g_autoptr(SmewDesk) desk = smew_desk_open(call, NULL, error);
    g_autoptr(json_object) notes = json_object_new_array();
    g_autofree char *tables = desk ? smew_desk_describe(desk, notes, error) : NULL;
    return tables ? smew_loop_instructions(desk, FALSE, tables) : NULL;
}
