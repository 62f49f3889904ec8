/* header.h: which of the first rows name the columns, and what the names are. */
#pragma once
#include "sql-worker/read/grid/head.h"

/* Cells merged into one. Rows from 1, columns from 0, ends included. */
typedef struct {
    gint64 first_row, last_row;
    size_t first_column, last_column;
} SmewMerge;

typedef enum {
    SMEW_LIKE_HEADER,
    SMEW_LIKE_ANY_WORD, /* it tops a lone column of words, and nothing tells it from them */
    SMEW_LIKE_EITHER,
    SMEW_LIKE_RECORD,
} SmewLikeness;

/* head->rows[first] up to [end] are the header, which may be no row at all. Titles come before
 * them, and records after, but for `labels` rows that only say more about the columns. */
typedef struct {
    int first, end, labels;
    SmewLikeness likeness; /* of a guessed header of one row */
} SmewHeaderRows;

/* `merges` holds SmewMerge. */
SmewHeaderRows smew_header_find(const SmewHead *head, const GArray *merges);

/* A name for each column as far as the header reaches, NULL where it is blank. Owned. */
GPtrArray *smew_header_names(const SmewHead *head, SmewHeaderRows header, const GArray *merges);

/* Whether a row could name columns: it has only words, or a series such as years. */
gboolean smew_header_is_labels(const SmewHead *head, int index);

/* What rows[top], which could name the columns, is like beside the rows under it. */
SmewLikeness smew_header_likeness(const SmewHead *head, int top);

/* Whether it is a comment, or starts with a caption such as "Account:". */
gboolean smew_header_is_remark(const SmewHeadRow *row);

/* Adds to `header` the rows under it that are no records. It may find that there is no header. */
SmewHeaderRows smew_header_pass_labels(const SmewHead *head, SmewHeaderRows header);

/* Whether two cells of the row have the same words. */
gboolean smew_header_repeats_a_name(const SmewHeadRow *row);

/* Hands out names that differ in more than their case, as the engine requires. */
GHashTable *smew_names_new(void);
/* `name` if it is free, or else with _2, _3… Owned. */
char *smew_names_take(GHashTable *taken, const char *name);

/* Whether rows[index] is a record with a marker for each figure, under a row that names them. */
gboolean smew_header_has_only_markers(const SmewHead *head, int index);

/* Whether two of its cells are years that follow each other. */
gboolean smew_header_counts_years(const SmewHeadRow *row);
