/* section.h: one file's share of a table, and the stages that read it:
 *
 *   choose   which of the file's tables to read
 *   header   from the first rows: titles, names, and which columns hold values
 *   census   of every record, in parallel: a tally for each column
 *   sift     only where the census or the last row gives cause: totals, headings, footnotes
 *
 * The census is taken again if the sift left rows out. */
#pragma once
#include "sql-worker/read/grid/header.h"
#include "sql-worker/read/grid/tally.h"

/* What a column is, as far as the first rows tell. */
typedef struct {
    char *name;             /* NULL where the header is blank */
    char *label;            /* the header's last row here, to know it again; may be NULL */
    gboolean valued;        /* mostly numbers, dates and the like */
    gboolean wordy;         /* mostly words */
    gboolean constant;      /* it is seldom blank */
    gboolean numbered_days; /* every value is like 20250131, or 45688 as spreadsheets count */
    gboolean figureless;    /* the first rows hold no number or date, flagged or not */
    gboolean has_sums;      /* some of its first figures add up the ones above them */
    guint mark;             /* its likelier decimal mark */
    double usual_size;      /* the mean of its numbers, without their signs; 0 if it has none */
    size_t longest;         /* in bytes */
} SmewField;

typedef struct {
    GArray *tallies; /* of SmewTally, as wide as the widest record */
    gint64 records, first_row, last_row;
    guint last_block;
    gint64 long_rows, first_long_row; /* with more fields than the header */
    gint64 stray_quotes, first_stray_row;
    gboolean irregular; /* not every row is RFC 4180, with the header's count of fields */
    gboolean suspect;   /* some row may be no record: a total, a comment, the header again */
    gboolean has_sums;  /* some row may be a subtotal that nothing but its figures shows */
} SmewCensus;

typedef struct {
    gint64 row;
    int depth;
} SmewNesting;

typedef struct {
    const SmewInputFile *file;
    char *where; /* the file and the sheet, for messages */
    SmewGridLayout layout;
    const SmewKeys *keys;
    SmewBlocks *blocks;
    GArray *merges;   /* of SmewMerge */
    GArray *declared; /* of SmewDeclaredTable, which own their names */
    GArray *nestings; /* of SmewNesting, by rising row */
    gboolean has_hidden_rows;
    json_object *notes; /* their messages do not say where */

    /* A reader may set these before it reads. Borrowed. */
    const char *wanted;     /* the title of a further table; NULL for the main one */
    const GPtrArray *names; /* the header, in the RECORDS layout; row 1 is then a record */

    SmewKeys narrowed;  /* `keys`, once they point to one table among several; borrows from them */
    GPtrArray *further; /* the titles of the tables besides the main one */
    json_object *further_facts; /* for each of them: {area, titles} */
    GPtrArray
        *main_titles; /* those that the main one's rows have, or would have, in a further one */
    const SmewDeclaredTable *declared_as; /* or NULL */
    gint64 first_pair;                    /* the first row of a summary that has no header, or 0 */
    gint64 surveyed_end;                  /* the last row that was searched for tables */
    gboolean is_survey_cut;               /* more rows follow it */
    GString *description;                 /* titles, captions and footnotes, a line each */
    GPtrArray *top_rows;                  /* the text of the rows above the header's last */
    const char *last_title;               /* that of a title right above the header, or NULL */

    GArray *fields;     /* of SmewField */
    size_t left;        /* the table's first column */
    size_t field_count; /* of the header's row, blank or not; or of the first record */
    gboolean has_header;
    gint64 first_row, last_row; /* records lie between them, ends included */
    GArray *left_out;           /* other rows between them, rising; of gint64 */
    SmewCensus census;
} SmewSection;

/* Moves `blocks`, and borrows the rest. */
SmewSection *smew_section_new(const SmewInputFile *file, const char *sheet, SmewGridLayout layout,
                              const SmewKeys *keys, SmewBlocks *blocks);
void smew_section_free(SmewSection *section);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewSection, smew_section_free)

/* The first two stages alone, and all of them. */
gboolean smew_section_read_header(SmewSection *section, GError **error);
gboolean smew_section_read(SmewSection *section, GError **error);

gboolean smew_section_choose_table(SmewSection *section, GError **error);
gboolean smew_section_census(SmewSection *section, GError **error);
gboolean smew_section_sift(SmewSection *section, GError **error);

/* Any column has a field; past the first rows' width it is empty. */
const SmewField *smew_section_field(const SmewSection *section, size_t column);

/* The header's name for a column, or column_N. Owned. */
char *smew_section_name(const SmewSection *section, size_t column);

/* Makes a column the home of group headings, and gives its name, borrowed. */
const char *smew_section_name_groups(SmewSection *section, size_t column);

/* Adds a line to the description, unless it is there. */
void smew_section_describe(SmewSection *section, const char *text);

/* What a reader's `inspect` gives, once the header is read. `sheet` may be NULL. */
json_object *smew_section_inspection(const SmewSection *section, const char *sheet);

gboolean smew_section_leaves_out(const SmewSection *section, gint64 row);

static inline gboolean smew_section_is_record(const SmewSection *section, const SmewCursor *cursor)
{
    return cursor->row >= section->first_row && cursor->row <= section->last_row &&
           (section->layout == SMEW_GRID_RECORDS ||
            !smew_row_is_blank(cursor->cells, cursor->count)) &&
           (section->left_out->len == 0 || !smew_section_leaves_out(section, cursor->row));
}
