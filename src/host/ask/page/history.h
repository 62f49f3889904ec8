/* history.h: a request's `messages`, as the ask loop's. The server keeps nothing between requests:
 * the steps that led to a call travel in the call's `extra_state`, and come back with its results.
 * All of it is the client's word, so no SQL in it is run. */
#pragma once
#include "base/error.h"

typedef struct {
    gboolean is_blind;     /* set by the caller: the messages may hold no cell value */
    json_object *messages; /* see host/ask/messages.h; ends with a question or with results */
    json_object *kept;     /* {name: answer}, for host/ask/page/kept.h */
    json_object *fresh;    /* [answer]: the results that this request brings */
} SmewHistory;

void smew_history_clear(SmewHistory *history);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewHistory, smew_history_clear)

/* Fills the rest of a zeroed `history`; clear it either way. Fails with SMEW_ERROR_INPUT. */
gboolean smew_history_read(SmewHistory *history, json_object *entries, GError **error);

/* The `extra_state` for a call that the messages, from index `first` on, led to. Owned. */
json_object *smew_history_state(const SmewHistory *history, size_t first);
