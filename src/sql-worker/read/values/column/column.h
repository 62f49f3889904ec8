/* column.h: one column of a typed table. From its tally come, in turn:
 *
 *   meaning.c     whether it holds numbers or dates, and what the marks among them mean
 *   grid/ways.c   its decimal mark, and its order of day and month
 *   grid/types.c  its type; notes.c says what was guessed
 *   companions.c  the columns that keep its flags and currencies */
#pragma once
#include "sql-worker/duckdb/amounts.h"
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
    gboolean unwraps;  /* ="007" is 007, as in separated text */
} SmewColumnSource;

/* What the tags of a column's numbers are. */
typedef enum {
    SMEW_TAGS_NONE,
    SMEW_TAGS_FLAGS,
    SMEW_TAGS_SIZES,
    SMEW_TAGS_DEBITS,  /* a debit is negative */
    SMEW_TAGS_CREDITS, /* only credits are tagged, and they are negative */
} SmewTagMeaning;

typedef enum {
    SMEW_PART_VALUE,
    SMEW_PART_FLAG,
    SMEW_PART_CURRENCY,
} SmewColumnPart;

typedef struct SmewGridColumn SmewGridColumn;
struct SmewGridColumn {
    char *name;
    const SmewTypeKey *key;    /* or NULL */
    SmewTally tally;           /* of all the files */
    SmewColumnSource *sources; /* one for each section */
    gboolean added;            /* a partition, or source_file */

    SmewSense sense; /* NUMBER or DATE, if every cell is one or stands for a missing one */
    SmewTagMeaning tags;
    const char *refusal; /* why its numbers stay text, as a note's format; or NULL */
    gboolean conflicts;  /* no one way reads all the values of some file */

    SmewType type;
    SmewDecimal decimal;
    gboolean zoned;      /* a TIME with a zone */
    gboolean in_minutes; /* 59:30 is minutes and seconds */
    int first_year;      /* the two-digit year that is the earliest */

    SmewColumnPart part;
    const SmewGridColumn *owner; /* of a part that is not the value */
};

/* The key that sets its type, or NULL. A reader's own key may only name the decimal mark. */
static inline const SmewTypeKey *smew_grid_column_key(const SmewGridColumn *column)
{
    return column->key && column->key->sense != SMEW_SENSE_BLANK ? column->key : NULL;
}

static inline gboolean smew_grid_column_keeps_tags(const SmewGridColumn *column)
{
    return column->tags == SMEW_TAGS_FLAGS || column->tags == SMEW_TAGS_CREDITS;
}

/* Whether its cells hold marks that its values leave out. */
static inline gboolean smew_grid_column_has_flags(const SmewGridColumn *column)
{
    return column->tally.markers > 0 || smew_grid_column_keeps_tags(column);
}

/* The engine's name for its type. Owned. */
char *smew_grid_column_type(const SmewGridColumn *column);

void smew_grid_column_free(gpointer data);

struct SmewGridTable;

void smew_grid_table_find_meanings(struct SmewGridTable *table);
void smew_grid_table_note_types(const struct SmewGridTable *table);

/* Also sets `traits` in the load's facts. */
void smew_grid_table_add_companions(struct SmewGridTable *table);

/* What the file declares for the column; EMPTY for nothing. */
SmewCellKind smew_grid_table_declared(const struct SmewGridTable *table,
                                      const SmewGridColumn *column);

/* One note for all the columns that `format` is true of; its one %s takes their names. */
typedef struct SmewRemarks SmewRemarks;
SmewRemarks *smew_remarks_new(const struct SmewGridTable *table);
void smew_remarks_add(SmewRemarks *remarks, const char *code, const char *format,
                      const char *column);
/* The same, with `detail` in brackets after the name. */
void smew_remarks_add_detail(SmewRemarks *remarks, const char *code, const char *format,
                             const char *column, const char *detail);
/* Writes the notes, and frees `remarks`. */
void smew_remarks_end(SmewRemarks *remarks);
