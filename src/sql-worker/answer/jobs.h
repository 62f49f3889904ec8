/* jobs.h: the jobs of smew-worker that every query needs. SQL comes as the job's payload.
 *
 * An INPUT is {kind, name, merged, part, options, files: [{fd, log_fd?, label, partition}]}, as
 * SmewInput has it, where each descriptor is an index into the worker's readable grants. */
#pragma once
#include "sandbox/job.h"
#include "sql-worker/read/reader.h"

/* The payload, borrowed; "" for none. */
const char *smew_job_sql(const SmewJob *job);

/* INPUT: the reader's inspect. With {columns: true}, the columns of a format that has parts. */
json_object *smew_inspect_job(const SmewJob *job, GError **error);

/* INPUT with {index, target, database?, schema?, copy, facts?, snapshot?}: creates the table, from
 * the snapshot (an index like a file's) if there is one. With a payload it creates that view
 * instead. */
json_object *smew_mount_job(const SmewJob *job, GError **error);

/* {version}: gives {tables: the facts of each, with `columns`; version: the first it was told}. */
json_object *smew_facts_job(const SmewJob *job, GError **error);

/* INPUT with {facts?}: writes a snapshot of it, as snapshot.duckdb in the private folder. */
json_object *smew_snapshot_job(const SmewJob *job, GError **error);

/* {copies}: locks the engine to the granted files or, with `copies`, the process to none. */
json_object *smew_lock_job(const SmewJob *job, GError **error);

/* {rows, bytes, counted}, as SmewLimits: sends the Table's JSON, and gives {notes}. */
json_object *smew_rows_job(const SmewJob *job, GError **error);

/* Gives {count} of the query's rows. */
json_object *smew_count_job(const SmewJob *job, GError **error);

/* {format, for_spreadsheet}: sends every row, and gives {row_count}. */
json_object *smew_stream_job(const SmewJob *job, GError **error);

/* Puts each file's label where an error spells its descriptor. Gives NULL. */
json_object *smew_job_name_files(GError **error);
