/* table.h: the sections as one typed table. */
#pragma once
#include "sql-worker/read/values/column/column.h"

typedef struct SmewGridTable {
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

/* The stages, in their order. */
gboolean smew_grid_table_match_columns(SmewGridTable *table, GError **error);
void smew_grid_table_choose_ways(SmewGridTable *table);
gboolean smew_grid_table_choose_types(SmewGridTable *table, GError **error);

/* NULL where the file lacks the column, or gives it a constant. */
const SmewTally *smew_grid_table_tally(const SmewGridTable *table, const SmewGridColumn *column,
                                       guint section);

/* The notes of the sections, with only the first few of a kind where files are many. */
void smew_grid_table_note_sections(const SmewGridTable *table);
