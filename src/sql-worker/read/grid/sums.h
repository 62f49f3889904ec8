/* sums.h: running sums of a table's columns, to tell whether a row is their total. */
#pragma once
#include "sql-worker/read/values/value.h"

typedef struct SmewSums SmewSums;

SmewSums *smew_sums_new(size_t width);
void smew_sums_free(SmewSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSums, smew_sums_free)

/* The current row: it starts empty, and takes a NUMBER for any column. */
void smew_sums_start_row(SmewSums *sums);
void smew_sums_set(SmewSums *sums, size_t column, const SmewValue *value, guint mark);

/* Takes the current row as a record, as a subtotal, or as a total of the records to come. */
void smew_sums_add_row(SmewSums *sums);
void smew_sums_end_group(SmewSums *sums);
void smew_sums_keep_top(SmewSums *sums);

gint64 smew_sums_rows(const SmewSums *sums);

/* How many of the current row's numbers are what. */
typedef struct {
    int numbers;
    int sums; /* of all records, or of those since the last subtotal, but for rounding */
    int near; /* within a hundredth of the sum of all */
    int means;
    int highest; /* above each record */
    int beyond;  /* at least as large as the sum of all */
} SmewProof;
SmewProof smew_sums_prove(const SmewSums *sums);

gboolean smew_sums_top_adds_up(const SmewSums *sums);
