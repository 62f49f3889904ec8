/* records.h: what the console keeps in the state, by kind:
 *
 *   conversation   {title}
 *   turn/ID        a turn of conversation ID as smew_ask() gave it, with {scope_table}
 *   chip/ID        {artifact}: the one made from a turn's Nth answer, under the id TURN/N
 *   pin            {title, sql, scope_table, place}
 *   console        under the id "filter": {conditions}, the filter bar */
#pragma once
#include "host/state/state.h"

/* The record with its `id`, owned. Fails with SMEW_ERROR_INPUT when there is none. */
json_object *smew_record_get(SmewState *state, const char *kind, const char *id, GError **error);

/* Every record of a kind, each with its `id`, oldest change first. Owned. */
json_object *smew_record_list(SmewState *state, const char *kind, GError **error);

/* Stores `record` (borrowed), and gives a new reference to it. */
json_object *smew_record_put(SmewState *state, const char *kind, const char *id,
                             json_object *record, GError **error);

/* Sets `title`, on one line and cut to a heading's length. */
void smew_record_set_title(json_object *record, const char *title);
