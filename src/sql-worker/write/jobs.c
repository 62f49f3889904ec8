#include "sql-worker/write/jobs.h"

const SmewJobKind smew_tool_jobs[] = {
    {"change", smew_change_job},   {"plan", smew_plan_job},       {"parquet", smew_parquet_job},
    {"xlsx", smew_xlsx_job},       {"stage", smew_stage_job},     {"store", smew_store_job},
    {"recover", smew_recover_job}, {"profile", smew_profile_job}, {NULL, NULL},
};
