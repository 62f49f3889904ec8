/* number_format.h: how a number is shown, written as a spreadsheet would: €#,##0.00, +0.0%. */
#pragma once
#include "base/error.h"

enum { SMEW_AFFIX_BYTES = 32 };

typedef struct {
    char prefix[SMEW_AFFIX_BYTES], suffix[SMEW_AFFIX_BYTES];
    int least_decimals, most_decimals;
    gboolean is_grouped, is_percent;
    gboolean shows_plus;
} SmewNumberFormat;

/* Fails with SMEW_ERROR_INPUT, as it does for NULL. */
gboolean smew_number_format_parse(const char *pattern, SmewNumberFormat *format, GError **error);

/* Appends `number`, which is spelled as in JSON, rounding its digits half away from zero. Any other
 * text is appended as it is. */
void smew_number_format_append(const SmewNumberFormat *format, const char *number, GString *out);

/* The format code of a cell, in which the prefix and suffix are only text. Owned. */
char *smew_number_format_for_sheet(const SmewNumberFormat *format);
