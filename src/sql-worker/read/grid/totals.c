/* One pass down the ledger. A row that is labelled as a total is one if the rows above add up to
 * it. A row with no such label is one only on trial: unless all of those together are too unlikely
 * to be chance, the pass is made again without them. Rows that may belong to the table's foot wait,
 * and are records after all if a record follows. */
#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include <math.h>

enum {
    MAX_WAITING = 200,
    MOST_AFTERWORDS = 20,
    FEWEST_ADDENDS = 3,
    MANY_ADDENDS = 10,
    RECENT_TOTALS = 4,
    HEADINGS_BACK = 500
};
enum { STEPS_A_LINE = 20, SPARE_STEPS = 1 << 20 };

/* Evidence, in bits. */
enum { SURE = 12, SIGN = 4, SEVERAL_ROWS = 2 };

/* Which rows with no total's label are tried. One that adds up by chance hides its group's true
 * subtotal, so if any will not do, only the likely ones are. */
typedef enum { TRY_ANY, TRY_LIKELY, TRY_NONE } Tries;

typedef struct {
    SmewLedger *ledger;
    Tries tries;
    gint64 steps; /* that are left for looking back, so that the pass stays linear */
    SmewSums all, group;
    int recent[RECENT_TOTALS], total_count;
    int parents;
    int labelled;        /* how many lines have a total's label */
    int waiting;         /* the first of the lines that wait, or -1 */
    int waiting_totals;  /* how many of them are totals */
    int sum_of_the_rest; /* the last record, if its one number is the sum of the others; or -1 */
    int trials, telling_trials, signed_trials, sparse_rows, sparse_trials;
    int first_trial;
    gint64 longest_group;
    gboolean has_sure_trial; /* one that would do by itself */
    double bits;
} Pass;

typedef struct {
    int from; /* or -1 */
    int groups;
    SmewSums sums;
    SmewProof proof;
} Match;

static gboolean starts_group(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    return index == 0 || line->shape.after_gap || line[-1].role != SMEW_ROLE_RECORD ||
           smew_line_is_bare(line - 1) || line[-1].shape.depth < line->shape.depth;
}

/* Looks back for the rows that add up to a line. With `anywhere`, they need not start a group. */
static Match match_above(Pass *pass, int index, gboolean anywhere, int fewest_groups)
{
    const SmewLedger *ledger = pass->ledger;
    Match best = {.from = -1}, tried = {0};
    for (int i = index - 1; i >= 0; i--) {
        const SmewLine *line = &ledger->lines[i];
        if (pass->steps-- < 0 &&
            (line->role != SMEW_ROLE_RECORD || line->shape.label >= SMEW_LABEL_PHRASE))
            break;
        if (line->role != SMEW_ROLE_RECORD || smew_line_is_bare(line))
            continue;
        smew_sums_add(&tried.sums, ledger, i);
        gboolean at_start = starts_group(ledger, i);
        tried.groups += at_start;
        if (tried.groups < fewest_groups || !(at_start || (anywhere && tried.sums.records > 1)))
            continue;
        tried.from = i;
        tried.proof = smew_ledger_prove(ledger, index, &tried.sums);
        if (at_start ? smew_proof_holds(tried.proof) && tried.proof.rounded >= best.proof.rounded
                     : tried.proof.sums * 2 > tried.proof.numbers && best.from < 0)
            best = tried;
        if (at_start && best.from >= 0)
            return best;
    }
    SmewProof proof = smew_ledger_prove(ledger, index, &pass->all);
    if (best.from < 0 && pass->steps < 0 && smew_proof_holds(proof))
        return (Match){0, pass->total_count, pass->all, proof};
    return best;
}

/* Whether it repeats the words of a heading above it, as "Fruit, in all" does. */
static gboolean echoes_heading(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    if (!line->shape.starts_with_words || line->shape.figures == 0)
        return FALSE;
    for (const SmewLine *above = line - 1; above >= ledger->lines && line - above < HEADINGS_BACK;
         above--)
        if (smew_line_is_bare(above))
            return smew_line_echoes(line, above);
    return FALSE;
}

/* Whether it adds words to the key of its first row, as a pivot's "North Ergebnis" does. */
static gboolean echoes_key(const SmewLine *line, const SmewLine *first)
{
    g_autofree char *key = smew_row_text(&first->lead, 1);
    SmewSpan words = smew_cell_words(&line->lead);
    size_t length = strlen(key);
    return line->shape.words < first->shape.words && length > 0 &&
           (size_t)(words.end - words.at) > length + 1 &&
           ((memcmp(words.at, key, length) == 0 && words.at[length] == ' ') ||
            (memcmp(words.end - length, key, length) == 0 && *(words.end - length - 1) == ' '));
}

/* Whether it has a word of the last total's, where the record above it has another. */
static gboolean repeats_label(const Pass *pass, const SmewLine *line)
{
    const SmewLine *total = &pass->ledger->lines[pass->recent[0]];
    for (int i = 0; i < SMEW_LEDGER_STUBS && pass->total_count > 0; i++)
        if (smew_cells_say_the_same(&line->stubs[i], &total->stubs[i]) &&
            !smew_cells_say_the_same(&line->stubs[i], &line[-1].stubs[i]))
            return TRUE;
    return FALSE;
}

/* Figures, and nothing that says what they are of. */
static gboolean is_nameless(const SmewRowShape *shape)
{
    return shape->filled == shape->figures && shape->key_gaps > 0;
}

/* Whether a row with no total's label, and no other like it, is too unlikely to be a record. */
static gboolean is_beyond_chance(const SmewRowShape *shape, SmewProof proof, gboolean is_last)
{
    double bits = proof.bits + proof.zeros * SMEW_BITS_A_ZERO;
    if (is_nameless(shape))
        return shape->after_gap ||
               bits + (proof.addends >= FEWEST_ADDENDS) >= (is_last ? SIGN : 2 * SIGN);
    return proof.addends >= MANY_ADDENDS ||
           (proof.addends >= FEWEST_ADDENDS && shape->values == shape->figures &&
            (proof.apart > 1 || shape->after_gap || (is_last && bits >= 2 * SIGN)));
}

static gboolean is_sparse(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    return line->shape.key_gaps > 0 || line->shape.starts_as_misfit ||
           (index > 0 && line->shape.depth < line[-1].shape.depth);
}

static gboolean is_unlike_records(const Pass *pass, const SmewRowShape *shape)
{
    return shape->key_gaps > 0 || shape->misfits > 0 || shape->after_gap || pass->waiting >= 0;
}

static gboolean proves_label(Pass *pass, int index, Match *match)
{
    const SmewLedger *ledger = pass->ledger;
    const SmewRowShape *shape = &ledger->lines[index].shape;
    *match = match_above(pass, index, TRUE, 0);
    return match->from >= 0 &&
           (shape->label == SMEW_LABEL_TOTAL || match->sums.records > 1 || match->from > 0 ||
            pass->labelled > 1 || is_unlike_records(pass, shape));
}

/* Whether each number is an earlier total's, less or plus `other`'s, as a profit is. */
static double difference_bits(const Pass *pass, int index, int total, const SmewFigure *other)
{
    const SmewLedger *ledger = pass->ledger;
    for (int sign = -1; sign <= 1; sign += 2) {
        SmewSums result = {.records = 2};
        for (int i = 0; i < ledger->width; i++) {
            result.figures[i] = smew_ledger_figures(ledger, total)[i];
            result.figures[i].sum += sign * other[i].sum;
        }
        SmewProof proof = smew_ledger_prove(ledger, index, &result);
        if (proof.sums > 0 && proof.sums * 2 > proof.numbers)
            return proof.bits + proof.zeros * SMEW_BITS_A_ZERO;
    }
    return -1;
}

/* Revenue, and then its costs. */
static double first_less_rest_bits(const Pass *pass, int index)
{
    int first = index - (int)MIN(pass->group.records, index);
    if (pass->group.records < 2 || pass->ledger->lines[first].records > 1)
        return -1;
    SmewSums rest = pass->group;
    for (int i = 0; i < pass->ledger->width; i++)
        rest.figures[i].sum -= smew_ledger_figures(pass->ledger, first)[i].sum;
    return difference_bits(pass, index, first, rest.figures);
}

static double result_bits(const Pass *pass, int index)
{
    const SmewLedger *ledger = pass->ledger;
    int known = MIN(pass->total_count, RECENT_TOTALS);
    if (known == 0 && ledger->lines[index].shape.label == SMEW_LABEL_RESULT)
        return first_less_rest_bits(pass, index);
    if (known > 0 && pass->group.records > 0)
        return ledger->lines[index].shape.label == SMEW_LABEL_RESULT
                   ? difference_bits(pass, index, pass->recent[0], pass->group.figures)
                   : -1;
    static const SmewFigure nothing[SMEW_LEDGER_COLUMNS];
    double bits = known > 0 && ledger->lines[index].shape.label == SMEW_LABEL_RESULT
                      ? difference_bits(pass, index, pass->recent[0], nothing)
                      : -1;
    for (int i = 1; i < known && bits < 0; i++)
        bits = difference_bits(pass, index, pass->recent[i],
                               smew_ledger_figures(ledger, pass->recent[0]));
    return bits;
}

static gboolean ends_group(const SmewLedger *ledger, int index)
{
    const SmewLine *next = &ledger->lines[index + 1];
    return index + 1 == ledger->count || next->shape.after_gap || smew_line_is_bare(next);
}

static gboolean adds_up(SmewProof proof)
{
    return proof.sums > 0 && proof.sums + proof.within == proof.numbers &&
           proof.sums * 2 >= proof.numbers;
}

static gboolean passes_trial(Pass *pass, int index, Match *match)
{
    const SmewLedger *ledger = pass->ledger;
    const SmewLine *line = &ledger->lines[index];
    /* A date and a name make a record, whatever else it lacks. */
    gboolean sparse = is_sparse(ledger, index) &&
                      (line->shape.values == line->shape.figures || line->shape.words == 0);
    gboolean after_total = pass->total_count > 0 && pass->group.records == 0;
    if (line->shape.figures == 0 || line->records > 1 || !(sparse || smew_line_is_named(line)))
        return FALSE;
    pass->sparse_rows += sparse;
    *match = (Match){.from = -1};
    /* A statement with signed amounts has results that add up all that came before. */
    if (sparse || after_total || adds_up(smew_ledger_prove(ledger, index, &pass->group)) ||
        (pass->total_count > 0 && adds_up(smew_ledger_prove(ledger, index, &pass->all))))
        *match = match_above(pass, index, FALSE, after_total && !sparse ? 2 : 0);
    gboolean is_sum = match->from >= 0 && adds_up(match->proof);
    gboolean closes = is_sum && match->from > 0 && ends_group(ledger, index) &&
                      smew_line_is_bare(&ledger->lines[match->from - 1]);
    gboolean echoes =
        is_sum && (echoes_heading(ledger, index) || echoes_key(line, &ledger->lines[match->from]));
    gboolean recurs = pass->tries == TRY_LIKELY && repeats_label(pass, line);
    is_sum &= match->proof.addends > 1 || sparse || echoes || recurs;
    is_sum &= pass->tries == TRY_ANY || sparse || echoes || recurs || after_total ||
              match->proof.addends >= MANY_ADDENDS ||
              (pass->trials == 0 && match->proof.bits >= 2 * SIGN);
    /* Two rows that are the same sum are one chance. */
    const SmewLine *last = &ledger->lines[pass->recent[0]];
    if (is_sum && after_total && last->from == match->from && last->shape.label < SMEW_LABEL_PHRASE)
        match->proof.addends = 1;
    double bits = is_sum ? match->proof.bits +
                               (after_total || sparse ? match->proof.zeros * SMEW_BITS_A_ZERO : 0)
                         : result_bits(pass, index);
    if (bits < 0)
        return FALSE;
    /* A row of one figure that only equals the row above proves nothing. */
    if (is_sum && match->proof.addends == 1)
        bits = echoes ? SIGN : 0;
    gboolean ends_table = sparse && is_sum && match->from == 0 && index + 1 == ledger->count &&
                          line->shape.values == line->shape.figures && line->shape.words <= 1;
    gboolean outdents =
        is_sum && match->proof.addends > 1 &&
        line->shape.depth < MIN(line[-1].shape.depth, ledger->lines[match->from].shape.depth);
    int ties = (is_sum && line->shape.label == SMEW_LABEL_BALANCE &&
                match->proof.addends >= FEWEST_ADDENDS) +
               closes + echoes + outdents + (after_total && ends_group(ledger, index)) +
               2 * (line->shape.label == SMEW_LABEL_RESULT && pass->total_count > 0);
    int signs = sparse + ends_table + ties;
    pass->has_sure_trial |=
        ties > 0 || (is_sum && sparse && is_beyond_chance(&line->shape, match->proof, ends_table));
    if (is_sum)
        pass->longest_group = MAX(pass->longest_group, match->sums.records);
    else
        match->from = -1;
    if (!is_sum || match->proof.addends > 1) {
        bits += SEVERAL_ROWS + signs * SIGN;
        pass->telling_trials++;
    }
    pass->bits += bits;
    pass->first_trial = pass->trials++ == 0 ? index : pass->first_trial;
    pass->signed_trials += signs > 0;
    pass->sparse_trials += sparse;
    return TRUE;
}

/* For a row that no record follows. */
static gboolean may_end_table(const Pass *pass, int index)
{
    const SmewRowShape *shape = &pass->ledger->lines[index].shape;
    gint64 rows = pass->all.records;
    if (rows == 0 || (shape->label <= SMEW_LABEL_RESULT && shape->key_gaps == 0))
        return FALSE;
    gboolean unlike = is_unlike_records(pass, shape);
    SmewProof proof = smew_ledger_prove(pass->ledger, index, &pass->all);
    switch (shape->label) {
    case SMEW_LABEL_TOTAL:
        return unlike || proof.sums > 0 || proof.means > 0 || proof.near > 0 ||
               pass->total_count + pass->parents > 0 ||
               (shape->words == 1 && (proof.highest > 0 || shape->gaps > 0));
    case SMEW_LABEL_PHRASE:
        return (proof.sums > 0 && (rows > 1 || unlike)) || (unlike && shape->gaps > 0) ||
               (unlike && proof.highest + proof.means > 0) || pass->waiting_totals > 0;
    case SMEW_LABEL_STATISTIC:
        return pass->waiting_totals > 0 || (shape->after_gap && proof.extremes > 0) ||
               (rows > 1 && proof.sums > 0 && proof.sums * 2 >= proof.numbers) ||
               (rows > 1 && proof.means > 0 && (unlike || proof.means == proof.numbers));
    default:
        /* SUBTOTAL() under a filtered list adds up only the rows that show. */
        if (pass->ledger->section->has_hidden_rows && index + 1 == pass->ledger->count &&
            is_nameless(shape) && proof.highest > 0 && proof.highest == proof.numbers)
            return TRUE;
        return shape->words == 0 && rows > 1 && proof.sums > 0 &&
               proof.sums + (proof.addends >= FEWEST_ADDENDS ? MAX(proof.within, proof.means)
                                                             : proof.means) ==
                   proof.numbers &&
               (rows > 2 || proof.apart > 1 || shape->after_gap) &&
               is_beyond_chance(shape, proof, TRUE);
    }
}

/* How many columns add up to a row that no known word calls a total: "Whole year". Many addends
 * count as one more. */
static int unnamed_sums(const Pass *pass, int index)
{
    if (!pass->ledger->lines[index].shape.starts_with_words || pass->all.records < FEWEST_ADDENDS)
        return 0;
    SmewProof proof = smew_ledger_prove(pass->ledger, index, &pass->all);
    return proof.sums * 2 > proof.numbers && proof.highest > 0
               ? proof.apart + (proof.addends >= MANY_ADDENDS)
               : 0;
}

/* Such as a head count under the grand total, with no later total to take it in. */
static gboolean is_afterword(const Pass *pass, int index)
{
    const SmewLedger *ledger = pass->ledger;
    if (pass->waiting_totals == 0 || pass->total_count == 0 ||
        ledger->lines[pass->recent[0]].from != 0 || ledger->count - index > MOST_AFTERWORDS)
        return FALSE;
    for (const SmewLine *line = ledger->lines + index; line < ledger->lines + ledger->count; line++)
        if (line->shape.filled > 2 || line->shape.gaps == 0 ||
            line->shape.label >= SMEW_LABEL_PHRASE)
            return FALSE;
    return ledger->lines[index].shape.starts_with_words;
}

static void take_total(Pass *pass, int index, int from)
{
    pass->ledger->lines[index].role = SMEW_ROLE_TOTAL;
    pass->ledger->lines[index].from = from;
    memmove(pass->recent + 1, pass->recent, sizeof pass->recent - sizeof *pass->recent);
    pass->recent[0] = index;
    pass->total_count++;
    pass->group = (SmewSums){0};
}

static void judge(Pass *pass, int index)
{
    SmewLedger *ledger = pass->ledger;
    SmewLine *line = &ledger->lines[index];
    const SmewRowShape *shape = &line->shape;
    gboolean labelled = shape->label >= SMEW_LABEL_PHRASE, is_bare = smew_line_is_bare(line);
    gboolean ends = line->is_declared_total || may_end_table(pass, index);
    int unnamed = ends ? 0 : unnamed_sums(pass, index);
    /* Rows numbered 1, 2, 3 add up too. */
    SmewProof keyless =
        shape->key_gaps > 0 ? smew_ledger_prove(ledger, index, &pass->all) : (SmewProof){0};
    gboolean is_keyless_sum = keyless.addends > 1 && keyless.bits + keyless.zeros >= SEVERAL_ROWS;
    Match match;
    if (!labelled && (smew_ledger_sums_up(ledger, index, &pass->group) ||
                      smew_ledger_sums_up(ledger, index, &pass->all))) {
        take_total(pass, index, -1);
        ends = TRUE;
    } else if (labelled ? shape->figures > 0 && proves_label(pass, index, &match)
                        : pass->tries != TRY_NONE && passes_trial(pass, index, &match)) {
        take_total(pass, index, match.from);
        ends = TRUE;
    } else if ((ends && !is_bare) || (shape->label == SMEW_LABEL_TOTAL && shape->values > 0)) {
        line->role = SMEW_ROLE_DOUBTFUL;
        pass->group = (SmewSums){0};
    } else if (is_bare) {
        pass->group = (SmewSums){0};
    } else {
        smew_sums_add(&pass->all, ledger, index);
        smew_sums_add(&pass->group, ledger, index);
    }
    /* In a doubling series, each row is the sum of the rest. */
    ends |= unnamed > 1 && pass->sum_of_the_rest != index - 1;
    if (!line->is_footnote)
        pass->sum_of_the_rest = (unnamed > 0 || is_keyless_sum) && !ends ? index : -1;
    /* Such as the tax between an invoice's subtotal and its total. */
    line->is_footnote |= !ends && pass->waiting_totals > 0 && shape->figures > 0 &&
                         shape->filled == 2 && shape->starts_as_misfit;
    line->is_footnote |= !ends && is_afterword(pass, index);
    if (!(ends || line->is_footnote) ||
        (pass->waiting >= 0 && index - pass->waiting >= MAX_WAITING)) {
        pass->waiting = -1;
        pass->waiting_totals = 0;
        return;
    }
    pass->waiting = pass->waiting < 0 ? index : pass->waiting;
    pass->waiting_totals += ends;
}

static Pass run_pass(SmewLedger *ledger, const SmewRole *roles, Tries tries)
{
    Pass pass = {ledger, tries, (gint64)ledger->count * STEPS_A_LINE + SPARE_STEPS, .waiting = -1,
                 .sum_of_the_rest = -1};
    for (int i = 0; i < ledger->count; i++) {
        pass.labelled += ledger->lines[i].shape.label >= SMEW_LABEL_PHRASE;
        pass.parents += roles[i] == SMEW_ROLE_PARENT;
        ledger->lines[i].role = roles[i];
        ledger->lines[i].from = -1;
    }
    for (int i = 0; i < ledger->count; i++) {
        if (roles[i] == SMEW_ROLE_RECORD) {
            judge(&pass, i);
        } else {
            pass.group = (SmewSums){0};
            pass.waiting = -1;
        }
    }
    return pass;
}

static gboolean trials_are_unlikely(const Pass *pass)
{
    /* Where some rows with blanks are plainly records, a blank is a poor sign. */
    gboolean is_mixed = pass->sparse_trials > 0 && pass->sparse_trials < pass->sparse_rows;
    return pass->bits >= MAX(is_mixed ? 2 * SURE : SURE, pass->telling_trials * (SIGN + 1)) &&
           (pass->sparse_trials == 0 || pass->sparse_trials * 2 > pass->sparse_rows);
}

/* One sum may be a figure in its own right, as a closing balance is. With no other sign, true
 * subtotals go on to the end of the table, or to a last group that is still open. */
static gboolean trials_hold(const Pass *pass)
{
    gboolean is_open_ended = pass->bits >= 2 * SURE && pass->longest_group >= FEWEST_ADDENDS &&
                             pass->group.records <= 2 * pass->longest_group;
    return trials_are_unlikely(pass) &&
           (pass->has_sure_trial || (pass->trials > 1 && pass->group.records == 0) ||
            (pass->telling_trials > 1 && (pass->signed_trials > 0 || is_open_ended)));
}

/* The records from line `from` on, or with -1 those of the group that ends at `index`. */
static SmewSums sum_above(const SmewLedger *ledger, int index, int from)
{
    SmewSums sums = {0};
    for (int i = index - 1; i >= MAX(from, 0); i--) {
        const SmewLine *line = &ledger->lines[i];
        if (from < 0 && (line->role != SMEW_ROLE_RECORD || smew_line_is_bare(line)))
            break;
        if (line->role == SMEW_ROLE_RECORD && !smew_line_is_bare(line))
            smew_sums_add(&sums, ledger, i);
    }
    return sums;
}

static double distance(const SmewLedger *ledger, int index, const SmewSums *sums)
{
    double distance = 0;
    for (int i = 0; i < ledger->width; i++)
        if (smew_ledger_figures(ledger, index)[i].count > 0)
            distance += fabs(smew_ledger_figures(ledger, index)[i].sum - sums->figures[i].sum);
    return distance;
}

static void check_total(Pass *pass, int index)
{
    SmewLedger *ledger = pass->ledger;
    const SmewLine *line = &ledger->lines[index];
    pass->steps -= line->from >= 0 ? index - line->from : 0;
    if (pass->steps < 0 && index < ledger->foot)
        return;
    SmewSums sums = sum_above(ledger, index, line->from);
    /* "Total with tax", under the total, is not meant to add up. */
    if (line->from < 0 && line->shape.label != SMEW_LABEL_TOTAL && sums.records == 0)
        return;
    if (line->from < 0 && index >= ledger->foot &&
        distance(ledger, index, &pass->all) <= distance(ledger, index, &sums))
        sums = pass->all;
    smew_ledger_check_total(ledger, index, &sums);
}

/* Among subtotals that add up, one that does not is still a subtotal if it looks like them. */
static gboolean is_failed_subtotal(const SmewLedger *ledger, int index)
{
    const SmewLine *line = &ledger->lines[index];
    if (line->shape.label < SMEW_LABEL_PHRASE || smew_line_is_bare(line))
        return FALSE;
    if (is_sparse(ledger, index) || echoes_heading(ledger, index))
        return TRUE;
    SmewSums sums = sum_above(ledger, index, -1);
    SmewProof proof = smew_ledger_prove(ledger, index, &sums);
    return sums.records > 0 && (proof.numbers == 0 || (proof.highest > 0 && sums.records > 1));
}

static void note_kept(SmewLedger *ledger, const SmewLine *line, const char *why)
{
    g_autofree char *quote = smew_text_quote(line->text);
    smew_notes_add(ledger->section->notes, "total_rows_kept",
                   "kept row %" G_GINT64_FORMAT " (%s) %s", line->row, quote, why);
}

/* Where many do not add up, "Total" is one value of a column, and all such rows stay. */
static void settle_doubts(SmewLedger *ledger)
{
    int proven = 0, doubts = 0;
    for (int i = 0; i < ledger->count; i++) {
        const SmewLine *line = &ledger->lines[i];
        proven += line->role == SMEW_ROLE_TOTAL && line->from >= 0;
        doubts += i < ledger->foot && line->role == SMEW_ROLE_DOUBTFUL &&
                  line->shape.label == SMEW_LABEL_TOTAL;
    }
    const SmewLine *kept = NULL;
    for (int i = 0; i < ledger->foot; i++) {
        SmewLine *line = &ledger->lines[i];
        gboolean is_open = line->role == SMEW_ROLE_RECORD || line->role == SMEW_ROLE_DOUBTFUL;
        if (is_open && proven > 0 && proven >= doubts && is_failed_subtotal(ledger, i))
            line->role = SMEW_ROLE_TOTAL;
        else if (line->role == SMEW_ROLE_DOUBTFUL && line->shape.label == SMEW_LABEL_TOTAL)
            kept = kept ? kept : line;
    }
    for (int i = 0; i < ledger->foot; i++) {
        SmewLine *line = &ledger->lines[i];
        if (line->role == SMEW_ROLE_DOUBTFUL ||
            (kept != NULL && proven <= doubts && line->role == SMEW_ROLE_TOTAL))
            line->role = SMEW_ROLE_RECORD;
    }
    for (SmewLine *line = ledger->lines + ledger->foot;
         kept != NULL && doubts > 1 && proven <= doubts && ledger->foot < ledger->count &&
         line->shape.gaps == 0 && line->from != 0 && line->shape.label == kept->shape.label &&
         line->shape.words == kept->shape.words;
         line++, ledger->foot++)
        line->role = SMEW_ROLE_RECORD;
    if (kept != NULL && doubts < ledger->count)
        note_kept(ledger, kept,
                  "and any like it as records, since other rows do not add up to them. If they are "
                  "totals, filter them out of sums.");
}

/* Such as assets and what finances them, or staff by unit and then by grade. */
static void warn_of_second_breakdown(SmewLedger *ledger)
{
    int first = -1;
    for (int i = 0; i < ledger->count; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->role != SMEW_ROLE_TOTAL || line->from < 0)
            continue;
        if (first >= 0 && line->from > first) {
            SmewSums earlier = {0};
            smew_sums_add(&earlier, ledger, first);
            SmewProof proof = smew_ledger_prove(ledger, i, &earlier);
            if (proof.sums == proof.numbers &&
                proof.bits + proof.zeros * SMEW_BITS_A_ZERO >= 2 * SIGN && i >= ledger->foot) {
                smew_notes_add(ledger->section->notes, "nested_rows",
                               "the rows above row %" G_GINT64_FORMAT
                               " and those above row %" G_GINT64_FORMAT
                               " add up to the same total. If they break one figure down in two "
                               "ways, a sum of all rows counts it twice.",
                               ledger->lines[first].row, line->row);
                return;
            }
        }
        if (first < 0 || line->from <= ledger->lines[first].from)
            first = i;
    }
}

/* A record that is taken for a total spoils the true total below it, and so does a subtotal that is
 * taken for a record. `doubted` gets a line that adds up, but stays. */
static Pass run_best_pass(SmewLedger *ledger, const SmewRole *roles, int *doubted)
{
    Pass trial = run_pass(ledger, roles, TRY_ANY);
    if (trial.trials == 0)
        return trial;
    int labelled = run_pass(ledger, roles, TRY_NONE).total_count;
    for (Tries tries = TRY_ANY; tries < TRY_NONE; tries++) {
        trial = run_pass(ledger, roles, tries);
        int gained = trial.total_count - trial.trials - labelled;
        if (gained > 0 || (gained == 0 && trials_hold(&trial))) {
            *doubted = -1;
            return trial;
        }
        if (gained == 0 && trials_are_unlikely(&trial))
            *doubted = trial.first_trial;
    }
    return run_pass(ledger, roles, TRY_NONE);
}

void smew_ledger_find_totals(SmewLedger *ledger)
{
    g_autofree SmewRole *roles = g_new(SmewRole, ledger->count + 1);
    for (int i = 0; i < ledger->count; i++)
        roles[i] = ledger->lines[i].role;
    int doubted = -1;
    Pass pass = run_best_pass(ledger, roles, &doubted);
    ledger->foot = pass.waiting >= 0 ? pass.waiting : ledger->count;
    settle_doubts(ledger);
    for (SmewLine *line = ledger->lines + ledger->foot; line < ledger->lines + ledger->count;
         line++)
        if (line->role != SMEW_ROLE_RECORD || !line->is_footnote ||
            line->shape.label == SMEW_LABEL_TOTAL)
            line->role = SMEW_ROLE_TOTAL;
    for (int i = 0; i < ledger->count && !ledger->has_mismatch; i++) {
        const SmewLine *line = &ledger->lines[i];
        if (line->role == SMEW_ROLE_TOTAL && roles[i] == SMEW_ROLE_RECORD &&
            (line->shape.label >= SMEW_LABEL_PHRASE || line->is_declared_total))
            check_total(&pass, i);
    }
    for (SmewLine *line = ledger->lines + ledger->foot; line < ledger->lines + ledger->count;
         line++)
        line->role = line->role == SMEW_ROLE_RECORD ? SMEW_ROLE_REMARK : line->role;
    warn_of_second_breakdown(ledger);
    doubted = doubted >= 0 ? doubted : pass.sum_of_the_rest;
    if (doubted >= 0 && doubted < ledger->foot && ledger->lines[doubted].role == SMEW_ROLE_RECORD)
        note_kept(
            ledger, &ledger->lines[doubted],
            "as a record, though it is the sum or the difference of rows above. If it is a total, "
            "filter it out of sums, or set range.");
}
