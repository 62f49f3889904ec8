/* steps.h: the queries that a model has named during one question. A later query gets those that it
 * reads as its first CTEs. So it passes the gate whole, takes the reader's filter as any other
 * does, can be pinned or run again alone, and leaves nothing in the project. */
#pragma once
#include "host/ask/desk.h"

/* `sql` with the steps that it reads; unchanged if the gate refuses it. Owned. */
char *smew_ask_steps_expand(SmewDesk *desk, const char *sql);

/* Adds a step, or replaces one. Fails with SMEW_ERROR_INPUT, in words for the model. */
gboolean smew_ask_steps_keep(SmewDesk *desk, const char *name, const char *sql, GError **error);
