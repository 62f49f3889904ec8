/* events.h: what the ask loop does, as OpenBB's server-sent events. Each borrows its arguments. */
#pragma once
#include "doors/http/route.h"

/* `kind` is "INFO", "WARNING" or "ERROR". `sql` may be NULL. */
void smew_events_status(SmewExchange *exchange, const char *kind, const char *message,
                        const char *sql);

void smew_events_notes(SmewExchange *exchange, json_object *notes);
void smew_events_words(SmewExchange *exchange, const char *text);

/* {sql, notes, result} as warnings and a table; {sql, error} as a warning. */
void smew_events_answer(SmewExchange *exchange, json_object *answer);

/* `chart` is as smew_ask_page() gives it. */
void smew_events_chart(SmewExchange *exchange, json_object *chart);
