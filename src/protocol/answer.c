#include "protocol/answer.h"

#include "protocol/documents.h"

SMEW_DEFINE_MESSAGE(SmewLimits, SMEW_MEMBER(SmewLimits, rows, INT),
                    SMEW_MEMBER(SmewLimits, bytes, INT), SMEW_MEMBER(SmewLimits, counted, BOOL));

SMEW_DEFINE_MESSAGE(SmewRowsJob, SMEW_PAYLOAD(SmewRowsJob, sql),
                    SMEW_INNER(SmewRowsJob, limits, SmewLimits),
                    SMEW_MEMBER(SmewRowsJob, will_check, BOOL));

SMEW_DEFINE_MESSAGE(SmewCuts, SMEW_DOCUMENTS(SmewCuts, notes, smew_shape_note));
SMEW_DEFINE_JOB(rows, SmewRowsJob, SmewCuts);

SMEW_DEFINE_MESSAGE(SmewCount, SMEW_MEMBER(SmewCount, rows, INT));
SMEW_DEFINE_JOB(count, SmewSql, SmewCount);

SMEW_DEFINE_MESSAGE(SmewStreamJob, SMEW_PAYLOAD(SmewStreamJob, sql),
                    SMEW_NEEDED_TEXT(SmewStreamJob, format),
                    SMEW_MEMBER(SmewStreamJob, for_spreadsheet, BOOL));

SMEW_DEFINE_MESSAGE(SmewStreamed, SMEW_MEMBER(SmewStreamed, row_count, INT),
                    SMEW_MEMBER(SmewStreamed, formulas, INT),
                    SMEW_DOCUMENT(SmewStreamed, head, smew_shape_table));
SMEW_DEFINE_JOB(stream, SmewStreamJob, SmewStreamed);
