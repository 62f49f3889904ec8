/* period.h: expressions that put dates into weeks, months and the like. */
#pragma once
#include "sql-worker/checks/plan.h"

typedef enum {
    SMEW_DAY,
    SMEW_WEEK,
    SMEW_MONTH,
    SMEW_QUARTER,
    SMEW_YEAR,
    SMEW_NO_PERIOD
} SmewPeriod;

/* The shortest period that `expression` tells apart, as date_trunc('month', d), strftime(d, '%Y')
 * and year(d) || quarter(d) do. Sets `date` to their d. */
SmewPeriod smew_period_of(json_object *expression, json_object **date);

/* "month" and so on. */
const char *smew_period_name(SmewPeriod period);
