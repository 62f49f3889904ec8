/* ledger.h: a table's body, boiled down to what tells each row's role.
 *
 *   sift.c     writes a line for each row, and later acts on the roles
 *   parents.c  rows that hold the sum of the rows below them
 *   summary.c  a block of other figures under the records
 *   running.c  dated rows that hold a running balance
 *   totals.c   rows that hold the sum of the rows above them, and the table's foot
 *   afterwords.c rows under the grand total
 *   balances.c a statement's opening and closing balances
 *   groups.c   headings
 *   unmarked.c warnings of parents that stay
 *   stubs.c    labels that are given once for several rows
 *
 * In a long table, a run of plain records shares one line. */
#pragma once
#include "sql-worker/read/grid/labels.h"
#include "sql-worker/read/grid/section.h"
#include <stdbool.h>

enum { SMEW_LEDGER_COLUMNS = 16, SMEW_LEDGER_STUBS = 3 };

/* The numbers of one column, in one row or in many. */
typedef struct {
    double sum, lowest, highest;
    float unit; /* the worth of the last decimal; 0 for a whole number */
    guint32 count;
} SmewFigure;

typedef struct {
    gint64 records;
    SmewFigure figures[SMEW_LEDGER_COLUMNS];
} SmewSums;

typedef struct {
    SmewLabel label;
    size_t first; /* the first filled column */
    int depth;    /* of its indent */
    int inset;    /* a weaker sign: an indent of one character, or in a later cell */
    size_t inset_column;
    int filled, words, values, figures;
    int gaps;     /* blanks where records have something */
    int key_gaps; /* those among the words, or in the first column */
    int misfits;  /* words where records have values */
    int strays;   /* dates where records have words */
    int echoes;   /* cells that say what the header says */
    bool after_gap, starts_with_words, starts_as_misfit;
    bool lacks_words; /* it is blank in a column of words, however often others are */
    bool may_sum_up;  /* see smew_label_may_sum_up(); told only of those and of the last row */
    bool is_short;    /* it has fewer fields than the header */
    bool is_large;    /* see smew_suspect_large_row(); told only where the census found cause */
} SmewRowShape;

typedef enum {
    SMEW_ROLE_RECORD,
    SMEW_ROLE_DOUBTFUL, /* a record that may be a total, so no sum takes it in */
    SMEW_ROLE_HEADING,
    SMEW_ROLE_PARENT, /* a heading with the sums of its rows */
    SMEW_ROLE_TOTAL,
    SMEW_ROLE_REMARK,
} SmewRole;

typedef struct {
    gint64 row, last_row, records;
    SmewRowShape shape;
    const char *text;                  /* its cells; of a plain record, only the first */
    SmewCell lead;                     /* its first filled cell */
    SmewCell stubs[SMEW_LEDGER_STUBS]; /* its cells in the table's first columns */
    bool is_footnote;                  /* if no record follows */
    bool before_header, is_declared_total;

    bool is_balance; /* a proven one, which stays a record until the totals that take it in are
                        found */
    SmewRole role;
    int from; /* of a total that adds up: the first line that it sums; else -1 */
    int end;  /* of a parent: the line after its last */
} SmewLine;

typedef struct {
    SmewSection *section;
    size_t columns[SMEW_LEDGER_COLUMNS]; /* the section's, for each figure */
    double grains[SMEW_LEDGER_COLUMNS];  /* what each one's numbers are multiples of, scaled */
    bool of_clocks[SMEW_LEDGER_COLUMNS]; /* its figures are lengths of time, in seconds */
    int width;                           /* how many of them */
    SmewLine *lines;
    int count, capacity;
    SmewFigure *figures;
    GStringChunk *texts;
    gboolean is_detailed;              /* each row has a line of its own */
    int foot;                          /* the first line below the last record */
    gboolean has_mismatch, has_nested; /* whether it has warned of each */
    const SmewLine *doubted;           /* the last that it has warned may be a balance */
} SmewLedger;

/* Borrows `section`, whose census has been taken. */
void smew_ledger_init(SmewLedger *ledger, SmewSection *section);
void smew_ledger_clear(SmewLedger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewLedger, smew_ledger_clear)

/* `value` is a NUMBER, a TIME or a DURATION. */
SmewFigure smew_figure_of(const SmewValue *value, guint mark);

/* Copies `line` and its figures, and gives the copy. It moves at the next call. */
SmewLine *smew_ledger_add(SmewLedger *ledger, const SmewLine *line, const SmewFigure *figures);
/* Makes one more record part of the last line. */
void smew_ledger_extend(SmewLedger *ledger, gint64 row, const SmewFigure *figures);
/* A copy of `cell` that lasts as long as the ledger. */
SmewCell smew_ledger_keep(SmewLedger *ledger, const SmewCell *cell);
/* Whether it takes more than its share of the worker's memory. */
gboolean smew_ledger_is_full(const SmewLedger *ledger);

static inline const SmewFigure *smew_ledger_figures(const SmewLedger *ledger, int line)
{
    return ledger->figures + (size_t)line * ledger->width;
}

/* Words alone, or a code and its words, where records have more. */
static inline gboolean smew_line_is_bare(const SmewLine *line)
{
    const SmewRowShape *shape = &line->shape;
    if (shape->filled == 2 && shape->words == 1)
        return !shape->starts_with_words && shape->key_gaps == 0 && shape->gaps > 1 &&
               shape->label == SMEW_LABEL_PLAIN;
    return shape->gaps > 0 && shape->figures == 0 &&
           (shape->filled == 1 || (shape->filled == 2 && shape->values == 0));
}

static inline gboolean smew_line_is_named(const SmewLine *line)
{
    return line->shape.starts_with_words ||
           (line->shape.words == 1 && line->shape.values == line->shape.figures);
}

static inline gboolean smew_line_echoes(const SmewLine *line, const SmewLine *heading)
{
    return strlen(heading->text) > 2 && strstr(line->text, heading->text) != NULL;
}

static inline gboolean smew_line_may_be_balance(const SmewLine *line)
{
    return line->role == SMEW_ROLE_RECORD && line->shape.label == SMEW_LABEL_BALANCE &&
           line->shape.figures > 0;
}

/* Whether some column holds dates. */
gboolean smew_ledger_is_dated(const SmewLedger *ledger);

void smew_sums_add(SmewSums *sums, const SmewLedger *ledger, int line);
void smew_sums_add_row(SmewSums *sums, const SmewLedger *ledger, const SmewFigure *figures);

/* What each of a proof's `zeros` is worth, where something else speaks for a sum too. */
enum { SMEW_BITS_A_ZERO = 2 };

/* How many of a line's numbers are what, beside the sums of other lines. Zeros prove nothing. */
typedef struct {
    int numbers;
    int sums;    /* but for the rounding of decimals */
    int rounded; /* sums, had all been rounded to their last digit */
    int near;    /* within a hundredth of the sum */
    int means;
    int extremes;    /* the least, the greatest or the count */
    int within;      /* no sums, but between the least and the greatest, as a rate would be */
    int highest;     /* above each record */
    int beyond;      /* at least as large as the sum */
    int apart;       /* sums, less those of a column that is only a multiple of another */
    guint32 addends; /* the most that one of the sums has */
    int zeros;       /* that the sums end in */
    double bits;     /* how unlikely the sums are by chance */
} SmewProof;
SmewProof smew_figures_prove(const SmewLedger *ledger, const SmewFigure *figures,
                             const SmewSums *sums);

static inline SmewProof smew_ledger_prove(const SmewLedger *ledger, int line, const SmewSums *sums)
{
    return smew_figures_prove(ledger, smew_ledger_figures(ledger, line), sums);
}

/* Whether the proof bears out a row that is known to be some kind of total. */
static inline gboolean smew_proof_holds(SmewProof proof)
{
    return proof.rounded > 0 &&
           (proof.rounded * 2 >= proof.numbers || proof.rounded + proof.within == proof.numbers);
}

/* Whether a line is named as an average or a count, and each figure is that of those records. */
gboolean smew_ledger_sums_up(const SmewLedger *ledger, int index, const SmewSums *sums);

/* Warns, once for a table, if a total's figure is not what its rows give. */
void smew_ledger_check_total(SmewLedger *ledger, int line, const SmewSums *sums);

/* The stages, in their order. */
void smew_ledger_find_parents(SmewLedger *ledger);
void smew_ledger_find_summary(SmewLedger *ledger);
void smew_ledger_find_running(SmewLedger *ledger);
void smew_ledger_find_openings(SmewLedger *ledger);
void smew_ledger_find_totals(SmewLedger *ledger);
void smew_ledger_find_afterwords(SmewLedger *ledger);
void smew_ledger_find_closings(SmewLedger *ledger);
void smew_ledger_find_groups(SmewLedger *ledger);
void smew_ledger_warn_of_indents(SmewLedger *ledger);
void smew_ledger_warn_of_unmarked(SmewLedger *ledger);
void smew_ledger_fill_labels(SmewLedger *ledger);
