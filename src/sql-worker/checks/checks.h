/* checks.h: the answer checks. Each looks at one block of the query, and adds notes to the probe.
 *
 *   SQL -> flatten (CTEs, views) -> bind (names) -> normalize -> each check, on each block */
#pragma once
#include "protocol/checks.h"
#include "sandbox/job.h"
#include "sql-worker/checks/probe.h"

typedef void SmewCheck(SmewProbe *probe, SmewBlock *block);
SmewCheck smew_check_currencies, smew_check_day_cut_off, smew_check_dropped_rows,
    smew_check_empty_join, smew_check_empty_table, smew_check_fanout, smew_check_has_none,
    smew_check_join_key, smew_check_key_variants, smew_check_limit_tie, smew_check_no_match,
    smew_check_not_in, smew_check_null_excluded, smew_check_null_in_sum, smew_check_outer_column,
    smew_check_partial_period, smew_check_percent_twice, smew_check_period_gap,
    smew_check_quoted_name, smew_check_repeated_rows, smew_check_rounded_decimal,
    smew_check_text_order, smew_check_total_and_parts, smew_check_union_overlap,
    smew_check_variants;

gboolean smew_scout_job(const SmewChecksJob *job, SmewNothing *reply, GError **error);
gboolean smew_checks_job(const SmewChecksJob *job, SmewChecked *reply, GError **error);
