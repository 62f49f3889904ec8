/* job.h: runs a query through one of the jobs of protocol/write.h. */
#pragma once
#include "host/query/query.h"
#include "host/tools/outfile.h"
#include "protocol/write.h"

/* The bytes that the job sends go to `outfile`, which may be NULL. */
gboolean smew_query_job(SmewQuery *query, SmewJob job, SmewOutfile *outfile, GError **error);

/* Whether the query can stand inside another statement, as an EXPLAIN cannot. `purpose` ends the
 * refusal: "go to Parquet". */
gboolean smew_query_nests(const SmewQuery *query, const char *purpose, GError **error);
