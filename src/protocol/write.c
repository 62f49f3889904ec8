#include "protocol/write.h"

#include "protocol/documents.h"

const char *const smew_store_modes[] = {"create", "replace", "append", NULL};

SMEW_DEFINE_MESSAGE(SmewChanged, SMEW_MEMBER(SmewChanged, affected, INT),
                    SMEW_MEMBER(SmewChanged, created, TEXT),
                    SMEW_MEMBER(SmewChanged, select, TEXT));
SMEW_DEFINE_JOB(change, SmewSql, SmewChanged);

SMEW_DEFINE_MESSAGE(SmewWritten, SMEW_MEMBER(SmewWritten, row_count, INT));
SMEW_DEFINE_JOB(parquet, SmewSql, SmewWritten);

SMEW_DEFINE_MESSAGE(SmewSpool, SMEW_MEMBER(SmewSpool, row_count, INT),
                    SMEW_DOCUMENT(SmewSpool, head, smew_shape_table));
SMEW_DEFINE_JOB(cells, SmewSql, SmewSpool);

SMEW_DEFINE_MESSAGE(SmewOrigins, SMEW_MEMBER(SmewOrigins, is_known, BOOL),
                    SMEW_DOCUMENT(SmewOrigins, names, NULL, .field.required = TRUE));
SMEW_DEFINE_JOB(origins, SmewSql, SmewOrigins);

SMEW_DEFINE_MESSAGE(SmewStageJob, SMEW_PAYLOAD(SmewStageJob, sql),
                    SMEW_NEEDED_TEXT(SmewStageJob, staged));
SMEW_DEFINE_JOB(stage, SmewStageJob, SmewWritten);

SMEW_DEFINE_MESSAGE(SmewStoreJob, SMEW_NEEDED_TEXT(SmewStoreJob, staged),
                    SMEW_NEEDED_TEXT(SmewStoreJob, path),
                    SMEW_MEMBER(SmewStoreJob, is_duckdb, BOOL),
                    SMEW_MEMBER(SmewStoreJob, is_new, BOOL), SMEW_NEEDED_TEXT(SmewStoreJob, schema),
                    SMEW_NEEDED_TEXT(SmewStoreJob, table),
                    SMEW_CHOICE(SmewStoreJob, mode, smew_store_modes),
                    SMEW_MEMBER(SmewStoreJob, create_schema, BOOL));

SMEW_DEFINE_MESSAGE(SmewStored, SMEW_MEMBER(SmewStored, created_schema, BOOL),
                    SMEW_MEMBER(SmewStored, rows_skipped, INT));
SMEW_DEFINE_JOB(store, SmewStoreJob, SmewStored);
SMEW_DEFINE_JOB(commit, SmewNothing, SmewNothing);

SMEW_DEFINE_MESSAGE(SmewRecoverJob, SMEW_NEEDED_TEXT(SmewRecoverJob, path));
SMEW_DEFINE_JOB(recover, SmewRecoverJob, SmewNothing);
