/* functions.h: which scalar, aggregate and window functions a query may call. Each of the engine's
 * has been judged, and any other is turned away, so a new engine brings in none unseen. */
#pragma once
#include "base/error.h"

typedef enum {
    SMEW_FUNCTION_HARMLESS,
    SMEW_FUNCTION_INTERNAL,
    SMEW_FUNCTION_UNJUDGED
} SmewJudgement;

SmewJudgement smew_gate_judgement(const char *function);

/* Fails with SMEW_ERROR_QUERY_REFUSED for an internal function. An unjudged one is most often a
 * slip, and fails as it would in the engine: with SMEW_ERROR_QUERY_FAILED, and the nearest names.
 */
gboolean smew_gate_allows_function(const char *function, GError **error);
