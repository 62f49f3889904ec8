/* describe.h: the jobs that describe a table or a query. */
#pragma once
#include "protocol/message.h"

extern const SmewShape smew_shape_column_profile[];

typedef struct {
    const char *table; /* its name, as SQL */
    json_object *columns;
    gint64 first;
    gboolean copy;
    gboolean histograms;
    gint64 bytes;
    gint64 microseconds;
} SmewProfileJob;
SMEW_DECLARE_MESSAGE(SmewProfileJob)

typedef struct {
    gint64 row_count;
    json_object *columns;
    json_object *notes;
} SmewProfiled;
SMEW_DECLARE_MESSAGE(SmewProfiled)

/* Profiles the columns from `first` on, until they pass `bytes` or `microseconds` (0: no limit). */
SMEW_DECLARE_JOB(profile, SmewProfileJob, SmewProfiled)

typedef struct {
    const char *sql;
    gboolean is_query;
} SmewPlanJob;
SMEW_DECLARE_MESSAGE(SmewPlanJob)

typedef struct {
    json_object *steps;
    char *server_text;
} SmewPlanned;
SMEW_DECLARE_MESSAGE(SmewPlanned)

/* The plan, as in the reply of run_sql. Runs nothing. */
SMEW_DECLARE_JOB(plan, SmewPlanJob, SmewPlanned)
