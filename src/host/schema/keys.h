/* keys.h: how the tables join. */
#pragma once
#include "host/schema/survey.h"

/* Fills the `references` of each of `surveys`: from _smew/tables.ini, else as a database declares
 * them, else inferred. A line of tables.ini that names nothing real gets a note. */
void smew_keys_find(GPtrArray *surveys, json_object *notes);

/* The columns that identify a row of the table, declared or inferred. The array is the caller's,
 * and borrows its strings. */
GPtrArray *smew_keys_primary(const SmewSurvey *survey);
