#include "sql-worker/checks/checks.h"

#include "base/kinds.h"
#include "sql-worker/checks/carry.h"
#include "sql-worker/checks/facts.h"
#include "sql-worker/checks/period.h"

enum { START, LAST_DAY, LENGTH, UNUSED_DAYS, ACTIVE_DAYS };
enum { COMPARED_PERIODS = 12 };

/* The share of a period that must be missing: more than a weekend of a month. */
static const double least_missing = 0.15;

typedef struct {
    SmewPeriod period;
    const SmewField *stored;
} Dated;

static json_object *at_source(SmewPlan *plan, json_object *source, gpointer data)
{
    json_object *date = NULL;
    SmewPeriod period = smew_period_of(source, &date);
    const SmewField *field =
        smew_trace_stored(plan, period == SMEW_NO_PERIOD ? source : smew_plan_unwrap(plan, date));
    if (field == NULL || !smew_type_is(field->type, SMEW_IS_DATED))
        return NULL;
    *(Dated *)data = (Dated){period == SMEW_NO_PERIOD ? SMEW_DAY : period, field};
    return date;
}

/* The items from START to UNUSED_DAYS, for the period of the day `last`. */
static const char *period_items(SmewTree *tree, SmewPeriod period, const char *last)
{
    const char *name = smew_period_name(period);
    return smew_tree_printf(tree,
                            "date_trunc('%s', %s)::DATE AS __smew_start, %s::DATE AS __smew_last, "
                            "(__smew_start + INTERVAL 1 %s)::DATE - __smew_start AS __smew_length, "
                            "__smew_length - 1 - (__smew_last - __smew_start)",
                            name, last, last, name);
}

static gboolean is_short(json_object *period, double usual_unused_days)
{
    return smew_probe_number(period, UNUSED_DAYS) - usual_unused_days >=
               least_missing * smew_probe_number(period, LENGTH) &&
           period != NULL;
}

/* Whether the last period stops earlier than any before it, and by more than a usual pause. */
static gboolean stops_early(json_object *periods)
{
    double most_unused = 0, days = 0, active_days = 0;
    for (size_t i = 1; i < smew_json_length(periods); i++) {
        json_object *period = smew_json_at(periods, i);
        most_unused = MAX(most_unused, smew_probe_number(period, UNUSED_DAYS));
        days += smew_probe_number(period, LENGTH);
        active_days += smew_probe_number(period, ACTIVE_DAYS);
    }
    json_object *last = smew_json_at(periods, 0);
    return days > 0 && is_short(last, most_unused) &&
           smew_probe_number(last, UNUSED_DAYS) > 1.5 * days / active_days;
}

/* The first sum or count that is left as a figure for each period. */
static json_object *compared_total(const SmewPlan *plan, const SmewBlock *block)
{
    for (guint i = 0; i < block->aggregates->len; i++) {
        json_object *call = block->aggregates->pdata[i];
        if (smew_node_calls(call, " sum count count_star ") && !smew_plan_adds_up(plan, call))
            return call;
    }
    return NULL;
}

/* The last periods of the block's rows, latest first; NULL unless the table itself stops early. */
static json_object *read_periods(SmewProbe *probe, const SmewBlock *block, const Dated *dated,
                                 json_object *date)
{
    SmewTree *tree = probe->tree;
    json_object *end =
        smew_facts_extremes(probe, dated->stored, period_items(tree, dated->period, "max($1)"));
    if (!smew_json_at(end, START) || !is_short(end, 0))
        return NULL;
    const char *sql = smew_tree_printf(
        tree,
        "SELECT %s, count(*) FROM (SELECT DISTINCT $1::DATE AS d FROM $2 WHERE $3) WHERE d IS NOT "
        "NULL GROUP BY date_trunc('%s', d) ORDER BY 1 DESC LIMIT %d",
        period_items(tree, dated->period, "max(d)"), smew_period_name(dated->period),
        1 + COMPARED_PERIODS);
    json_object *periods =
        smew_probe_rows(probe, smew_tree_query(tree, sql,
                                               SMEW_PARTS(date, smew_block_from(block),
                                                          smew_block_filter(probe->plan, block))));
    return json_object_equal(smew_json_at(smew_json_at(periods, 0), START),
                             smew_json_at(end, START))
               ? periods
               : NULL;
}

void smew_check_partial_period(SmewProbe *probe, SmewBlock *block)
{
    SmewTree *tree = probe->tree;
    json_object *total = block->keys->len ? compared_total(probe->plan, block) : NULL, *date = NULL;
    Dated shortest = {SMEW_NO_PERIOD, NULL};
    for (guint i = 0; total && i < block->keys->len; i++) {
        Dated dated = {SMEW_NO_PERIOD, NULL};
        json_object *own = smew_carry(probe->plan, block->keys->pdata[i], at_source, &dated);
        if (dated.period < shortest.period) {
            shortest = dated;
            date = own;
        }
    }
    json_object *periods =
        date && shortest.period != SMEW_DAY ? read_periods(probe, block, &shortest, date) : NULL;
    json_object *last = smew_json_at(periods, 0);
    gboolean matters = stops_early(periods);
    if (matters && !smew_probe_shows(probe, block, total)) {
        json_object *parts[] = {smew_json_get(block->node, "where_clause"), date,
                                smew_tree_constant(tree, "STRING", smew_json_text_at(last, START))};
        smew_tree_set(tree, block->node, "where_clause",
                      smew_tree_expr(tree, "$1 AND ($2 >= $3::DATE) IS NOT TRUE", parts));
        matters = smew_probe_compare(probe) != SMEW_ANSWER_SAME;
    }
    smew_tree_undo(tree);
    if (!matters)
        return;
    const char *name = smew_period_name(shortest.period);
    double length = smew_probe_number(last, LENGTH);
    smew_probe_note(
        probe,
        "The last %s is not whole: %s ends on %s, after %s of its %s days, so %s is low "
        "beside the earlier ones. Leave out the days from %s, or compare the same days "
        "of each %s.",
        name, smew_trace_field_label(probe->plan, shortest.stored),
        smew_json_text_at(last, LAST_DAY),
        smew_probe_figure(probe, length - smew_probe_number(last, UNUSED_DAYS)),
        smew_probe_figure(probe, length), smew_tree_show(tree, total),
        smew_json_text_at(last, START), name);
}
