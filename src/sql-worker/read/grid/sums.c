#include "sql-worker/read/grid/sums.h"

#include <math.h>

/* A number, with the worth of its last decimal; a whole number is taken as exact. */
typedef struct {
    double value, unit;
    gboolean present;
} Figure;

typedef struct {
    double sum;
    gint64 count;
} Sum;

typedef struct {
    Figure current, top;
    Sum all, group;
    double highest;
} Column;

struct SmewSums {
    gint64 rows;
    size_t width;
    Column columns[];
};

SmewSums *smew_sums_new(size_t width)
{
    SmewSums *sums = g_malloc0(sizeof *sums + width * sizeof(Column));
    sums->width = width;
    return sums;
}

void smew_sums_free(SmewSums *sums)
{
    g_free(sums);
}

void smew_sums_start_row(SmewSums *sums)
{
    for (size_t i = 0; i < sums->width; i++)
        sums->columns[i].current.present = FALSE;
}

void smew_sums_set(SmewSums *sums, size_t column, const SmewValue *value, guint mark)
{
    if (column >= sums->width)
        return;
    Figure figure = {smew_value_real(value, mark), 0, TRUE};
    if (!value->is_real && value->number.exponent < 0 && !(value->number.whole_if & mark))
        figure.unit = smew_number_real(
            &(SmewNumber){.digits = 1, .length = 1, .exponent = value->number.exponent});
    sums->columns[column].current = figure;
}

void smew_sums_add_row(SmewSums *sums)
{
    sums->rows++;
    for (Column *column = sums->columns; column < sums->columns + sums->width; column++) {
        if (!column->current.present)
            continue;
        double value = column->current.value;
        column->highest = column->all.count == 0 ? value : MAX(column->highest, value);
        column->all = (Sum){column->all.sum + value, column->all.count + 1};
        column->group = (Sum){column->group.sum + value, column->group.count + 1};
    }
}

void smew_sums_end_group(SmewSums *sums)
{
    for (size_t i = 0; i < sums->width; i++)
        sums->columns[i].group = (Sum){0};
}

void smew_sums_keep_top(SmewSums *sums)
{
    for (size_t i = 0; i < sums->width; i++)
        sums->columns[i].top = sums->columns[i].current;
}

gint64 smew_sums_rows(const SmewSums *sums)
{
    return sums->rows;
}

/* Rounding errors grow as the root of their count. */
static gboolean is_sum(Figure figure, Sum sum)
{
    return figure.present && sum.count > 0 && figure.value != 0 &&
           fabs(figure.value - sum.sum) <=
               figure.unit * sqrt((double)sum.count) * 0.6 + fabs(sum.sum) * 1e-11;
}

SmewProof smew_sums_prove(const SmewSums *sums)
{
    SmewProof proof = {0};
    for (const Column *column = sums->columns; column < sums->columns + sums->width; column++) {
        Figure figure = column->current;
        if (!figure.present || figure.value == 0 || column->all.count == 0)
            continue;
        double mean = column->all.sum / (double)column->all.count;
        gboolean sum = is_sum(figure, column->all) || is_sum(figure, column->group);
        proof.numbers++;
        proof.sums += sum;
        proof.near += fabs(figure.value - column->all.sum) <= fabs(column->all.sum) / 100;
        proof.means += !sum && fabs(figure.value - mean) <= MAX(figure.unit / 2, fabs(mean) * 1e-3);
        proof.beyond += fabs(figure.value) >= fabs(column->all.sum) * 0.99;
        proof.highest += figure.value > column->highest;
    }
    return proof;
}

gboolean smew_sums_top_adds_up(const SmewSums *sums)
{
    for (size_t i = 0; i < sums->width; i++)
        if (sums->rows > 1 && is_sum(sums->columns[i].top, sums->columns[i].all))
            return TRUE;
    return FALSE;
}
