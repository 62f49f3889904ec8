/* A row that is named like a balance is one if it is the balance before it, changed by the records
 * between them. That shows the earlier one to be a balance too. */
#include "sql-worker/read/grid/ledger.h"

#include <math.h>

/* Amounts are in the first few columns of figures. */
enum { MOST_COLUMNS = 6, FEWEST_RECORDS = 2 };

static const SmewFigure nothing[SMEW_LEDGER_COLUMNS];

static gboolean is_same_size(double one, double other)
{
    return fabs(fabs(one) - fabs(other)) <= fabs(one) * 1e-11;
}

/* A balance may stand in any column, and a debit and a credit may both be positive. */
static gboolean is_reached(double balance, double change, const SmewFigure *before, int width)
{
    gboolean starts_empty = TRUE;
    for (int i = 0; i < width; i++) {
        if (before[i].sum == 0)
            continue;
        starts_empty = FALSE;
        if (is_same_size(balance, before[i].sum + change) ||
            is_same_size(balance, before[i].sum - change))
            return TRUE;
    }
    return starts_empty && is_same_size(balance, change);
}

static gboolean follows(const SmewLedger *ledger, int index, const SmewFigure *before,
                        const SmewSums *between)
{
    int width = MIN(ledger->width, MOST_COLUMNS);
    const SmewFigure *own = smew_ledger_figures(ledger, index), *sums = between->figures;
    for (int i = 0; i < width; i++) {
        if (own[i].sum == 0)
            continue;
        if (between->records == 0 && is_reached(own[i].sum, 0, before, width))
            return TRUE;
        for (int in = 0; in < width; in++)
            for (int out = in; out < width && sums[in].sum != 0; out++)
                if (is_reached(own[i].sum, sums[in].sum - (out > in ? sums[out].sum : 0), before,
                               width))
                    return TRUE;
    }
    return FALSE;
}

/* What stands between two balances. */
typedef struct {
    SmewSums plain, all; /* without and with such rows as "Month total" or "Total Fuels Ltd" */
} Stretch;

static gboolean is_total(const SmewRowShape *shape)
{
    return shape->label == SMEW_LABEL_TOTAL || shape->filled == shape->figures;
}

static void add_entry(Stretch *stretch, const SmewLedger *ledger, int index)
{
    const SmewRowShape *shape = &ledger->lines[index].shape;
    if (!is_total(shape))
        smew_sums_add(&stretch->all, ledger, index);
    if (!is_total(shape) && shape->label < SMEW_LABEL_PHRASE)
        smew_sums_add(&stretch->plain, ledger, index);
}

/* Whether a line is a total that takes in the balance before its records. */
static gboolean takes_in(const SmewLedger *ledger, int index, int balance, const Stretch *stretch)
{
    const SmewRowShape *shape = &ledger->lines[index].shape;
    if (balance < 0 || !(is_total(shape) || shape->label == SMEW_LABEL_PHRASE))
        return FALSE;
    SmewSums with = stretch->all;
    smew_sums_add(&with, ledger, balance);
    return smew_ledger_prove(ledger, index, &with).sums >
           smew_ledger_prove(ledger, index, &stretch->all).sums;
}

void smew_ledger_find_running(SmewLedger *ledger)
{
    if (!smew_ledger_is_dated(ledger))
        return;
    g_autoptr(GPtrArray) proven = g_ptr_array_new();
    Stretch stretch = {0};
    gint64 spanned = 0;
    int last = -1, named = 0, links = 0;
    gboolean is_totalled = FALSE, is_carried = FALSE;
    for (int i = 0; i < ledger->count; i++) {
        SmewLine *line = &ledger->lines[i];
        if (line->role != SMEW_ROLE_RECORD || line->shape.figures == 0)
            continue;
        if (!smew_line_may_be_balance(line)) {
            is_totalled |= takes_in(ledger, i, last, &stretch);
            add_entry(&stretch, ledger, i);
            continue;
        }
        named++;
        const SmewFigure *before = last >= 0 ? smew_ledger_figures(ledger, last) : nothing;
        if (follows(ledger, i, before, &stretch.plain) ||
            follows(ledger, i, before, &stretch.all)) {
            g_ptr_array_add(proven, line);
            g_ptr_array_add(proven, last >= 0 ? &ledger->lines[last] : line);
            spanned += stretch.all.records;
            links++;
            is_carried |= last < 0;
        }
        stretch = (Stretch){0};
        last = i;
    }
    /* Where there is little but balances, they are the data. */
    if (spanned < MAX(FEWEST_RECORDS, named / 2) || links * 2 < named)
        return;
    /* A sum that is only carried over is in the records already. */
    is_totalled &= !is_carried;
    for (guint i = 0; i < proven->len; i++) {
        SmewLine *line = proven->pdata[i];
        line->is_balance = TRUE;
        line->role = is_totalled ? line->role : SMEW_ROLE_TOTAL;
    }
}
