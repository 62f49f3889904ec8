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
    json_object *tables; /* [{name, database?, schema?, sql, columns, view_sql?, is_costly}] */
    json_object *result;
    const char *known; /* JSON: the `learnt` of earlier jobs on the same data */
    gint64 budget_ms;
} SmewChecksJob;
SMEW_DECLARE_MESSAGE(SmewChecksJob)

typedef struct {
    json_object *notes;
    json_object *learnt;
    json_object *ran_out;  /* codes of checks */
    json_object *put_off;  /* likewise */
    json_object *failures; /* messages */
} SmewChecked;
SMEW_DECLARE_MESSAGE(SmewChecked)

/* The answer checks. A costly table is scanned only when the result looks empty. */
SMEW_DECLARE_JOB(checks, SmewChecksJob, SmewChecked)
