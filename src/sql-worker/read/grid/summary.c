/* Figures about the records that are no sums: an average, a count, or a few labelled figures under
 * a blank row, too few to be a table of their own. */
#include "sql-worker/read/grid/ledger.h"

enum { MOST_LINES = 8, FEWEST_RECORDS = 3 };

/* Whether the line shows that its block is no run of records that lack a value. */
static gboolean is_out_of_place(const SmewLedger *ledger, int index, const SmewSums *above)
{
    const SmewLine *line = &ledger->lines[index];
    SmewProof proof = smew_ledger_prove(ledger, index, above);
    return proof.highest > 0 &&
           (proof.beyond == proof.numbers || line->shape.first > ledger->section->left);
}

gboolean smew_ledger_sums_up(const SmewLedger *ledger, int index, const SmewSums *sums)
{
    const SmewRowShape *shape = &ledger->lines[index].shape;
    if (!shape->may_sum_up || sums->records < (shape->lacks_words ? 1 : FEWEST_RECORDS))
        return FALSE;
    SmewProof proof = smew_ledger_prove(ledger, index, sums);
    int counts = 0;
    for (int i = 0; i < ledger->width && shape->lacks_words; i++)
        counts += smew_ledger_figures(ledger, index)[i].sum == (double)sums->records;
    return proof.numbers > 0 &&
           (counts == proof.numbers ||
            proof.means + (sums->records == 1 ? proof.sums : 0) == proof.numbers);
}

void smew_ledger_find_summary(SmewLedger *ledger)
{
    int end = ledger->count;
    while (end > 0 && ledger->lines[end - 1].shape.figures == 0)
        end--;
    int first = end - 1;
    while (first > 0 && !ledger->lines[first].shape.after_gap)
        first--;
    if (first <= 0 || end - first > MOST_LINES)
        return;
    SmewSums above = {0};
    int fewest_cells = G_MAXINT;
    for (int i = 0; i < first; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->shape.after_gap || line->shape.label >= SMEW_LABEL_PHRASE)
            return;
        fewest_cells = MIN(fewest_cells, line->shape.values + line->shape.words);
        smew_sums_add(&above, ledger, i);
    }
    gboolean is_summary = FALSE;
    for (int i = first; i < end; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (!line->shape.starts_with_words || line->records > 1 ||
            line->shape.filled - line->shape.misfits >= fewest_cells)
            return;
        is_summary |= line->is_footnote || is_out_of_place(ledger, i, &above);
    }
    for (int i = first; i < end && is_summary && above.records >= FEWEST_RECORDS; i++)
        ledger->lines[i].is_footnote = TRUE;
}
