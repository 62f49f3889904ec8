/* checks.h: warnings for a query that ran but may mislead. */
#pragma once
#include "host/session/session.h"

/* Lets the worker start on them beside the answer to `sql`, where that pays. */
void smew_checks_begin(const SmewSettings *settings, SmewSession *session, const char *sql);

/* Adds to `notes` what the checks find in `sql`, a SELECT that has just run in `session`.
 * `result` is its Table, or the start of it, or NULL. Never fails. */
void smew_checks_run(SmewTables *tables, SmewSession *session, const char *sql, json_object *result,
                     json_object *notes);
