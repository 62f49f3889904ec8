/* probe.h: what a check may ask of the data, within the job's time budget.
 *
 * A check works in three steps: it finds a suspect in the plan, confirms it with a probe, then
 * mends the tree and asks whether the answer changes. All pointers are borrowed from the tree. */
#pragma once
#include "base/notes.h"
#include "protocol/checks.h"
#include "sql-worker/checks/trace.h"
#include "sql-worker/duckdb/watch.h"

typedef struct {
    SmewDb db;
    SmewTree *tree;
    SmewPlan *plan;
    const SmewChecksJob *job;
    SmewChecked *reply;
    json_object *known;    /* slow probes that other workers answered, by their keys */
    json_object *answered; /* this job's */
    const char *code;      /* of the check that is running */
    SmewWatch *watch;
    gboolean is_scout;    /* it runs on a second thread, only to have answers ready */
    gboolean looks_empty; /* the answer has no rows, or one of zeros and NULLs */
    gboolean is_settled;  /* that has its cause, and no further check could matter */
    gboolean ran_out, was_put_off, failed; /* why a probe of that check gave nothing */
    json_object *original, *mended;        /* the digests that were last compared */
    GPtrArray *blamed; /* the conditions that have a note, so that no later check gives another */
    GPtrArray
        *filtered; /* the relations that a filter picks rows by, once lookup.c has found them */
} SmewProbe;

/* The rows of `query`, a small result; NULL when it could not run. */
json_object *smew_probe_rows(SmewProbe *probe, json_object *query);
/* The same for a query that reads only the start of a table, which even a costly one allows. */
json_object *smew_probe_head(SmewProbe *probe, json_object *query);
/* The first row of smew_tree_query(pattern, parts). */
json_object *smew_probe_row(SmewProbe *probe, const char *pattern, json_object *const *parts);
/* A cell of a row; 0 when there is none. */
double smew_probe_number(json_object *row, size_t column);

/* The engine's name for the type of an expression of `block`, or "". Reads no rows. */
const char *smew_probe_type(SmewProbe *probe, const SmewBlock *block, json_object *expression);

typedef enum { SMEW_ANSWER_SAME, SMEW_ANSWER_DIFFERS, SMEW_ANSWER_UNKNOWN } SmewVerdict;

/* Compares the answer of the edited query with the original's, and takes the edits back. */
SmewVerdict smew_probe_compare(SmewProbe *probe);

/* After SMEW_ANSWER_DIFFERS, " The answer is 7, against 9 `when`." or the same of its rows; "" when
 * no one figure shows the difference. */
const char *smew_probe_effect(SmewProbe *probe, const char *when);

/* Whether the answer has all rows of its outermost SELECT, which no LIMIT cut short. */
gboolean smew_probe_sees_all(const SmewProbe *probe);
/* Whether each value of `call` is in the answer, so that a change to one needs no comparing. */
gboolean smew_probe_shows(const SmewProbe *probe, const SmewBlock *block, json_object *call);

/* Whether `block` gives the answer, and had no rows to take totals of. */
gboolean smew_probe_had_no_rows(const SmewProbe *probe, const SmewBlock *block);

gboolean smew_probe_is_blamed(const SmewProbe *probe, json_object *condition);

/* Adds a note under the running check's code. */
#define smew_probe_note(probe, ...)                                                                \
    smew_notes_add((probe)->reply->notes, (probe)->code, __VA_ARGS__)
/* How many notes that check has added, and whether it has said enough. */
guint smew_probe_note_count(const SmewProbe *probe);
gboolean smew_probe_is_done(const SmewProbe *probe);

/* 1,234.5 and "3 rows", for a note. */
const char *smew_probe_figure(SmewProbe *probe, double number);
const char *smew_probe_rows_figure(SmewProbe *probe, double count);
