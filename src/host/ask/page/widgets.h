/* widgets.h: a page's widgets, and the one tool that reads them: execute_client_sql where the page
 * holds their rows as tables, and else get_widget_data. The page runs either. */
#pragma once
#include "base/error.h"

#define SMEW_CLIENT_SQL "execute_client_sql"
#define SMEW_WIDGET_DATA "get_widget_data"

enum { SMEW_CLIENT_QUERIES = 5, SMEW_CLIENT_DEFAULT_ROWS = 500, SMEW_CLIENT_MAX_ROWS = 1000 };

typedef struct {
    json_object *by_uuid; /* {uuid: widget}, owned by the caller */
    gboolean run_sql;     /* they are queried in the page, not fetched */
} SmewWidgets;

/* Those of a request that have a valid table, if it turns client SQL on and any has. Otherwise all
 * that can be fetched. */
SmewWidgets smew_widgets_of(json_object *request);

/* The instructions' section on them, in about `max_bytes`. Owned. When `is_blind` it has no
 * description, and no value of a parameter. */
char *smew_widgets_section(const SmewWidgets *widgets, gboolean is_blind, size_t max_bytes);

/* [{name, description, parameters}], owned. */
json_object *smew_widgets_tools(const SmewWidgets *widgets);

/* Adds the queries or data sources of a model's call to `wanted`, all of them or none. Fails with
 * SMEW_ERROR_INPUT, in words for the model. */
gboolean smew_widgets_take(const SmewWidgets *widgets, json_object *arguments, json_object *wanted,
                           GError **error);

/* {function, input_arguments, extra_state} for those, owned. Moves `state`. */
json_object *smew_widgets_call(const SmewWidgets *widgets, json_object *wanted, json_object *state);
