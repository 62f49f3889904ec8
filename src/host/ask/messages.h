/* messages.h: a conversation as a model is sent it: an array in the form of SmewPrompt's
 * `messages`. Each function that adds a message gives it, borrowed. */
#pragma once
#include "base/json.h"

/* `role` is "user" or "assistant". */
json_object *smew_messages_add(json_object *messages, const char *role, const char *text);

/* Adds a call to the assistant's last message, or to a new one, and gives the call. */
json_object *smew_messages_add_call(json_object *messages, const char *name,
                                    json_object *arguments);

/* Adds the answer to `call`. */
json_object *smew_messages_answer(json_object *messages, json_object *call, const char *text,
                                  gboolean failed);

/* Adds a new question. First closes a turn that ended without words, and drops the oldest turns
 * of a conversation that has grown long. */
void smew_messages_ask(json_object *messages, const char *question);

/* Adds a turn of smew_ask(). Its rows are read again; its SQL is not run. When `is_blind`, no rows
 * are, and a turn in which the model saw cells gives only its question. */
void smew_messages_replay(json_object *messages, json_object *turn, gboolean is_blind);

/* How many steps the model has taken on the last question. */
int smew_messages_steps(json_object *messages);
