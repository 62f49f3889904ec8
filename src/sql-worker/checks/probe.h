/* probe.h: what a check may ask of the data, within the job's time budget.
 *
 * A check works in three steps: it finds a suspect in the plan, confirms it with a probe, then
 * mends the tree and asks whether the answer changes. All pointers are borrowed from the tree. */
#pragma once
#include "sql-worker/checks/trace.h"
#include "sql-worker/duckdb/watch.h"

typedef struct {
    SmewDb db;
    SmewTree *tree;
    SmewPlan *plan;
    json_object *result; /* the answer's Table, or NULL */
    json_object *known;  /* earlier probes of the same data: rows by a digest of the SQL */
    json_object *learnt; /* the same, for this job's probes */
    json_object *notes;
    const char *code; /* of the check that is running */
    gint64 budget_us;
    SmewWatch *watch;
    gboolean looks_empty;          /* the answer has no rows, or one of zeros and NULLs */
    gboolean ran_out, was_put_off; /* set when a probe gave nothing for one of those reasons */
    json_object *failures;         /* why others gave nothing */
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

/* Adds a note under the running check's code. */
void smew_probe_note(SmewProbe *probe, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* How many notes that check has added, and whether it has said enough. */
guint smew_probe_note_count(const SmewProbe *probe);
gboolean smew_probe_is_done(const SmewProbe *probe);

/* 1,234.5 and "3 rows", for a note. */
const char *smew_probe_figure(SmewProbe *probe, double number);
const char *smew_probe_rows_figure(SmewProbe *probe, double count);
