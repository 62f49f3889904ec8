/* model.h: the operator's model, asked one step at a time, with retries. It belongs to one thread.
 * Failures are SMEW_ERROR_SERVICE_MISSING, SMEW_ERROR_MODEL or SMEW_ERROR_CANCELLED, and never
 * hold the key. */
#pragma once
#include "host/ask/model/stream.h"
#include "os/task.h"

typedef struct SmewModel SmewModel;

typedef struct {
    SmewWordsFunc on_words;
    SmewWordsFunc on_waiting; /* gets a sentence before each retry; may be NULL */
    gpointer data;
} SmewModelListener;

/* Borrows both. Sends nothing. */
SmewModel *smew_model_open(const SmewSettings *settings, SmewTask *task, GError **error);
void smew_model_free(SmewModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewModel, smew_model_free)

/* The model's next message (see SmewPrompt), owned. Takes from the prompt's messages the `blocks`
 * that the provider would refuse. */
json_object *smew_model_step(SmewModel *model, const SmewPrompt *prompt,
                             const SmewModelListener *listener, GError **error);

/* {input_tokens, output_tokens} of all its steps, as the provider counted them. Owned.
 * `model` may be NULL. */
json_object *smew_model_usage(const SmewModel *model);

/* Asks for the provider's list of models, and gives a line about it, owned. */
char *smew_model_reach(SmewModel *model, GError **error);
