#include "sql-worker/checks/period.h"

/* For each period: the functions and parts that stand for it, and its letters in strftime(). */
static const struct {
    const char *name, *words, *letters;
} periods[] = {
    [SMEW_DAY] = {"day",
                  " day days dayofmonth dayofyear dayofweek dayname dow doy isodow weekday hour "
                  "minute second ",
                  "aAcdejuwxHIMS"},
    [SMEW_WEEK] = {"week", " week weeks weekofyear yearweek ", "UVW"},
    [SMEW_MONTH] = {"month", " month months monthname last_day ", "mbB"},
    [SMEW_QUARTER] = {"quarter", " quarter quarters ", ""},
    [SMEW_YEAR] = {"year", " year years isoyear ", "yYG"},
};

const char *smew_period_name(SmewPeriod period)
{
    return periods[period].name;
}

static SmewPeriod period_named(const char *word)
{
    SmewPeriod period = SMEW_DAY;
    while (period < SMEW_NO_PERIOD && !smew_node_is_among(word, periods[period].words))
        period++;
    return period;
}

static SmewPeriod period_printed(const char *format)
{
    SmewPeriod shortest = SMEW_NO_PERIOD;
    for (const char *at = format; at && (at = strchr(at, '%')) && *++at;)
        for (SmewPeriod period = SMEW_DAY; period < shortest; period++)
            if (at[*at == '-'] && strchr(periods[period].letters, at[*at == '-']))
                shortest = period;
    return shortest;
}

/* The period that one call makes of its argument `operand`. */
static SmewPeriod period_called(json_object *call, json_object **operand)
{
    const char *first = smew_node_literal(smew_node_argument(call, 0));
    *operand = smew_node_argument(call, first != NULL);
    if (smew_node_calls(call, " date_trunc datetrunc date_part datepart "))
        return period_named(first);
    if (smew_node_calls(call, " strftime "))
        return period_printed(first ? first : smew_node_literal(smew_node_argument(call, 1)));
    return period_named(smew_json_text(call, "function_name"));
}

SmewPeriod smew_period_of(json_object *expression, json_object **date)
{
    if (smew_node_is(expression, "CAST"))
        return smew_period_of(smew_json_get(expression, "child"), date);
    if (!smew_node_is(expression, "FUNCTION") || smew_node_is_aggregate(expression))
        return SMEW_NO_PERIOD;
    json_object *operand = NULL;
    SmewPeriod own = period_called(expression, &operand);
    if (own != SMEW_NO_PERIOD) {
        /* A month that is printed as its first day is still a month. */
        SmewPeriod inner = smew_period_of(operand, date);
        if (inner == SMEW_NO_PERIOD)
            *date = operand;
        return inner == SMEW_NO_PERIOD ? own : MAX(own, inner);
    }
    SMEW_JSON_EACH (argument, smew_json_get(expression, "children")) {
        SmewPeriod period = smew_period_of(argument, &operand);
        if (period < own) {
            own = period;
            *date = operand;
        }
    }
    return own;
}
