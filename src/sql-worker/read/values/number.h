/* number.h: numbers as people write them: 1,234.50, 1.234,50 €, (7.50), 12%, 1e-3. */
#pragma once
#include "sql-worker/read/values/marks.h"
#include "sql-worker/read/values/units.h"

/* The ways to read a value that its spelling leaves open. One column takes one way. */
enum {
    SMEW_WAY_POINT = 1 << 0, /* the decimal mark */
    SMEW_WAY_COMMA = 1 << 1,
    SMEW_WAY_DMY = 1 << 2,
    SMEW_WAY_MDY = 1 << 3,
    SMEW_WAY_YMD = 1 << 4,
    SMEW_WAYS_OF_NUMBERS = SMEW_WAY_POINT | SMEW_WAY_COMMA,
    SMEW_WAYS_OF_DATES = SMEW_WAY_DMY | SMEW_WAY_MDY | SMEW_WAY_YMD,
};

enum { SMEW_NUMBER_MAX_DIGITS = 38, SMEW_NUMBER_MAX_WHOLE_DIGITS = 18 };

typedef unsigned __int128 SmewDigits;

typedef enum {
    SMEW_EXPONENT_NONE,
    SMEW_EXPONENT_SURE,    /* 1.5e3, 1E+3 */
    SMEW_EXPONENT_TYPED,   /* 1e3 */
    SMEW_EXPONENT_OR_CODE, /* 1E3, 10e2 */
} SmewExponent;

/* digits × 10^exponent, exactly as written. */
typedef struct {
    SmewDigits digits;
    SmewTag tag; /* not applied to the rest */
    int length;  /* of `digits`, without leading zeros */
    int exponent;
    SmewUnit currency;
    guint8 ways;     /* the decimal marks that it fits */
    guint8 whole_if; /* for 1,234 or 1.234: the mark that makes it a thousand times as much */
    guint8 negative, percent;
    guint8 fraction;    /* it has a decimal mark, an exponent or a percent sign */
    guint8 code;        /* a leading zero, too many digits or a dialling prefix: an identifier */
    guint8 address;     /* 192.168.100.200 */
    guint8 dressed;     /* it has more than a minus, digits, a point and an exponent */
    guint8 grouped;     /* 1,234,567 */
    guint8 needs_marks; /* without cents or thousands, its currency would be part of a code */
    guint8 scientific;  /* a SmewExponent */
} SmewNumber;

/* FALSE unless all of `text`, which is trimmed, is one number, with one tag or none. */
gboolean smew_number_read(const char *text, size_t length, SmewNumber *number);

/* Whether it is a dash beside a currency sign, as accounts write no amount. */
gboolean smew_number_is_no_amount(const char *text, size_t length);

/* Takes `mark` as the decimal mark. */
static inline void smew_number_settle(SmewNumber *number, guint mark)
{
    if (number->whole_if & mark) {
        number->exponent += 3;
        number->fraction = number->percent;
    }
    number->whole_if = 0;
}

/* A spreadsheet's double as the short decimal that it stands for, if there is one: arithmetic
 * leaves noise in the last bits, and more of it where `money` was subtracted. */
gboolean smew_number_of_real(double real, gboolean money, SmewNumber *number);

/* The nearest double. */
double smew_number_real(const SmewNumber *number);

/* Whether that double prints as the same digits again. */
gboolean smew_number_fits_double(const SmewNumber *number);

/* number × 10^scale. FALSE when that is not whole, or has more than `max_digits`. */
gboolean smew_number_scale(const SmewNumber *number, int scale, int max_digits, __int128 *scaled);
