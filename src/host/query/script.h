/* script.h: several statements in order: queries, and the CREATE and DROP that keep and forget
 * steps. A step is only a name for a query, so it can do nothing that a query cannot. */
#pragma once
#include "host/query/query.h"

typedef struct {
    SmewSpan span; /* of its steps */
    /* Runs one query, over the tables as they are by then. */
    gboolean (*on_query)(SmewTables *tables, const char *sql, gpointer data, GError **error);
    gpointer data;
    json_object *kept; /* gets the names of the steps that it leaves; may be NULL */
} SmewScript;

/* Stops at the first failure, whose message says which statement it was if there are several. */
gboolean smew_script_run(SmewCall *call, const char *text, const SmewScript *script,
                         GError **error);

/* How many queries `text` has. */
guint smew_script_count_queries(const char *text);

/* Gates `sql`, with the call's parameters, and keeps it as the step `name`, in place of any earlier
 * one. It may read that earlier one. */
gboolean smew_step_keep(SmewCall *call, const char *name, const char *sql, SmewSpan span,
                        GError **error);
