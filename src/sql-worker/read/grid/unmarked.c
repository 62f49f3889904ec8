/* Rows that equal the sum of the next ones, with too little else to show that they are parents. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "base/text.h"

/* What the sums must tell, to be worth a warning. */
enum { DOUBTFUL_BITS = 9 };
/* A base may have this many other rows above it and below its parts. Those choices cost 4 bits. */
enum { MOST_STRANGERS = 3, CHOICE_BITS = 4, FEWEST_ANSWERS = 3, LONGEST_CROSSTAB = 1000 };

static void note_sum_kept(SmewLedger *ledger, const SmewLine *line)
{
    g_autofree char *quote = smew_text_quote(line->text);
    smew_notes_add(ledger->section->notes, "nested_rows",
                   "kept row %" G_GINT64_FORMAT " (%s) and the rows under it that add up to it. "
                   "If they are parts of it, a sum counts them twice.",
                   line->row, quote);
    ledger->has_nested = TRUE;
}

/* The evidence that the records from `index + 1` up to `end` are the parts of that line, if any. */
static SmewProof prove_parts(const SmewLedger *ledger, int index, int end)
{
    SmewSums sums = {0};
    for (int i = index + 1; i < end; i++)
        if (ledger->lines[i].role == SMEW_ROLE_RECORD)
            smew_sums_add(&sums, ledger, i);
    SmewProof proof = smew_ledger_prove(ledger, index, &sums);
    return proof.addends > 1 && proof.sums * 2 >= proof.numbers ? proof : (SmewProof){0};
}

/* A bank lists the parts of one payment under it, with no date. */
static void warn_of_breakdowns(SmewLedger *ledger)
{
    const SmewLine *first = NULL;
    int candidates = 0, proven = 0;
    double bits = 0;
    for (int i = 0, end; i < ledger->foot; i = end) {
        const SmewLine *line = &ledger->lines[i];
        for (end = i + 1; end < ledger->foot && ledger->lines[end].shape.first > line->shape.first;)
            end++;
        if (end - i <= 2 || line->role != SMEW_ROLE_RECORD || line->shape.figures == 0)
            continue;
        double own = prove_parts(ledger, i, end).bits;
        first = first == NULL && own > 0 ? line : first;
        candidates++;
        proven += own > 0;
        bits += own;
    }
    if (first != NULL && proven * 2 > candidates && bits >= DOUBTFUL_BITS)
        note_sum_kept(ledger, first);
}

/* A survey's answers add up to its base, but not so a second base or a mean beside them. */
static gboolean is_base(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    if (line->role != SMEW_ROLE_RECORD || !smew_line_is_named(line))
        return FALSE;
    if (index == 0 && prove_parts(ledger, 0, ledger->foot).bits >= DOUBTFUL_BITS)
        return TRUE;
    for (int end = MAX(ledger->foot - MOST_STRANGERS, index + 1);
         end <= ledger->foot && ledger->foot <= LONGEST_CROSSTAB; end++) {
        SmewProof proof = prove_parts(ledger, index, end);
        int zeros = proof.apart > 1 && proof.addends >= FEWEST_ANSWERS ? MIN(proof.zeros, 2) : 0;
        if (proof.sums == proof.numbers &&
            proof.bits + zeros * SMEW_BITS_A_ZERO >= DOUBTFUL_BITS + CHOICE_BITS)
            return TRUE;
    }
    return FALSE;
}

void smew_ledger_warn_of_unmarked(SmewLedger *ledger)
{
    if (ledger->has_nested || !ledger->is_detailed || ledger->foot == 0)
        return;
    warn_of_breakdowns(ledger);
    for (int i = 0; i <= MOST_STRANGERS && i < ledger->foot && !ledger->has_nested; i++)
        if (is_base(ledger, i))
            note_sum_kept(ledger, &ledger->lines[i]);
}
