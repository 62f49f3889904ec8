/* pieces.h: one table from queries whose columns and types may differ. */
#pragma once
#include "sql-worker/read/reader.h"

typedef struct {
    char *query;
    json_object *columns; /* [{name, type}] */
    size_t own;           /* how many of them are its files'. The rest go last in the table. */
} SmewPiece;

/* An empty list of SmewPiece, which frees their members. */
GArray *smew_pieces_new(void);

/* Creates load->target, with every row of `pieces`. Columns are matched by name, and each gets a
 * type that changes none of its values. If that is text, or some pieces lack it, a note says so. */
gboolean smew_pieces_create(SmewLoad *load, const GArray *pieces, gboolean as_table,
                            GError **error);

/* The quoted names of the pieces' own columns, with commas. Owned. */
char *smew_pieces_own_columns(const GArray *pieces);
