/* A statement's opening and closing balances stand among its amounts, and are no sum of them. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/values/marks.h"
#include <math.h>

enum { FEWEST_RECORDS = 3, MOST_APART = 3, SURE_BITS = 12 };

/* It has a word for a date, and nothing that says what the amount was for. */
static gboolean is_undated(const SmewLedger *ledger, const SmewLine *line)
{
    const SmewRowShape *shape = &line->shape;
    const GArray *tallies = ledger->section->census.tallies;
    if (line->role != SMEW_ROLE_RECORD || !shape->starts_as_misfit || shape->figures == 0 ||
        shape->label >= SMEW_LABEL_PHRASE || shape->first >= tallies->len ||
        smew_marker_is_evident(smew_cell_words(&line->lead)))
        return FALSE;
    const gint64 *counts = g_array_index(tallies, SmewTally, shape->first).counts;
    return counts[SMEW_SENSE_DATE] >= FEWEST_RECORDS &&
           (shape->strays > 0 || shape->label == SMEW_LABEL_BALANCE ||
            (shape->key_gaps > 0 && shape->words == 1));
}

void smew_ledger_find_openings(SmewLedger *ledger)
{
    for (SmewLine *line = ledger->lines; line + 1 < ledger->lines + ledger->count; line++)
        if ((line == ledger->lines || smew_line_is_bare(line - 1)) && is_undated(ledger, line) &&
            !line[1].shape.starts_with_words)
            line->role = SMEW_ROLE_TOTAL;
}

static void note_kept(SmewLedger *ledger, const SmewLine *line, const char *why)
{
    if (line == ledger->doubted)
        return;
    ledger->doubted = line;
    g_autofree char *quote = smew_text_quote(line->text);
    smew_notes_add(ledger->section->notes, "total_rows_kept",
                   "kept row %" G_GINT64_FORMAT " (%s) as a record, though it %s. If it is a "
                   "balance or a total, filter it out of sums, or set range.",
                   line->row, quote, why);
}

/* The last dated row, when it is the sum of all before it. */
static void warn_of_dated_sum(SmewLedger *ledger)
{
    const SmewLine *last = &ledger->lines[ledger->foot - 1];
    if (last->role != SMEW_ROLE_RECORD || last->shape.values == last->shape.figures ||
        last->shape.starts_with_words || last->shape.key_gaps > 0 ||
        last->shape.label == SMEW_LABEL_BALANCE)
        return;
    SmewSums sums = {0};
    for (int i = 0; i < ledger->foot - 1; i++)
        if (ledger->lines[i].role == SMEW_ROLE_RECORD)
            smew_sums_add(&sums, ledger, i);
    SmewProof proof = smew_ledger_prove(ledger, ledger->foot - 1, &sums);
    if (proof.addends >= FEWEST_RECORDS && proof.bits >= SURE_BITS)
        note_kept(ledger, last, "is the sum of the rows above");
}

/* The few rows after a table's only gap, when each lacks a value that the others all have. */
static void warn_of_rows_apart(SmewLedger *ledger)
{
    int first = ledger->foot - 1;
    while (first > 0 && !ledger->lines[first].shape.after_gap)
        first--;
    if (first < FEWEST_RECORDS || ledger->foot - first > MOST_APART)
        return;
    int most_dates = 0, fewest_dates = G_MAXINT;
    for (int i = 0; i < ledger->foot; i++) {
        const SmewLine *line = &ledger->lines[i];
        int dates = line->shape.values - line->shape.figures;
        if (line->role != SMEW_ROLE_RECORD || line->shape.figures == 0 ||
            (line->shape.after_gap && i != first))
            return;
        fewest_dates = i < first ? MIN(fewest_dates, dates) : fewest_dates;
        most_dates = i < first ? 0 : MAX(most_dates, dates);
    }
    if (most_dates < fewest_dates)
        note_kept(ledger, &ledger->lines[first], "stands apart and lacks a date");
}

/* Whether its one figure stands in a column of balances, where no sum would take it in. */
static gboolean is_in_balance_column(const SmewLedger *ledger, const SmewLine *line)
{
    int index = (int)(line - ledger->lines),
        next = index + 1 < ledger->foot ? index + 1 : index - 1;
    if (line->shape.figures != 1 || next < 0)
        return FALSE;
    const SmewFigure *own = smew_ledger_figures(ledger, index),
                     *near = smew_ledger_figures(ledger, next);
    for (int i = 0; i < ledger->width; i++)
        for (int j = 0; own[i].count > 0 && near[i].count > 0 && j < ledger->width; j++) {
            double step = next > index && j != i ? fabs(near[j].sum) : 0;
            if (j != i && fabs(fabs(near[i].sum - own[i].sum) - step) <= fabs(own[i].sum) * 1e-11)
                return TRUE;
        }
    return FALSE;
}

/* Among the entries, and with their other words, such a name is a kind of entry. */
static gboolean stands_out(const SmewLedger *ledger, const SmewLine *line)
{
    gboolean is_outer = line == ledger->lines || line + 1 == ledger->lines + ledger->foot ||
                        smew_line_is_bare(line - 1);
    return line->shape.key_gaps > 0 || (line->shape.words == 1 && is_outer);
}

/* A balance that smew_ledger_find_running() could not prove. One among many is a column's value. */
static void warn_of_named(SmewLedger *ledger)
{
    const SmewLine *first = NULL;
    int count = 0;
    for (const SmewLine *line = ledger->lines; line < ledger->lines + ledger->foot; line++) {
        if (!smew_line_may_be_balance(line))
            continue;
        count++;
        if (first == NULL && stands_out(ledger, line) && !is_in_balance_column(ledger, line))
            first = line;
    }
    if (first != NULL && (count <= 2 || count * 4 <= ledger->foot) && smew_ledger_is_dated(ledger))
        note_kept(ledger, first,
                  count > 1 ? "is named like a balance, as other rows are"
                            : "is named like a balance");
}

/* As a gradebook starts with the points that can be had, set in from the names. */
static void warn_of_ceiling(SmewLedger *ledger)
{
    const SmewLine *first = ledger->lines;
    SmewSums sums = {0};
    for (int i = 1; i < ledger->foot; i++) {
        if (ledger->lines[i].role != SMEW_ROLE_RECORD || ledger->lines[i].shape.key_gaps > 0)
            return;
        smew_sums_add(&sums, ledger, i);
    }
    SmewProof proof = smew_ledger_prove(ledger, 0, &sums);
    if (first->role == SMEW_ROLE_RECORD && first->shape.key_gaps > 0 && first->shape.depth > 0 &&
        sums.records >= FEWEST_RECORDS && proof.numbers > 1 && proof.highest > 0 &&
        proof.highest + proof.extremes >= proof.numbers)
        note_kept(ledger, first, "lacks the others' keys and has the highest figures");
}

void smew_ledger_find_closings(SmewLedger *ledger)
{
    for (SmewLine *line = ledger->lines; line < ledger->lines + ledger->foot; line++)
        line->role = line->is_balance ? SMEW_ROLE_TOTAL : line->role;
    for (int i = ledger->foot - 1; i > 0; i--) {
        SmewLine *line = &ledger->lines[i];
        gboolean ends = i + 1 == ledger->foot || line[1].role == SMEW_ROLE_TOTAL ||
                        (line[-1].role == SMEW_ROLE_TOTAL && smew_line_is_bare(line + 1));
        if (ends && is_undated(ledger, line))
            line->role = SMEW_ROLE_TOTAL;
    }
    if (ledger->foot == 0)
        return;
    warn_of_dated_sum(ledger);
    warn_of_rows_apart(ledger);
    warn_of_named(ledger);
    warn_of_ceiling(ledger);
}
