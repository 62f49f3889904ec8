/* checks.h: the answer checks. Each looks at one block of the query, and adds notes to the probe.
 *
 *   SQL -> flatten (CTEs, views) -> bind (names) -> normalize -> each check, on each block */
#pragma once
#include "protocol/checks.h"
#include "sandbox/job.h"
#include "sql-worker/checks/probe.h"

void smew_check_fanout(SmewProbe *probe, SmewBlock *block);
void smew_check_dropped_rows(SmewProbe *probe, SmewBlock *block);
void smew_check_no_match(SmewProbe *probe, SmewBlock *block);
void smew_check_variants(SmewProbe *probe, SmewBlock *block);
void smew_check_not_in(SmewProbe *probe, SmewBlock *block);
void smew_check_day_cut_off(SmewProbe *probe, SmewBlock *block);
void smew_check_text_order(SmewProbe *probe, SmewBlock *block);

gboolean smew_checks_job(const SmewChecksJob *job, SmewChecked *reply, GError **error);
