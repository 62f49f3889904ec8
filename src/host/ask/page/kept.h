/* kept.h: a page's result as a table that later SQL can read. It is a view over literals, made anew
 * from each request's history, so the server stores nothing and no conversation sees another's. */
#pragma once
#include "host/ask/desk.h"

/* client_sql_ and the djb2 hash of the SQL's UTF-16 units in base 36, as Rita names it. Owned. */
char *smew_kept_name(const char *sql);

/* The type for column `index` of `rows`: `declared` (may be NULL) where values read back as that,
 * or else one that the values show. Borrowed, from `declared` or for ever. */
const char *smew_kept_type(const char *declared, json_object *rows, size_t index);

/* Adds `answer`, {sql?, sql_is_blind?, notes, result: Table}, as the view `name`. The notes then
 * come with every query that reads it. */
void smew_kept_add(SmewDesk *desk, const char *name, json_object *answer);
