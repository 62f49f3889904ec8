/* conversations.h: a conversation's heading, and the turns and chips that belong to it. */
#pragma once
#include "host/state/state.h"
#include "os/task.h"

/* Gives its heading, owned. */
json_object *smew_conversation_start(SmewState *state, const char *question, GError **error);

/* Oldest first, owned. */
json_object *smew_conversation_turns(SmewState *state, const char *conversation, GError **error);

/* Fails with SMEW_ERROR_INPUT when the conversation has been removed. */
gboolean smew_conversation_keep_turn(SmewState *state, const char *conversation, const char *id,
                                     json_object *turn, GError **error);

/* From the first call to the second, removing the conversation cancels `task`. */
void smew_conversation_watch(const char *conversation, SmewTask *task);
void smew_conversation_unwatch(SmewTask *task);
