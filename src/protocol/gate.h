/* gate.h: the jobs of a SQL worker that holds no file. */
#pragma once
#include "protocol/message.h"

typedef enum {
    SMEW_POLICY_READ,
    SMEW_POLICY_STRICT,
    SMEW_POLICY_WHAT_IF, /* as `read`, or else one change to copies of every table in the set */
} SmewPolicy;

#define SMEW_GATE_WHAT_IF_RULE                                                                     \
    "Only one statement may run: a query, or an INSERT, UPDATE, DELETE, CREATE TABLE or CREATE "   \
    "VIEW."

typedef enum {
    SMEW_STATEMENT_SELECT,  /* has a parse tree; DESCRIBE and SUMMARIZE too */
    SMEW_STATEMENT_PIVOT,   /* finds its own columns, so it can run only as it stands */
    SMEW_STATEMENT_EXPLAIN, /* likewise */
    SMEW_STATEMENT_CHANGE,  /* what-if: not a query; the worker must check its kind */
} SmewStatement;

typedef struct {
    const char *sql;
    SmewPolicy policy;
} SmewGateJob;
SMEW_DECLARE_MESSAGE(SmewGateJob)

typedef struct {
    char *message;       /* NULL for none */
    gboolean is_refusal; /* and not a mere mistake */
} SmewObjection;
SMEW_DECLARE_MESSAGE(SmewObjection)

typedef struct {
    char *sql; /* the text to run */
    SmewStatement statement;
    json_object *tables; /* [{database, schema, name}], as it spells them */
    gboolean reads_clock, is_random;
    gboolean stays_here;     /* it has a DESCRIBE, SUMMARIZE or PIVOT, which no server knows */
    SmewObjection objection; /* to running it here; only the job gate_for_server gives one */
} SmewGated;
SMEW_DECLARE_MESSAGE(SmewGated)

/* Whether a statement may run. A refusal is SMEW_ERROR_QUERY_REFUSED. */
SMEW_DECLARE_JOB(gate, SmewGateJob, SmewGated)

typedef struct {
    const char *sql;
    json_object *values; /* {name: text, number, boolean or null}; may be NULL */
} SmewParamsJob;
SMEW_DECLARE_MESSAGE(SmewParamsJob)

typedef struct {
    char *sql;
} SmewBoundSql;
SMEW_DECLARE_MESSAGE(SmewBoundSql)

/* Binds each $name of a statement, which is still to be gated. */
SMEW_DECLARE_JOB(params, SmewParamsJob, SmewBoundSql)

typedef struct {
    char *duckdb;    /* its version */
    gint64 landlock; /* the ABI, or 0 */
    gboolean seccomp;
} SmewAbout;
SMEW_DECLARE_MESSAGE(SmewAbout)

/* The engine and the sandbox, as a real worker finds them. */
SMEW_DECLARE_JOB(about, SmewNothing, SmewAbout)
