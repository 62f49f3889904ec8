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

/* As "HR Count" does that of the record above, or "Grand Count" follows such a row. */
static gboolean names_group(const SmewLine *line)
{
    g_autofree char *own = smew_row_text(&line->lead, 1), *above = smew_row_text(&line[-1].lead, 1);
    return line[-1].role == SMEW_ROLE_TOTAL || (*above != '\0' && g_str_has_prefix(own, above));
}

gboolean smew_ledger_sums_up(const SmewLedger *ledger, int index, const SmewSums *sums)
{
    const SmewLine *line = &ledger->lines[index];
    if (!line->shape.may_sum_up || sums->records == 0)
        return FALSE;
    SmewProof proof = smew_ledger_prove(ledger, index, sums);
    if (proof.numbers > 0 && proof.means == proof.numbers && sums->records >= FEWEST_RECORDS &&
        (line->shape.label == SMEW_LABEL_STATISTIC || index + 1 == ledger->count))
        return TRUE;
    /* Any other is too often so by chance. */
    int counts = 0;
    for (int i = 0; i < ledger->width; i++)
        counts += smew_ledger_figures(ledger, index)[i].sum == (double)sums->records;
    return proof.numbers > 0 && line->shape.lacks_words && names_group(line) &&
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
