/* clause.h: one `pick` or `range` of a scope, as SQL and as words. Every value becomes a literal
 * that fits its column's type. Failures are SMEW_ERROR_INPUT. */
#pragma once
#include "base/error.h"

/* Both grow as clauses are added. */
typedef struct {
    GString *sql, *words;
} SmewPhrase;

/* `described` is the column, {name, type}, as the engine gave it; with `sql` if it is computed. */
gboolean smew_clause_pick(SmewPhrase *phrase, json_object *described, json_object *values,
                          GError **error);

/* Either end may be NULL, but not both. */
gboolean smew_clause_range(SmewPhrase *phrase, json_object *described, json_object *min,
                           json_object *max, GError **error);
