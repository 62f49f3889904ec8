/* survey.h: what is known of each table, learnt once for each version of it. */
#pragma once
#include "host/catalog/tables.h"

typedef struct {
    const SmewTable *table; /* borrowed */
    /* As sql-worker/describe/survey.h gives it, with `sample` (a Table), and the reader's `notes`,
     * `primary_key` and `references`. NULL when the table cannot be read. What reads a
     * connection is not scanned: it has `is_remote`, and any `row_count` is the server's estimate.
     */
    json_object *facts;
    GError *failure;       /* why not */
    GPtrArray *references; /* of SmewReference, once keys.h has found them */
} SmewSurvey;

typedef struct {
    const char *column, *to_table, *to_column; /* borrowed from the surveys */
} SmewReference;

/* One SmewSurvey for each of `wanted` (SmewTable), owned. Fails only when cancelled. */
GPtrArray *smew_survey_tables(SmewTables *tables, const GPtrArray *wanted, GError **error);

/* Adds what a reader must know of one survey: how its table was read, or why it was not. */
void smew_survey_notes(const SmewSurvey *survey, json_object *notes);

/* Adds what a reader must know of the set: what is out of reach, and what cannot be read. */
void smew_survey_set_notes(SmewTables *tables, const GPtrArray *surveys, json_object *notes);

/* {name, kind, path, row_count, column_count}, owned. */
json_object *smew_survey_source(const SmewSurvey *survey);

/* Its columns, or the one of this name in any letter case. Borrowed; NULL for none. */
json_object *smew_survey_columns(const SmewSurvey *survey);
json_object *smew_survey_column(const SmewSurvey *survey, const char *name);
