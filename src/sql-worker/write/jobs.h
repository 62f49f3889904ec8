/* jobs.h: the worker's side of run_sql, data_export and data_profile.
 * SQL is a job's payload, and has passed the gate. */
#pragma once
#include "sql-worker/answer/jobs.h"

/* SQL -> {affected, created?, select?}. Runs one INSERT, UPDATE, DELETE or CREATE in a session of
 * copies. `select` reads what it created. */
json_object *smew_change_job(const SmewJob *job, GError **error);

/* SQL, {is_query} -> {steps, server_text}, as in the reply of run_sql. Runs nothing. */
json_object *smew_plan_job(const SmewJob *job, GError **error);

/* SQL -> {row_count, notes?}, after sending the file's bytes. */
json_object *smew_parquet_job(const SmewJob *job, GError **error);
json_object *smew_xlsx_job(const SmewJob *job, GError **error);

/* SQL, {staged} -> {row_count}. Keeps the rows in a new DuckDB file, at the path `staged`. */
json_object *smew_stage_job(const SmewJob *job, GError **error);

/* {staged, kind, path, is_new, schema, table, mode, create_schema} -> {created_schema}.
 * Puts staged rows into a database, in one transaction. A new database is sent as bytes. */
json_object *smew_store_job(const SmewJob *job, GError **error);

/* {path} -> {}. Rolls back what a killed writer left in a SQLite file. */
json_object *smew_recover_job(const SmewJob *job, GError **error);

/* {table, columns, first, copy, histograms, bytes, microseconds} -> {row_count, columns, notes}.
 * Profiles the columns from `first` on, until they pass `bytes` or `microseconds` (0: no limit). */
json_object *smew_profile_job(const SmewJob *job, GError **error);
