/* table.h: the sections as one typed table. */
#pragma once
#include "sql-worker/read/grid/section.h"

typedef struct {
    const char *name;
    duckdb_type id;
} SmewEngineType;

/* By SmewType. */
extern const SmewEngineType smew_engine_types[];

/* Where one file has a column's values. */
typedef struct {
    gssize column;     /* or -1 */
    SmewCell constant; /* with no column: a partition's value, the file's name, or nothing */
    guint mark, order; /* the ways that its numbers and dates are read */
} SmewColumnSource;

typedef struct {
    char *name;
    const SmewTypeKey *key;    /* or NULL */
    SmewTally tally;           /* of all the files */
    SmewColumnSource *sources; /* one for each section */
    gboolean added;            /* a partition, or source_file */
    gboolean conflicts;        /* no one way reads all the values of some file */
    SmewType type;
} SmewGridColumn;

typedef struct {
    SmewLoad *load;
    SmewGridLayout layout;
    SmewKeys keys;
    GPtrArray *sections; /* of SmewSection */
    GArray *declared;    /* of SmewCellKind */
    GPtrArray *columns;  /* of SmewGridColumn */
    json_object *notes;  /* borrowed from the load's facts */
    gint64 row_count;
    GStringChunk *constants; /* the texts of the sources' constants */
    const char *select;      /* if set, the select list over the typed columns */
    GError *failure;         /* see scan.h */
} SmewGridTable;

void smew_grid_column_free(gpointer data);

/* The stages, in their order. */
gboolean smew_grid_table_match_columns(SmewGridTable *table, GError **error);
void smew_grid_table_choose_ways(SmewGridTable *table);
gboolean smew_grid_table_choose_types(SmewGridTable *table, GError **error);

/* NULL where the file lacks the column, or gives it a constant. */
const SmewTally *smew_grid_table_tally(const SmewGridTable *table, const SmewGridColumn *column,
                                       guint section);

/* The engine's name for the column's type. Owned. */
char *smew_grid_column_type(const SmewGridColumn *column);

/* One note for all the columns that `format` is true of; its one %s takes their names. */
typedef struct SmewRemarks SmewRemarks;
SmewRemarks *smew_remarks_new(const SmewGridTable *table);
void smew_remarks_add(SmewRemarks *remarks, const char *code, const char *format, const char *item);
/* Writes the notes, and frees `remarks`. */
void smew_remarks_end(SmewRemarks *remarks);

/* The notes of the sections, with only the first few of a kind where files are many. */
void smew_grid_table_note_sections(const SmewGridTable *table);
