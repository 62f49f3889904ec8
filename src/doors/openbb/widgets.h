/* widgets.h: the widgets whose rows a page holds as tables, and the tool that queries them.
 * The agent never runs that tool: it passes the queries on to the page. */
#pragma once
#include "base/error.h"

#define SMEW_CLIENT_SQL "execute_client_sql"

enum { SMEW_CLIENT_QUERIES = 5, SMEW_CLIENT_DEFAULT_ROWS = 500, SMEW_CLIENT_MAX_ROWS = 1000 };

/* {uuid: widget} for each widget of a request that has a valid table, owned. It is empty unless the
 * request turns the feature on. */
json_object *smew_widgets_queryable(json_object *request);

/* The instructions' section on them, in about `max_bytes`. Owned. */
char *smew_widgets_section(json_object *widgets, size_t max_bytes);

/* [{name, description, parameters}], owned. */
json_object *smew_widgets_tools(void);

/* Adds the queries of a model's call to `queries`, all of them or none. Fails with
 * SMEW_ERROR_INPUT, in words for the model. */
gboolean smew_widgets_take(json_object *widgets, json_object *arguments, json_object *queries,
                           GError **error);
