/* regions.h: where the tables of a file or sheet lie. Its first rows are cut apart where a header
 * starts anew, and then where a blank column parts two tables, and so on within each piece. */
#pragma once
#include "sql-worker/read/grid/head.h"

/* Rows from 1 and included; columns from 0, without the end. */
typedef struct {
    gint64 first_row, last_row;
    size_t first_column, end_column;
} SmewArea;

typedef struct {
    SmewArea area;                     /* with its titles and footnotes */
    const SmewDeclaredTable *declared; /* or NULL */
    char *caption;                     /* or NULL */
    GPtrArray *titles;                 /* see smew_head_add_titles() */
    gint64 top_row;                    /* its first of several cells */
    int rows, width;
    gboolean has_header;
    gboolean is_block;  /* its rows are in another table too, with those of the same header */
    gboolean is_series; /* its rows start with a date or a number */
} SmewRegion;

typedef struct {
    GArray *tables;    /* of SmewRegion, in reading order */
    GPtrArray *asides; /* the text of rows that are in no table, or that all of them share */
    GPtrArray *aside_titles;
    gint64 first_aside_row;
    gboolean aside_is_above;
} SmewRegions;

/* `declared` holds SmewDeclaredTable, and is borrowed until `regions` is cleared. */
void smew_regions_find(SmewRegions *regions, const SmewHead *head, const GArray *declared);
void smew_regions_clear(SmewRegions *regions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewRegions, smew_regions_clear)

/* The rows of one area, and the declared tables that start in it. */
typedef struct {
    SmewArea area;
    SmewHead head;
    GPtrArray *declared;
} SmewPiece;

/* The declared table that holds a cell of the row, or NULL. */
const SmewDeclaredTable *smew_piece_declared_at(const SmewPiece *piece, const SmewHeadRow *row);

/* The index of the row at which each table after the first starts, with its titles; of int. With
 * `at_repeats`, each block that has a title and the same header again. */
GArray *smew_piece_find_stacked(const SmewPiece *piece, gboolean at_repeats);

/* The first column of a table that stands beside another, or 0. */
size_t smew_piece_find_beside(const SmewPiece *piece);

/* Whether, by one column, a block breaks down a row of another, or both break down one sum. */
gboolean smew_piece_blocks_overlap(const SmewPiece *piece, const GArray *starts, size_t column);
