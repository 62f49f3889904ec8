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
    json_object *steps; /* {name: SQL}: see host/ask/steps.h */
    /* Under model_sees = schema. The model is then told only what can be made from these two. */
    gboolean is_blind;
    json_object *outline; /* see host/ask/outline.h; NULL until it is needed */
    json_object *view_outline;
} SmewDesk;

/* FALSE only for model_sees = rows. */
gboolean smew_desk_is_blind(const SmewSettings *settings);

/* Fails with SMEW_ERROR_INPUT when model_sees is neither rows nor schema. */
gboolean smew_desk_check_settings(const SmewSettings *settings, GError **error);

/* `scope` (see host/ask/scope.h) is borrowed, and may be NULL. */
SmewDesk *smew_desk_open(SmewCall *call, json_object *scope, GError **error);
void smew_desk_free(SmewDesk *desk);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewDesk, smew_desk_free)

/* Adds a view that the model is told of apart from the schema. Gives it, borrowed. `columns`,
 * [{name, type}], are those that a model may know of even if it sees no cell. */
SmewTable *smew_desk_add_view(SmewDesk *desk, const char *name, const char *sql,
                              json_object *columns);

/* Fails with SMEW_ERROR_SOURCE_UNKNOWN when it has no table to ask about. */
gboolean smew_desk_check(SmewDesk *desk, GError **error);

/* The tables as DDL, then what `scope` holds. Owned. */
char *smew_desk_describe(SmewDesk *desk, json_object *notes, GError **error);

/* Runs a model's SQL under the strict policy. Gives {notes, sql, filter, result}, owned.
 * A refusal names what may be read. */
json_object *smew_desk_query(SmewDesk *desk, const char *sql, GError **error);

/* What the model reads of `answer`, which is that or {sql, error}. Owned. */
char *smew_desk_tell(SmewDesk *desk, json_object *answer);
