/* A few rows under the total of all the records: a budget, and what remains of it. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "base/text.h"

enum { MOST_LINES = 4 };

static gboolean is_sum_of(const SmewLedger *ledger, int line, int one, int other)
{
    SmewSums sums = {0};
    smew_sums_add(&sums, ledger, one);
    smew_sums_add(&sums, ledger, other);
    SmewProof proof = smew_ledger_prove(ledger, line, &sums);
    return proof.sums > 0 && proof.sums == proof.numbers;
}

/* Whether the last two lines are another figure and its difference from `total`. Two that add up to
 * a plain total may be how it is spent. */
static gboolean works_with(const SmewLedger *ledger, int total)
{
    return ledger->foot - total == 3 && (is_sum_of(ledger, total + 1, total, total + 2) ||
                                         (ledger->lines[total].shape.label == SMEW_LABEL_BALANCE &&
                                          is_sum_of(ledger, total, total + 1, total + 2)));
}

void smew_ledger_find_afterwords(SmewLedger *ledger)
{
    int total = ledger->foot - 1;
    while (total >= 0 && ledger->foot - total <= MOST_LINES &&
           ledger->lines[total].role == SMEW_ROLE_RECORD &&
           ledger->lines[total].shape.starts_with_words && ledger->lines[total].shape.figures > 0 &&
           ledger->lines[total].records == 1)
        total--;
    if (total < 2 || total + 1 == ledger->foot)
        return;
    const SmewLine *line = &ledger->lines[total];
    if (line->role != SMEW_ROLE_TOTAL || line->from != 0 ||
        (line->shape.label != SMEW_LABEL_TOTAL && line->shape.label != SMEW_LABEL_BALANCE))
        return;
    /* A later total takes them in. */
    for (int i = ledger->foot; i < ledger->count; i++)
        if (ledger->lines[i].role == SMEW_ROLE_TOTAL)
            return;
    if (works_with(ledger, total)) {
        for (int i = total + 1; i < ledger->foot; i++)
            ledger->lines[i].role = SMEW_ROLE_REMARK;
        ledger->foot = total;
        return;
    }
    g_autofree char *quote = smew_text_quote(line[1].text);
    smew_notes_add(ledger->section->notes, "total_rows_kept",
                   "kept row %" G_GINT64_FORMAT
                   " (%s) and any after it as records, though they stand "
                   "under the total. If they are none, filter them out of sums, or set range.",
                   line[1].row, quote);
}
