/* sniff.h: how a text separates and quotes its fields, judged from its start. */
#pragma once
#include "sql-worker/read/text/fields.h"

/* `separator` is the one that is known, or 0; `usual` wins a tie. */
SmewDialect smew_sniff_dialect(const char *sample, size_t length, char separator, char usual);

/* The separator that a first line of `sep=;` names, or 0. */
char smew_sniff_sep_line(const char *sample, size_t length);

/* FALSE, with the likely format in `error`, for bytes that are not text. */
gboolean smew_sniff_is_text(const char *sample, size_t length, GError **error);
