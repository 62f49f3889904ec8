/* answer.h: the jobs that run a query for its rows. */
#pragma once
#include "protocol/message.h"

/* How much of a result to bring back. 0 is no limit, short of the wire's. */
typedef struct {
    gint64 rows;
    gint64 bytes;     /* of the Table's JSON; long cells are cut first, then rows, then columns */
    gboolean counted; /* find total_rows_available when rows were cut */
} SmewLimits;
SMEW_DECLARE_MESSAGE(SmewLimits)

typedef struct {
    const char *sql;
    SmewLimits limits;
    gboolean will_check; /* the checks job is likely to follow */
} SmewRowsJob;
SMEW_DECLARE_MESSAGE(SmewRowsJob)

typedef struct {
    json_object *notes;
} SmewCuts;
SMEW_DECLARE_MESSAGE(SmewCuts)

/* Sends the JSON of the result's Table. */
SMEW_DECLARE_JOB(rows, SmewRowsJob, SmewCuts)

typedef struct {
    gint64 rows;
} SmewCount;
SMEW_DECLARE_MESSAGE(SmewCount)

/* Counts the query's rows. */
SMEW_DECLARE_JOB(count, SmewSql, SmewCount)

typedef struct {
    const char *sql;
    const char *format; /* csv, json, jsonl or markdown */
    gboolean for_spreadsheet;
} SmewStreamJob;
SMEW_DECLARE_MESSAGE(SmewStreamJob)

typedef struct {
    gint64 row_count;
    gint64 formulas;   /* texts that got a mark, lest a spreadsheet run them */
    json_object *head; /* the first rows, as a Table */
} SmewStreamed;
SMEW_DECLARE_MESSAGE(SmewStreamed)

/* Sends every row. */
SMEW_DECLARE_JOB(stream, SmewStreamJob, SmewStreamed)
