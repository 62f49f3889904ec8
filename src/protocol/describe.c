#include "protocol/describe.h"

#include "protocol/documents.h"

const SmewShape smew_shape_column_profile[] = {
    {SMEW_FIELD("name", TEXT), .required = TRUE},
    {SMEW_FIELD("type", TEXT), .required = TRUE},
    {SMEW_FIELD("nulls", INT)},
    {SMEW_FIELD("distinct", INT)},
    {SMEW_FIELD("min", ANY)},
    {SMEW_FIELD("max", ANY)},
    {SMEW_FIELD("mean", ANY)},
    {SMEW_FIELD("stddev", ANY)},
    {SMEW_OBJECTS("top", SMEW_FIELDS({SMEW_FIELD("value", ANY)}, {SMEW_FIELD("count", INT)}))},
    {SMEW_FIELD("outliers", INT), .nullable = TRUE},
    {SMEW_FIELD("approximate", TEXT), .is_list = TRUE},
    {0},
};

static const SmewShape plan_step[] = {
    {SMEW_FIELD("step", TEXT), .required = TRUE},
    {SMEW_FIELD("label", TEXT), .required = TRUE},
    {SMEW_FIELD("depth", INT), .required = TRUE},
    {SMEW_FIELD("table", TEXT)},
    {SMEW_FIELD("detail", TEXT)},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewProfileJob, SMEW_NEEDED_TEXT(SmewProfileJob, table),
                    SMEW_DOCUMENTS(SmewProfileJob, columns, smew_shape_column),
                    SMEW_MEMBER(SmewProfileJob, first, INT),
                    SMEW_MEMBER(SmewProfileJob, copy, BOOL),
                    SMEW_MEMBER(SmewProfileJob, histograms, BOOL),
                    SMEW_MEMBER(SmewProfileJob, bytes, INT),
                    SMEW_MEMBER(SmewProfileJob, microseconds, INT));

SMEW_DEFINE_MESSAGE(SmewProfiled, SMEW_MEMBER(SmewProfiled, row_count, INT),
                    SMEW_DOCUMENTS(SmewProfiled, columns, smew_shape_column_profile),
                    SMEW_DOCUMENTS(SmewProfiled, notes, smew_shape_note));
SMEW_DEFINE_JOB(profile, SmewProfileJob, SmewProfiled);

SMEW_DEFINE_MESSAGE(SmewPlanJob, SMEW_PAYLOAD(SmewPlanJob, sql),
                    SMEW_MEMBER(SmewPlanJob, is_query, BOOL));

SMEW_DEFINE_MESSAGE(SmewPlanned, SMEW_DOCUMENTS(SmewPlanned, steps, plan_step),
                    SMEW_NEEDED_TEXT(SmewPlanned, server_text));
SMEW_DEFINE_JOB(plan, SmewPlanJob, SmewPlanned);
