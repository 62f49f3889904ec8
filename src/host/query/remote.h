/* remote.h: the part of query.h that is about connections. */
#pragma once
#include "host/query/query.h"

/* Opens the session of a query that one server runs whole. It holds none of `wanted`. */
gboolean smew_query_open_remote(SmewQuery *query, const GPtrArray *wanted, GError **error);

/* Runs such a query on its server, unless enough of its rows are here, and sets `rows_sql`. With
 * NULL `limits`, all its rows come. */
gboolean smew_query_fetch(SmewQuery *query, const SmewLimits *limits, GError **error);

/* The answer checks, for a query that reads any connection. They run on copies of its tables if
 * those are small, and otherwise say that they did not. */
void smew_query_check_remote(SmewQuery *query, json_object *result, json_object *notes);
