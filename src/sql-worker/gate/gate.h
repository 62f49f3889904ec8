/* gate.h: whether a statement may run, judged on the engine's own parse tree. Nothing is bound or
 * run. Which table names are known is for the host to say. */
#pragma once
#include "protocol/gate.h"

/* How the name of every database that a worker attaches begins. */
#define SMEW_ATTACHED "smew_file_"

/* Fills a zeroed `verdict`, or fails with SMEW_ERROR_QUERY_REFUSED. */
gboolean smew_gate_check(const char *sql, SmewPolicy policy, SmewGated *verdict, GError **error);

gboolean smew_gate_for_server_job(const SmewGateJob *job, SmewGated *verdict, GError **error);

/* Whether `sql` is a SELECT that passes, and names no table. */
gboolean smew_gate_is_pure(const char *sql);
