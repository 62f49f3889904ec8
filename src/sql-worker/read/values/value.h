/* value.h: what one cell means, whether a spreadsheet typed it or text spells it. */
#pragma once
#include "sql-worker/read/grid.h"
#include "sql-worker/read/values/moment.h"
#include "sql-worker/read/values/span.h"

typedef enum {
    SMEW_SENSE_BLANK,
    SMEW_SENSE_MISSING, /* NA, -, #DIV/0! */
    SMEW_SENSE_WORDS,
    SMEW_SENSE_CODE, /* digits that a number would change: 007 */
    SMEW_SENSE_NUMBER,
    SMEW_SENSE_BOOL,
    SMEW_SENSE_DATE, /* with or without a time */
    SMEW_SENSE_TIME,
    SMEW_SENSE_DURATION,
    SMEW_SENSE_BLOB,
    SMEW_SENSE_COUNT,
} SmewSense;

typedef struct {
    SmewSense sense;
    gboolean dressed; /* the engine's own CSV reader might take it otherwise */
    gboolean is_real; /* a NUMBER that is in `real`, not in `number` */
    gboolean tagged;  /* `number` has a tag. As WORDS, it may as well be a label: 12B, 2021* */
    union {
        SmewNumber number; /* CODE too */
        double real;
        SmewMoment moment; /* TIME and DURATION too */
        gboolean truth;
        int missing; /* its place in smew_missing_words, or -1 for an error cell */
    };
} SmewValue;

/* At most 63, as "NA|N/A|…". */
extern const char smew_missing_words[];

/* `wanted` is the sense that the user gave the column, or BLANK. With one, 007 is a number,
 * 20250131 a date and "yes" true, and what has another sense is WORDS. */
void smew_value_read(const SmewCell *cell, SmewSense wanted, SmewValue *value);

/* A NUMBER as a double, with `mark` as the decimal mark, and its tag as it is most often meant. */
double smew_value_real(const SmewValue *value, guint mark);

static inline gboolean smew_cell_has_text(const SmewCell *cell)
{
    return cell->kind >= SMEW_CELL_TEXT && cell->kind <= SMEW_CELL_BLOB;
}

/* Whether it is written as ="007", to keep a spreadsheet from reading it. */
static inline gboolean smew_cell_is_wrapped(const SmewCell *cell)
{
    return cell->kind == SMEW_CELL_TEXT && cell->length >= 3 && cell->text[0] == '=' &&
           cell->text[1] == '"' &&
           memchr(cell->text + 2, '"', cell->length - 2) == cell->text + cell->length - 1;
}

/* The unit that a number cell's format shows, or 0. */
static inline SmewUnit smew_cell_unit(const SmewCell *cell)
{
    return smew_cell_has_text(cell) ? 0 : cell->length;
}

/* A TEXT cell's text, unwrapped and trimmed; nothing for another kind. */
SmewSpan smew_cell_words(const SmewCell *cell);

static inline gboolean smew_cell_is_blank(const SmewCell *cell)
{
    if (cell->kind != SMEW_CELL_TEXT || (cell->length > 0 && (signed char)cell->text[0] > ' '))
        return cell->kind == SMEW_CELL_EMPTY;
    SmewSpan words = smew_cell_words(cell);
    return words.at == words.end;
}

/* Any cell as text, borrowed from it or from `spare`. */
typedef struct {
    char bytes[48];
} SmewSpare;
SmewSpan smew_cell_print(const SmewCell *cell, SmewSpare *spare);
