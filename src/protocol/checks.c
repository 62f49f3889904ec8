#include "protocol/checks.h"

#include "protocol/documents.h"

static const SmewShape surveyed_column[] = {
    {SMEW_FIELD("name", TEXT), .required = TRUE},
    {SMEW_FIELD("type", TEXT), .required = TRUE},
    {SMEW_FIELD("kind", TEXT)},
    {SMEW_FIELD("distinct", INT)},
    {SMEW_FIELD("unique", BOOL)},
    {SMEW_FIELD("values", ANY), .is_list = TRUE},
    {SMEW_FIELD("sketch", TEXT)},
    {0},
};

static const SmewShape survey[] = {
    {SMEW_FIELD("row_count", INT)},
    {SMEW_OBJECTS("columns", surveyed_column), .required = TRUE},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewSurveyJob, SMEW_NEEDED_TEXT(SmewSurveyJob, table),
                    SMEW_DOCUMENTS(SmewSurveyJob, columns, smew_shape_column),
                    SMEW_MEMBER(SmewSurveyJob, scan, BOOL));

SMEW_DEFINE_MESSAGE(SmewSurveyed,
                    SMEW_DOCUMENT(SmewSurveyed, facts, survey, .field.required = TRUE));
SMEW_DEFINE_JOB(survey, SmewSurveyJob, SmewSurveyed);

SMEW_DEFINE_MESSAGE(SmewChecksJob, SMEW_PAYLOAD(SmewChecksJob, sql),
                    SMEW_DOCUMENTS(SmewChecksJob, tables, NULL),
                    SMEW_DOCUMENT(SmewChecksJob, result, smew_shape_table),
                    SMEW_DOCUMENT(SmewChecksJob, joins, NULL),
                    SMEW_MEMBER(SmewChecksJob, known, TEXT),
                    SMEW_NEEDED_TEXT(SmewChecksJob, timezone),
                    SMEW_MEMBER(SmewChecksJob, budget_ms, INT));

SMEW_DEFINE_MESSAGE(SmewChecked, SMEW_DOCUMENTS(SmewChecked, notes, smew_shape_note),
                    SMEW_DOCUMENT(SmewChecked, learnt, NULL), SMEW_TEXTS(SmewChecked, ran_out),
                    SMEW_TEXTS(SmewChecked, put_off), SMEW_TEXTS(SmewChecked, failed),
                    SMEW_MEMBER(SmewChecked, wants_joins, BOOL),
                    SMEW_MEMBER(SmewChecked, is_fleeting, BOOL));
SMEW_DEFINE_JOB(checks, SmewChecksJob, SmewChecked);
SMEW_DEFINE_JOB(scout, SmewChecksJob, SmewNothing);
