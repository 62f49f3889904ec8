#include "sql-worker/checks/checks.h"

#include "sql-worker/checks/period.h"

enum { READ_ROWS = 5000, FIRST_YEAR = 1800, LAST_YEAR = 2200 };

/* A row's place in time. */
typedef struct {
    json_object *row;  /* [partition, key, second key?] */
    gint64 month, day; /* each counted from some start; `day` is 0 for a key that has none */
    gboolean is_month_edge;
} Moment;

static gboolean is_year(gint64 number)
{
    return FIRST_YEAR <= number && number <= LAST_YEAR;
}

/* Reads 2025-03-01, 2025-03, 202503, 2025-Q1, 2025, or a year and a month as two keys. A bare small
 * number is a period only when the query made it one, and then counts as a month does. */
static gboolean read_moment(json_object *row, SmewPeriod period, Moment *moment)
{
    gint64 numbers[3] = {0};
    guint count = 0;
    for (size_t i = 1; i < smew_json_length(row); i++)
        for (const char *at = smew_json_text_at(row, i);
             at && count < 3 && (at = strpbrk(at, "0123456789"));)
            numbers[count++] = (gint64)(g_ascii_strtoull(at, (char **)&at, 10) & G_MAXINT);
    *moment = (Moment){.row = row, .is_month_edge = TRUE};
    if (count == 1 && is_year(numbers[0] / 100)) {
        numbers[count++] = numbers[0] % 100;
        numbers[0] /= 100;
    }
    if (count == 1 && !is_year(numbers[0])) {
        moment->month = numbers[0] * (period == SMEW_QUARTER ? 3 : 1);
        return period == SMEW_MONTH || period == SMEW_QUARTER;
    }
    gboolean is_quarter =
        count == 2 && (period == SMEW_QUARTER || strchr(smew_json_text_at(row, 1), 'Q'));
    moment->month = numbers[0] * 12 + numbers[1] * (is_quarter ? 3 : 1);
    if (!is_year(numbers[0]) || numbers[1] > 12 || (count == 2 && period == SMEW_WEEK))
        return FALSE;
    if (count < 3)
        return TRUE;
    GDate date;
    g_date_clear(&date, 1);
    if (numbers[2] > 31 || !g_date_valid_dmy(numbers[2], numbers[1], numbers[0]))
        return FALSE;
    g_date_set_dmy(&date, numbers[2], numbers[1], numbers[0]);
    moment->day = g_date_get_julian(&date);
    moment->is_month_edge = g_date_is_first_of_month(&date) || g_date_is_last_of_month(&date);
    return TRUE;
}

typedef struct {
    GArray *moments;
    gboolean is_in_days;
} Series;

/* From the row before; -1 at the start of a partition. */
static gint64 step_to(const Series *series, guint index)
{
    const Moment *moment = &g_array_index(series->moments, Moment, index);
    if (index == 0 ||
        !json_object_equal(smew_json_at(moment->row, 0), smew_json_at(moment[-1].row, 0)))
        return -1;
    return ABS(series->is_in_days ? moment->day - moment[-1].day
                                  : moment->month - moment[-1].month);
}

/* The step of a regular series, or 0. Events come when they come, and have none. */
static gint64 usual_step(const Series *series, SmewPeriod period)
{
    static const gint64 known[] = {[SMEW_WEEK] = 7,
                                   [SMEW_MONTH] = 1,
                                   [SMEW_QUARTER] = 3,
                                   [SMEW_YEAR] = 12,
                                   [SMEW_NO_PERIOD] = 0};
    gint64 least = G_MAXINT64, steps = 0, regular = 0;
    for (guint i = 0; i < series->moments->len; i++) {
        gint64 step = step_to(series, i);
        if (step < 0)
            continue;
        regular = step < least ? 1 : regular + (step == least);
        least = MIN(least, step);
        steps++;
        /* Friday and then Monday: a calendar of working days, whose holidays are not known. */
        if (series->is_in_days && step == 3 &&
            g_array_index(series->moments, Moment, i).day % 7 == 1)
            return 0;
    }
    if (steps == 0 || least == 0)
        return 0;
    if (known[period] > 0 && series->is_in_days == (period == SMEW_WEEK))
        return known[period];
    return regular >= steps * (series->is_in_days ? 0.7 : 0.5) ? least : 0;
}

static const char *show_moment(SmewTree *tree, const Moment *moment)
{
    const char *first = smew_json_text_at(moment->row, 1),
               *second = smew_json_text_at(moment->row, 2);
    return second ? smew_tree_printf(tree, "%s-%s", first, second)
                  : smew_tree_printf(tree, "%.*s", (int)strcspn(first, "T"), first);
}

/* With lag() of the key too, the query sees the gaps itself. */
static gboolean minds_gaps(const SmewPlan *plan, const SmewBlock *block, const GPtrArray *keys)
{
    for (guint i = 0; i < block->expressions->len; i++)
        if (smew_node_calls(block->expressions->pdata[i], " lag lead ") &&
            smew_plan_lists(plan, keys, smew_node_argument(block->expressions->pdata[i], 0)))
            return TRUE;
    return FALSE;
}

static json_object *read_keys(SmewProbe *probe, const SmewBlock *block, json_object *window,
                              GPtrArray *keys)
{
    SmewTree *tree = probe->tree;
    GPtrArray *partitions = smew_tree_array_of(tree, smew_tree_constant(tree, "INTEGER", "1"));
    SMEW_JSON_EACH (key, smew_json_get(window, "partitions"))
        g_ptr_array_add(partitions, key);
    const char *sql =
        smew_tree_printf(tree,
                         "SELECT " SMEW_MORE "1, " SMEW_MORE "2%s FROM $1 WHERE " SMEW_MORE
                         "2 IS NOT NULL ORDER BY ALL LIMIT %d",
                         keys->len > 1 ? ", " SMEW_MORE "3" : "", READ_ROWS);
    g_ptr_array_insert(keys, 0, smew_tree_call(tree, "hash", partitions));
    json_object *query = smew_block_with(probe->plan, block, keys);
    json_object_object_del(query, "qualify");
    return smew_probe_rows(probe, smew_tree_query(tree, sql, &query));
}

static void check_window(SmewProbe *probe, const SmewBlock *block, json_object *window)
{
    SmewTree *tree = probe->tree;
    GPtrArray *keys = smew_tree_array(tree);
    SmewPeriod period = SMEW_NO_PERIOD;
    SMEW_JSON_EACH (order, smew_json_get(window, "orders")) {
        json_object *key = smew_json_get(order, "expression"), *date = NULL;
        SmewPeriod own = smew_period_of(smew_plan_source(probe->plan, key), &date);
        period = MIN(period, own);
        g_ptr_array_add(keys, key);
    }
    if (keys->len == 0 || keys->len > 2 || minds_gaps(probe->plan, block, keys))
        return;
    json_object *rows = read_keys(probe, block, window, keys);
    g_autoptr(GArray) moments = g_array_new(FALSE, FALSE, sizeof(Moment));
    Series series = {moments, FALSE};
    SMEW_JSON_EACH (row, rows) {
        Moment moment;
        if (!read_moment(row, period, &moment))
            return;
        series.is_in_days |= !moment.is_month_edge;
        g_array_append_val(moments, moment);
    }
    gint64 usual = usual_step(&series, period);
    const Moment *after = NULL;
    guint gaps = 0;
    for (guint i = moments->len; usual > 0 && i-- > 0;) {
        if (step_to(&series, i) > usual) {
            after = &g_array_index(moments, Moment, i);
            gaps++;
        }
    }
    if (after != NULL)
        smew_probe_note(
            probe,
            "%s() goes by rows, and no row lies between %s and %s%s, so it reaches over a "
            "missing period. Join each period to the one before it by date, or fill the "
            "gaps from generate_series() first.",
            smew_json_text(window, "function_name"), show_moment(tree, after - 1),
            show_moment(tree, after),
            gaps > 1 ? smew_tree_printf(tree, " (one of %u gaps)", gaps) : "");
}

void smew_check_period_gap(SmewProbe *probe, SmewBlock *block)
{
    for (guint i = 0; i < block->expressions->len && smew_probe_note_count(probe) == 0; i++)
        if (smew_node_calls(block->expressions->pdata[i], " lag lead "))
            check_window(probe, block, block->expressions->pdata[i]);
}
