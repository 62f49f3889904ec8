/* hints.h: what to add to the engine's words so that the next try is right. */
#pragma once
#include "host/session/session.h"

/* When `error` is about an unknown column, adds the nearest columns of the session's tables. */
void smew_hints_add(const SmewSession *session, GError **error);
