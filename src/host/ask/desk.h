/* desk.h: what one question is answered from: the tables, and the reader's filter over them.
 * The model is shown this one list, and the gate holds its SQL to the same. */
#pragma once
#include "host/registry/tool.h"

typedef struct {
    SmewCall *call;     /* borrowed */
    SmewTables *tables; /* with the view `scope`, if there is a filter */
    GPtrArray *views;   /* the names of that view and of any other that was added */
    char *scope_table;  /* the table under `scope`, or NULL */
    char *filter;       /* in words; NULL when nothing is selected */
} SmewDesk;

/* `scope` (see host/ask/scope.h) is borrowed, and may be NULL. */
SmewDesk *smew_desk_open(SmewCall *call, json_object *scope, GError **error);
void smew_desk_free(SmewDesk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewDesk, smew_desk_free)

/* Adds a view that the model is told of apart from the schema. Gives it, borrowed. */
SmewTable *smew_desk_add_view(SmewDesk *desk, const char *name, const char *sql);

/* Fails with SMEW_ERROR_SOURCE_UNKNOWN when it has no table to ask about. */
gboolean smew_desk_check(SmewDesk *desk, GError **error);

/* The tables as DDL, then what `scope` holds. Owned. */
char *smew_desk_describe(SmewDesk *desk, json_object *notes, GError **error);

/* Runs a model's SQL under the strict policy. Gives {notes, sql, filter, result}, owned.
 * A refusal names what may be read. */
json_object *smew_desk_query(SmewDesk *desk, const char *sql, GError **error);
