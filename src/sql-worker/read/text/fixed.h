/* fixed.h: text whose columns are lined up with spaces. */
#pragma once
#include "sql-worker/read/spool.h"
#include "sql-worker/read/text/fields.h"

/* Replaces `dialect`, the best one of separators, if the sample is rather lined up; or if `told`,
 * whenever it has columns. What the new dialect needs lasts as long as `keeper`. The sample
 * ends with a NUL. */
gboolean smew_fixed_sniff(const char *sample, size_t length, gboolean told, SmewSpool *keeper,
                          SmewDialect *dialect);
