/* ask.h: a question in words, answered by a model that writes SQL for the `query` tool.
 * Each function blocks its thread, and stops soon after the call's task is cancelled. */
#pragma once
#include "host/registry/tool.h"

/* Whether the operator has named a provider and a model, and given the key. Sends nothing. Fails
 * with SMEW_ERROR_SERVICE_MISSING, in words that say how to set one. */
gboolean smew_ask_is_ready(const SmewSettings *settings, GError **error);

/* The same, and then asks the provider for its list of models, which sends no data. Gives a line
 * for `smew doctor`, owned; or fails as above or with SMEW_ERROR_MODEL. */
char *smew_ask_reach(const SmewSettings *settings, SmewTask *task, GError **error);

/* Called on the asking thread. `event` is borrowed, and is one of:
 *   {type: "text", text}            more of the model's words
 *   {type: "query", sql}            a query starts; its answer is the next event
 *   {type: "answer", sql, filter, notes, result: Table}
 *   {type: "answer", sql, error: {code, message}}       the model reads it, and may try again
 *   {type: "waiting", message}      what it waits for: a search, or a busy provider
 *   {type: "starter", text}         from smew_ask_starters() alone */
typedef void (*SmewAskListener)(json_object *event, gpointer data);

/* All borrowed; all but the question may be NULL. */
typedef struct {
    const char *question;
    json_object *history; /* the earlier turns, oldest first, as smew_ask() gave them */
    json_object *scope;   /* the reader's filter: see host/ask/scope.h */
    SmewAskListener listener;
    gpointer data;
} SmewQuestion;

/* Runs one turn. Gives it, owned and never NULL, fit to be stored and passed back as history:
 *   {question, parts, notes, steps, usage: {input_tokens, output_tokens}, model_sees?,
 *    error?: {code, message}}
 * `parts` holds the "text" events, joined, and the "answer" events, in order. A turn that failed or
 * was cancelled keeps the parts that it had. The SQL in a history is never run. */
json_object *smew_ask(SmewCall *call, const SmewQuestion *question);

/* The same for one request of a dashboard's page, in the form of docs/openbb.md. The results that
 * it brings come first, as "answer" events. The turn may also have one of:
 *   call: {function, input_arguments, extra_state}     for the page to run, and then to ask again
 *   chart: {sql, mark, result}     of the last answer: the x axis, then a column for each series
 * Gives NULL with SMEW_ERROR_INPUT, before any event, when the request is not sound. */
json_object *smew_ask_page(SmewCall *call, json_object *request, SmewAskListener listener,
                           gpointer data, GError **error);

/* Up to four questions to begin with, as an owned array of strings. Each goes to `listener` as soon
 * as it is whole. They are cached by model, schema and filter. `scope` and `listener` may be NULL.
 */
json_object *smew_ask_starters(SmewCall *call, json_object *scope, SmewAskListener listener,
                               gpointer data, GError **error);

/* The instructions and the schema, for a host with a loop of its own. Needs no provider. Owned. */
char *smew_ask_instructions(SmewCall *call, GError **error);

/* Reads a JSON list of {question, sql | answer, ordered?}, where `answer` is a value, a list of
 * values or a list of rows. It runs each `sql`, so that a fault shows before a model is paid.
 * Gives [{question, rows, ordered}], owned. */
json_object *smew_exam_load(SmewCall *call, const char *path, GError **error);

/* The rows that a turn ended on, borrowed: those of its last query that ran. NULL when none ran,
 * or its result was cut. */
json_object *smew_exam_rows(json_object *turn);

/* Whether a turn ended well, on the rows of one of those questions. */
gboolean smew_exam_is_right(json_object *question, json_object *turn);

/* query(sql, scope?) gives {notes, sql, filter, result, for_model}: up to 1,000 rows for the
 * reader, and the text that a model is to read. `filter` is the scope in words, or null when no
 * filter narrowed these rows. It needs no provider. */
extern const SmewTool smew_tool_query;
