/* narrow.h: the jobs that fit the console's filter to a query that was not written for it.
 * docs/console.md says what a filter means. Both take the tables of the query's session:
 *
 *   {name, database?, schema?, title, columns, view_sql?, keys: [column], is_referred}
 *
 * `title` is the listed table that an alias stands for. Each of `keys` names one row. */
#pragma once
#include "protocol/message.h"

typedef struct {
    const char *table;   /* a title */
    const char *subject; /* what it tests: SQL over the columns of that table */
    gboolean picks_empty;
    /* [{table, test, steps, link?}]: each table that it narrows, by SQL over that table's columns.
     * It is `steps` joins away, and the first of them is by its column `link`. */
    json_object *reaches;
} SmewCondition;
SMEW_DECLARE_MESSAGE(SmewCondition)

typedef struct {
    const char *sql;
    json_object *tables;
    GArray *conditions; /* of SmewCondition */
} SmewNarrowJob;
SMEW_DECLARE_MESSAGE(SmewNarrowJob)

typedef enum {
    SMEW_FIT_APPLIED,
    SMEW_FIT_UNREACHED, /* the query reads no table that it narrows */
    SMEW_FIT_TESTED,    /* only in a subquery that tests or describes other rows */
    SMEW_FIT_TWICE,     /* in several places, of which none leads */
    SMEW_FIT_ABSENCE,   /* the query counts rows that have no match there */
    SMEW_FIT_PARTLY,    /* it would narrow only some of the figures that are put together */
    SMEW_FIT_SHARE,     /* the query takes a share by the same column */
    SMEW_FIT_HISTORY,   /* the query finds the first or last of that column for each key */
    SMEW_FIT_SHAPE,     /* the query cannot be followed */
} SmewFit;

typedef struct {
    SmewFit fit;
    gboolean keeps_figures; /* some share, rank or total is still that among all rows */
    char *alias;            /* where it landed, if the query reads that table twice; or NULL */
} SmewPlacement;
SMEW_DECLARE_MESSAGE(SmewPlacement)

typedef struct {
    char *sql;          /* still to be gated; NULL when no condition was applied */
    GArray *placements; /* of SmewPlacement, one for each condition */
} SmewNarrowed;
SMEW_DECLARE_MESSAGE(SmewNarrowed)

/* Writes the query anew, with each condition that it can take. */
SMEW_DECLARE_JOB(narrow, SmewNarrowJob, SmewNarrowed)

typedef struct {
    /* [{is_amount, table?, sql?, column?}], one for each column; empty when they are not known.
     * With `table`, a condition on `sql` over that table picks just the rows that hold a value.
     * `column` is set where `sql` is no more than a column. */
    json_object *columns;
} SmewLineage;
SMEW_DECLARE_MESSAGE(SmewLineage)

/* Where each column of a query comes from. It takes no conditions. */
SMEW_DECLARE_JOB(lineage, SmewNarrowJob, SmewLineage)
