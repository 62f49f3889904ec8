#include "protocol/gate.h"

static const char *const policies[] = {"read", "strict", "what-if", NULL};
static const char *const statements[] = {"select", "pivot", "explain", "change", NULL};
static const SmewShape named_table[] = {
    {SMEW_FIELD("database", TEXT)},
    {SMEW_FIELD("schema", TEXT)},
    {SMEW_FIELD("name", TEXT), .required = TRUE},
    {0},
};

SMEW_DEFINE_MESSAGE(SmewGateJob, SMEW_PAYLOAD(SmewGateJob, sql),
                    SMEW_CHOICE(SmewGateJob, policy, policies));

SMEW_DEFINE_MESSAGE(SmewObjection, SMEW_MEMBER(SmewObjection, is_refusal, BOOL),
                    SMEW_MEMBER(SmewObjection, message, TEXT));

SMEW_DEFINE_MESSAGE(SmewGated, SMEW_NEEDED_TEXT(SmewGated, sql),
                    SMEW_CHOICE(SmewGated, statement, statements),
                    SMEW_DOCUMENTS(SmewGated, tables, named_table),
                    SMEW_MEMBER(SmewGated, reads_clock, BOOL),
                    SMEW_MEMBER(SmewGated, is_random, BOOL),
                    SMEW_MEMBER(SmewGated, stays_here, BOOL),
                    SMEW_INNER(SmewGated, objection, SmewObjection));
SMEW_DEFINE_JOB(gate, SmewGateJob, SmewGated);

SMEW_DEFINE_MESSAGE(SmewAbout, SMEW_NEEDED_TEXT(SmewAbout, duckdb),
                    SMEW_MEMBER(SmewAbout, landlock, INT), SMEW_MEMBER(SmewAbout, seccomp, BOOL));
SMEW_DEFINE_JOB(about, SmewNothing, SmewAbout);

SMEW_DEFINE_MESSAGE(SmewParamsJob, SMEW_PAYLOAD(SmewParamsJob, sql),
                    SMEW_DOCUMENT(SmewParamsJob, values, NULL));
SMEW_DEFINE_MESSAGE(SmewBoundSql, SMEW_NEEDED_TEXT(SmewBoundSql, sql));
SMEW_DEFINE_JOB(params, SmewParamsJob, SmewBoundSql);
