/* answers.h: a query's answer as a card takes it: web/console/server.ts has its members. */
#pragma once
#include "host/query/query.h"

/* Runs it. Gives {sql, notes, result, formats}, owned. */
json_object *smew_answer_of(SmewQuery *query, GError **error);

/* Runs it for its Table alone, owned. */
json_object *smew_answer_rows(SmewQuery *query, const SmewLimits *limits, GError **error);

/* Sets its `filter`, cut to a card's length. `words` may be NULL. */
void smew_answer_set_filter(json_object *answer, const char *words);

/* Sets its `scope`, if the query reads that table. Gives whether it does. */
gboolean smew_answer_set_scope(json_object *answer, const SmewQuery *query, json_object *scope);

/* Adds `lineage`, `formats` and `scope` to an answer that was run elsewhere, if it can. */
void smew_answer_describe(SmewCall *call, json_object *answer, json_object *scope);
