/* units.h: the percent sign and the signs of currencies. */
#pragma once
#include "sql-worker/read/values/span.h"

/* A symbol is its character, and a word such as USD a number past all characters. 0 is none. */
typedef guint32 SmewUnit;

enum { SMEW_UNIT_PERCENT = '%', SMEW_UNIT_FIRST_WORD = 0x110000 };

/* The currency that all of `sign` names, or 0. */
SmewUnit smew_unit_find(SmewSpan sign);

/* A unit's sign, borrowed from `spare` or static. */
SmewSpan smew_unit_print(SmewUnit unit, char spare[static 6]);

/* What part of a currency its amounts go down to. SMEW_COINS_NONE is only for those whose
 * countries part thousands with a point. */
typedef enum {
    SMEW_COINS_UNKNOWN,
    SMEW_COINS_NONE,
    SMEW_COINS_HUNDREDTHS,
    SMEW_COINS_FINER
} SmewCoinage;

/* SMEW_COINS_UNKNOWN for 0. */
SmewCoinage smew_unit_coinage(SmewUnit unit);
