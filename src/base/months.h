/* months.h: the names of the months, for dates in cells and in file names. */
#pragma once
#include <stddef.h>

/* 1 to 12 for a month's name or its abbreviation, in any letter case; else 0. `word` is UTF-8, and
 * needs no terminator. */
int smew_month_of(const char *word, size_t length);
