/* hints.h: the way from the engine's complaint to the mended query. */
#pragma once
#include "host/session/session.h"

/* Adds to the message of a query that failed, where smew knows more than the engine. */
void smew_hints_add(const SmewSession *session, GError **error);
