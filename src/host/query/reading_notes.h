/* reading_notes.h: of all that is known about how a query's tables were read, what bears on it. */
#pragma once
#include "host/query/query.h"

/* Adds the notes on the columns that the query reads, with those that many tables share as one.
 * `result` is its Table, or NULL. */
void smew_reading_notes_add(const SmewQuery *query, json_object *result, json_object *notes);
