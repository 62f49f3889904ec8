/* job.h: runs a query through one of the jobs of sql-worker/write/jobs.h. */
#pragma once
#include "host/query/query.h"
#include "host/tools/outfile.h"

/* `job` is borrowed. The bytes that it sends go to `outfile`, which may be NULL. */
json_object *smew_query_job(SmewQuery *query, json_object *job, SmewOutfile *outfile,
                            GError **error);

/* Whether the query can stand inside another statement, as an EXPLAIN cannot. `purpose` ends the
 * refusal: "go to Parquet". */
gboolean smew_query_nests(const SmewQuery *query, const char *purpose, GError **error);

/* Gives `reply` the notes on the query and those of `job_reply` (which may be NULL). */
void smew_query_add_notes(SmewQuery *query, json_object *reply, json_object *job_reply);
