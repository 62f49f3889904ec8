#include "sql-worker/write/jobs.h"

const SmewHandler smew_write_handlers[] = {
    SMEW_HANDLER(change, smew_change_job),
    SMEW_HANDLER(parquet, smew_parquet_job),
    SMEW_HANDLER(cells, smew_cells_job),
    SMEW_HANDLER(origins, smew_origins_job),
    SMEW_HANDLER(stage, smew_stage_job),
    SMEW_HANDLER(store, smew_store_job),
    SMEW_HANDLER(commit, smew_commit_job),
    SMEW_HANDLER(recover, smew_recover_job),
    {0},
};
