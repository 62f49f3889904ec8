#include "sql-worker/read/grid/ledger.h"

#include "base/notes.h"
#include "sandbox/job.h"
#include <math.h>

enum { DETAILED_ROWS = 20000, MOST_DECIMALS = 4, FINEST_GRAINS = 10000, KEPT_BYTES = 600 };

static gboolean has_room(const SmewLedger *ledger, gint64 lines)
{
    size_t line = 2 * sizeof(SmewLine) + ledger->width * sizeof(SmewFigure);
    return (size_t)lines * line <= (size_t)smew_granted()->memory_mb << 17;
}

void smew_ledger_init(SmewLedger *ledger, SmewSection *section)
{
    *ledger = (SmewLedger){.section = section, .texts = g_string_chunk_new(4096)};
    const GArray *tallies = section->census.tallies;
    for (guint i = 0; i < tallies->len && ledger->width < SMEW_LEDGER_COLUMNS; i++) {
        const gint64 *counts = g_array_index(tallies, SmewTally, i).counts;
        /* Times in the first column say when, not how long. */
        gint64 clocks =
            i > section->left ? counts[SMEW_SENSE_TIME] + counts[SMEW_SENSE_DURATION] : 0;
        ledger->of_clocks[ledger->width] = clocks > counts[SMEW_SENSE_NUMBER];
        if (counts[SMEW_SENSE_NUMBER] + clocks > 0)
            ledger->columns[ledger->width++] = i;
    }
    ledger->is_detailed = section->census.records <= DETAILED_ROWS ||
                          (section->census.has_sums && has_room(ledger, section->census.records));
}

void smew_ledger_clear(SmewLedger *ledger)
{
    g_free(ledger->lines);
    g_free(ledger->figures);
    g_clear_pointer(&ledger->texts, g_string_chunk_free);
}

gboolean smew_ledger_is_dated(const SmewLedger *ledger)
{
    const GArray *tallies = ledger->section->census.tallies;
    for (guint i = 0; i < tallies->len; i++)
        if (g_array_index(tallies, SmewTally, i).counts[SMEW_SENSE_DATE] > 1)
            return TRUE;
    return FALSE;
}

static gboolean is_whole(double number)
{
    return fabs(number - round(number)) <= fabs(number) * 1e-12;
}

SmewFigure smew_figure_of(const SmewValue *value, guint mark)
{
    static const double tens[MOST_DECIMALS + 1] = {1, 10, 100, 1000, 10000};
    if (value->sense != SMEW_SENSE_NUMBER) {
        double seconds = (double)value->moment.micros / G_USEC_PER_SEC;
        return (SmewFigure){seconds, seconds, seconds, 0, 1};
    }
    double number = smew_value_real(value, mark), unit = 0;
    if (!value->is_real && value->number.exponent < 0 && !(value->number.whole_if & mark))
        unit = value->number.exponent >= -MOST_DECIMALS ? 1 / tens[-value->number.exponent]
                                                        : pow(10, value->number.exponent);
    /* A sheet does not say how its numbers were rounded. */
    for (int decimals = MOST_DECIMALS; value->is_real && decimals > 0; decimals--)
        unit = is_whole(number * tens[decimals]) ? 1 / tens[decimals] : unit;
    return (SmewFigure){number, number, number, (float)unit, 1};
}

static void add_figures(SmewFigure *sums, const SmewFigure *figures, int width)
{
    for (int i = 0; i < width; i++) {
        SmewFigure sum = sums[i], figure = figures[i];
        if (sum.count == 0)
            sums[i] = figure;
        else if (figure.count > 0)
            sums[i] = (SmewFigure){sum.sum + figure.sum, MIN(sum.lowest, figure.lowest),
                                   MAX(sum.highest, figure.highest),
                                   sum.unit && figure.unit ? MIN(sum.unit, figure.unit)
                                                           : sum.unit + figure.unit,
                                   sum.count + figure.count};
    }
}

static void refine_grains(SmewLedger *ledger, const SmewFigure *figures)
{
    for (int i = 0; i < ledger->width; i++) {
        double scaled = round(fabs(figures[i].sum) * FINEST_GRAINS);
        guint64 a = (guint64)ledger->grains[i], b = scaled < 1e18 ? (guint64)scaled : 1;
        for (guint64 rest; b != 0; a = b, b = rest)
            rest = a % b;
        ledger->grains[i] = (double)a;
    }
}

SmewLine *smew_ledger_add(SmewLedger *ledger, const SmewLine *line, const SmewFigure *figures)
{
    if (ledger->count == ledger->capacity) {
        ledger->capacity = MAX(ledger->capacity * 2, 64);
        ledger->lines = g_renew(SmewLine, ledger->lines, ledger->capacity);
        ledger->figures =
            g_renew(SmewFigure, ledger->figures, (size_t)ledger->capacity * ledger->width + 1);
    }
    memcpy(ledger->figures + (size_t)ledger->count * ledger->width, figures,
           ledger->width * sizeof *figures);
    refine_grains(ledger, figures);
    ledger->lines[ledger->count] = *line;
    return &ledger->lines[ledger->count++];
}

void smew_ledger_extend(SmewLedger *ledger, gint64 row, const SmewFigure *figures)
{
    int last = ledger->count - 1;
    ledger->lines[last].last_row = row;
    ledger->lines[last].records++;
    add_figures(ledger->figures + (size_t)last * ledger->width, figures, ledger->width);
}

SmewCell smew_ledger_keep(SmewLedger *ledger, const SmewCell *cell)
{
    if (smew_cell_is_blank(cell))
        return (SmewCell){0};
    SmewCell copy = *cell;
    if (smew_cell_has_text(cell)) {
        copy.length = smew_cell_cut(cell, KEPT_BYTES);
        copy.text = g_string_chunk_insert_len(ledger->texts, cell->text, copy.length);
    }
    return copy;
}

gboolean smew_ledger_is_full(const SmewLedger *ledger)
{
    return !ledger->is_detailed && !has_room(ledger, ledger->count);
}

void smew_sums_add(SmewSums *sums, const SmewLedger *ledger, int line)
{
    sums->records += ledger->lines[line].records;
    add_figures(sums->figures, smew_ledger_figures(ledger, line), ledger->width);
}

void smew_sums_add_row(SmewSums *sums, const SmewLedger *ledger, const SmewFigure *figures)
{
    sums->records++;
    add_figures(sums->figures, figures, ledger->width);
}

static double unit_of(SmewFigure figure, SmewFigure sum)
{
    return figure.unit && sum.unit ? MIN(figure.unit, sum.unit) : figure.unit + sum.unit;
}

/* Rounding errors grow as the root of their count. */
static gboolean is_sum(SmewFigure figure, SmewFigure sum)
{
    double slack = MIN(unit_of(figure, sum) * sqrt(sum.count) * 0.6, fabs(sum.sum) / 100);
    return fabs(figure.sum - sum.sum) <= slack + fabs(sum.sum) * 1e-11;
}

static gboolean is_rounded_sum(SmewFigure figure, SmewFigure sum)
{
    double unit = figure.unit ? figure.unit : sum.unit && is_whole(figure.sum) ? 0.5 : 1;
    double slack = MIN(unit * ceil(sqrt(sum.count) * 0.7) * 1.001, fabs(sum.sum) / 100);
    gboolean is_exact = !figure.unit && !is_whole(figure.sum);
    return is_sum(figure, sum) || (!is_exact && fabs(figure.sum - sum.sum) <= slack);
}

/* 2500 says as little as 25 does, and among multiples of 19.99, 59.97 as little as 3. */
static double bits_of(SmewFigure figure, double grain, int *zeros)
{
    double digits = round(fabs(figure.sum) / (figure.unit ? figure.unit : 1));
    for (; digits >= 10 && digits < 1e18 && fmod(digits, 10) == 0; ++*zeros)
        digits /= 10;
    digits = MIN(digits, fabs(figure.sum) * FINEST_GRAINS / MAX(grain, 1));
    return log2(MAX(digits, 1));
}

/* Where an amount is a count times one price, both add up by the same chance. */
typedef struct {
    double share, bits;
} Witness;

static void add_witness(SmewProof *proof, Witness *witnesses, SmewFigure figure, SmewFigure sum,
                        double grain)
{
    Witness witness = {sum.highest / sum.sum, bits_of(figure, grain, &proof->zeros)};
    for (Witness *other = witnesses; other < witnesses + proof->apart; other++) {
        if (fabs(other->share - witness.share) > fabs(witness.share) * 1e-3)
            continue;
        proof->bits -= MAX(other->bits - witness.bits, 0);
        other->bits = MIN(other->bits, witness.bits);
        return;
    }
    witnesses[proof->apart++] = witness;
    proof->bits += witness.bits;
}

SmewProof smew_figures_prove(const SmewLedger *ledger, const SmewFigure *figures,
                             const SmewSums *sums)
{
    SmewProof proof = {0};
    Witness witnesses[SMEW_LEDGER_COLUMNS] = {0};
    for (int i = 0; i < ledger->width; i++) {
        SmewFigure figure = figures[i], sum = sums->figures[i];
        if (figure.count != 1 || figure.sum == 0 || sum.count == 0)
            continue;
        double value = figure.sum, mean = sum.sum / sum.count;
        gboolean rounded = is_rounded_sum(figure, sum), exact = rounded && is_sum(figure, sum);
        proof.numbers++;
        proof.sums += exact;
        proof.rounded += rounded;
        proof.addends = exact ? MAX(proof.addends, sum.count) : proof.addends;
        if (exact)
            add_witness(&proof, witnesses, figure, sum, ledger->grains[i]);
        proof.near += fabs(value - sum.sum) <= fabs(sum.sum) / 100;
        proof.means += !exact && fabs(value - mean) <= MAX(figure.unit / 2, fabs(mean) * 1e-3);
        proof.within += !rounded && value >= sum.lowest && value <= sum.highest;
        proof.extremes += value == sum.lowest || value == sum.highest || value == sum.count;
        proof.beyond += fabs(value) >= fabs(sum.sum) * 0.99;
        proof.highest += value > sum.highest;
    }
    return proof;
}

/* Beside a true sum, or in a row whose file calls it a total, a lesser figure is a rate or such. */
static gboolean disagrees(const SmewLedger *ledger, int line, int column, const SmewSums *sums,
                          gboolean may_be_statistic)
{
    SmewFigure figure = smew_ledger_figures(ledger, line)[column], sum = sums->figures[column];
    if (figure.count != 1 || sum.count == 0 || is_rounded_sum(figure, sum) ||
        figure.sum == sum.count || figure.sum == (double)sums->records)
        return FALSE;
    if (figure.sum < sum.lowest || figure.sum > sum.highest)
        return !may_be_statistic || fabs(figure.sum) > MAX(fabs(sum.lowest), fabs(sum.highest));
    gboolean is_mean = fabs(figure.sum - sum.sum / sum.count) <= MAX(figure.unit, 0.5);
    return !may_be_statistic && !is_mean;
}

static char *spell_figure(double figure, gboolean is_clock)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    if (!is_clock)
        return g_strdup(g_ascii_formatd(text, sizeof text, "%.14g", figure));
    double seconds = round(fabs(figure));
    return g_strdup_printf("%s%.0f:%02d:%02d", figure < 0 ? "-" : "", floor(seconds / 3600),
                           (int)fmod(seconds / 60, 60), (int)fmod(seconds, 60));
}

void smew_ledger_check_total(SmewLedger *ledger, int line, const SmewSums *sums)
{
    const SmewLine *total = &ledger->lines[line];
    gboolean lenient =
        total->is_declared_total || smew_ledger_prove(ledger, line, sums).rounded > 0;
    for (int i = 0; i < ledger->width && !ledger->has_mismatch; i++) {
        if (!disagrees(ledger, line, i, sums, lenient))
            continue;
        g_autofree char *name = smew_section_name(ledger->section, ledger->columns[i]);
        g_autofree char *quote = smew_text_quote(total->text);
        g_autofree char *stated =
            spell_figure(smew_ledger_figures(ledger, line)[i].sum, ledger->of_clocks[i]);
        g_autofree char *summed = spell_figure(sums->figures[i].sum, ledger->of_clocks[i]);
        smew_notes_add(ledger->section->notes, "total_mismatch",
                       "the total in row %" G_GINT64_FORMAT " (%s) gives %s for %s, but its rows "
                       "add up to %s. Rows may be missing from the file, or the total may be out "
                       "of date. Answers use the rows.",
                       total->row, quote, stated, name, summed);
        ledger->has_mismatch = TRUE;
    }
}
