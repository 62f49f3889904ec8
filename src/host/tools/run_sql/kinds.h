/* kinds.h: the replies of run_sql that take more than a query's rows. Each is owned by the caller.
 */
#pragma once
#include "host/tools/job.h"

/* {kind: "explain", …}, in at most `bytes`. */
json_object *smew_run_sql_explain(SmewQuery *query, gint64 bytes, GError **error);

/* {kind: "write_back", …}. `write_to` is the argument of that name. */
json_object *smew_run_sql_write(SmewCall *call, SmewTables *tables, const char *sql,
                                json_object *write_to, GError **error);
