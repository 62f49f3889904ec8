/* checks.h: the jobs that look at the data behind a schema or an answer. */
#pragma once
#include "protocol/message.h"

typedef struct {
    const char *table; /* its name, as SQL */
    json_object *columns;
    gboolean scan;
} SmewSurveyJob;
SMEW_DECLARE_MESSAGE(SmewSurveyJob)

typedef struct {
    json_object *facts;
} SmewSurveyed;
SMEW_DECLARE_MESSAGE(SmewSurveyed)

/* What one table holds, from its first rows and at most one scan: {row_count?, columns}, with no
 * row_count when the table is long and `scan` is false. A column has `name` and `type`, and:
 *   kind      "integer", "text" or "time", when it is one of those
 *   distinct  how many different values its first rows hold
 *   unique    every row has a value of its own
 *   min, max  of an integer or a time
 *   values    all of them, for a small category
 *   sketch    base64 of its smallest 32-bit hashes in order, with sketch_cut if there are more */
SMEW_DECLARE_JOB(survey, SmewSurveyJob, SmewSurveyed)

typedef struct {
    const char *sql;
    /* [{name, database?, schema?, sql, columns, version?, row_count?, traits?, view_sql?,
     * is_costly}]. A costly table is scanned only when the result looks empty. */
    json_object *tables;
    json_object *result;
    /* How the tables join, once a job has asked for it: {keys: [{table, column}], references:
     * [{table, column, to_table, to_column}]}. */
    json_object *joins;
    const char *known; /* JSON: the `learnt` of earlier jobs on the same data */
    const char *timezone;
    gint64 budget_ms;
} SmewChecksJob;
SMEW_DECLARE_MESSAGE(SmewChecksJob)

typedef struct {
    json_object *notes;
    json_object *learnt;  /* the probes that were slow */
    json_object *ran_out; /* codes of checks */
    json_object *put_off; /* likewise */
    json_object *failed;  /* likewise */
    gboolean wants_joins; /* it stopped, to be asked again with `joins` */
    gboolean is_fleeting; /* the query depends on the clock or on chance */
} SmewChecked;
SMEW_DECLARE_MESSAGE(SmewChecked)

/* The answer checks. */
SMEW_DECLARE_JOB(checks, SmewChecksJob, SmewChecked)

/* Comes before the answer, so it has no `result`. Starts on their probes, and replies at once. */
SMEW_DECLARE_JOB(scout, SmewChecksJob, SmewNothing)
