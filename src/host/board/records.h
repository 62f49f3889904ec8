/* records.h: what the console keeps in the state, by kind:
 *
 *   conversation   {title, asked_at?}
 *   turn/ID        a turn of conversation ID as smew_ask() gave it, with {scope_table}; its
 *                  answers also have what host/board/answers.h describes
 *   chip/ID        {artifact?, chart?}: of a turn's Nth answer, under the id TURN/N
 *   pin            {title, sql, scope_table, place, chart?, ignores_filter?}
 *   history        {sql, failed}, under the digest of the SQL
 *   draft          {text}, under "sql", "ask" or a conversation's id
 *   console        under the id "filter": {conditions}, the filter bar
 *
 * A `chart` is the page's own: web/console/chart/choice.ts. */
#pragma once
#include "host/state/state.h"

/* The record with its `id`, owned. Fails with SMEW_ERROR_INPUT when there is none. */
json_object *smew_record_get(SmewState *state, const char *kind, const char *id, GError **error);

/* Every record of a kind, each with its `id` and `updated`, oldest change first. Owned. */
json_object *smew_record_list(SmewState *state, const char *kind, GError **error);

/* Stores `record` (borrowed), and gives a new reference to it. */
json_object *smew_record_put(SmewState *state, const char *kind, const char *id,
                             json_object *record, GError **error);

/* Sets `title`, on one line and cut to a heading's length. */
void smew_record_set_title(json_object *record, const char *title);

/* Removes every record of a kind. */
gboolean smew_record_remove_all(SmewState *state, const char *kind, GError **error);

/* Copies the member `key` of `from` if it has one, even null. */
void smew_record_take(json_object *record, json_object *from, const char *key);
