/* history.h: what was run from the editor. */
#pragma once
#include "host/state/state.h"

/* Puts `sql` last, and forgets the oldest past a limit. A state that fails loses only this. */
void smew_history_add(SmewState *state, const char *sql, gboolean failed);
