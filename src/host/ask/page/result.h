/* result.h: what a page sends back for one query or widget, read as an answer of the ask loop.
 * None of it is trusted. */
#pragma once
#include "base/json.h"

/* `query` is {sql, row_limit?}, and `entry` is its place in the tool message's `data`, or NULL.
 * Gives {sql, notes, result: Table} or {sql, error: {code, message}}, owned. */
json_object *smew_client_result_read(json_object *query, json_object *entry);

/* The same for the rows of a widget, with no `sql`. A widget of text gives the column `text`. */
json_object *smew_widget_result_read(json_object *entry);
