/* A row that is named like a balance is one if it is the balance before it, changed by the records
 * between them. That shows the earlier one to be a balance too. */
#include "sql-worker/read/grid/ledger.h"

#include <math.h>

/* Amounts are in the first few columns of figures. */
enum { MOST_COLUMNS = 6, FEWEST_RECORDS = 2 };

typedef struct {
    const SmewLedger *ledger;
    int columns[MOST_COLUMNS]; /* those whose figures vary, as a year or an account's do not */
    int count;
} Amounts;

static Amounts amounts_of(const SmewLedger *ledger)
{
    Amounts amounts = {.ledger = ledger};
    SmewSums all = {0};
    for (int i = 0; i < ledger->count; i++)
        smew_sums_add(&all, ledger, i);
    for (int i = 0; i < ledger->width && amounts.count < MOST_COLUMNS; i++)
        if (all.figures[i].lowest != all.figures[i].highest ||
            all.figures[i].count * 2 < all.records)
            amounts.columns[amounts.count++] = i;
    return amounts;
}

static gboolean is_same_size(double one, double other)
{
    return isfinite(one) && fabs(fabs(one) - fabs(other)) <= fabs(one) * 1e-11;
}

/* A balance may stand in any column, and a debit and a credit may both be positive. */
static gboolean is_reached(const Amounts *amounts, double balance, double change, int before)
{
    gboolean starts_empty = TRUE;
    for (int i = 0; before >= 0 && i < amounts->count; i++) {
        double start = smew_ledger_figures(amounts->ledger, before)[amounts->columns[i]].sum;
        starts_empty &= start == 0;
        if (start != 0 &&
            (is_same_size(balance, start + change) || is_same_size(balance, start - change)))
            return TRUE;
    }
    /* What takes out all that came in is a transfer. */
    return starts_empty && is_same_size(balance, change) && (before >= 0 || balance * change > 0);
}

static gboolean is_explained(const Amounts *amounts, double balance, int before,
                             const SmewSums *between)
{
    for (int in = 0; in < amounts->count; in++) {
        for (int out = 0; out < amounts->count; out++) {
            double less = out != in ? between->figures[amounts->columns[out]].sum : 0;
            double change = between->figures[amounts->columns[in]].sum - less;
            if ((change != 0 || between->records == 0 || less != 0) &&
                is_reached(amounts, balance, change, before))
                return TRUE;
        }
    }
    return FALSE;
}

/* Whether every amount of a line follows from the line `before`, or from nothing for -1. */
static gboolean follows(const Amounts *amounts, int index, int before, const SmewSums *between)
{
    int explained = 0;
    for (int i = 0; i < amounts->count; i++) {
        double own = smew_ledger_figures(amounts->ledger, index)[amounts->columns[i]].sum;
        if (own != 0 && !is_explained(amounts, own, before, between))
            return FALSE;
        explained += own != 0;
    }
    return explained > 0;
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
    const Amounts amounts = amounts_of(ledger);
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
        if (follows(&amounts, i, last, &stretch.plain) ||
            follows(&amounts, i, last, &stretch.all)) {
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
