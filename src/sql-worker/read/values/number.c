/* A number is read from the outside in: brackets, signs and units first, then the digits. The
 * digits are read without knowing the decimal mark, and tell which marks they fit. */
#include "sql-worker/read/values/number.h"

#include "sql-worker/read/values/span.h"
#include <math.h>

enum { MAX_BYTES = 80, MAX_EXPONENT = 330, SHORTEST_PHONE_NUMBER = 10 };
enum { LONGEST_CURRENCY_BYTES = 3 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static const char currency_words[] =
    "USD|EUR|GBP|CHF|JPY|CNY|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|INR|BRL|MXN|ZAR|SGD|HKD|KRW|RUB|"
    "AED|US$|AU$|CA$|NZ$|HK$|MX$|A$|C$|R$|S$|kr|kr.|zł|Kč|Fr.|Rs|Rs.|円|元";

static gboolean is_minus(gunichar letter)
{
    return letter == '-' || letter == 0x2212 || letter == 0x2013;
}

static gboolean is_currency(SmewSpan unit)
{
    if (g_utf8_next_char(unit.at) == unit.end)
        if (g_unichar_type(g_utf8_get_char(unit.at)) == G_UNICODE_CURRENCY_SYMBOL)
            return TRUE;
    return unit.end - unit.at <= LONGEST_CURRENCY_BYTES && smew_span_among(unit, currency_words);
}

static gboolean take_unit(SmewSpan unit, gboolean before_digits, SmewNumber *number)
{
    if (number->percent || number->currency != 0)
        return FALSE;
    if (smew_span_is(unit, "%")) {
        number->percent = TRUE;
        return TRUE;
    }
    /* CAD1001 is more often an order number than an amount. */
    gboolean joined = before_digits && g_ascii_isalpha(unit.end[-1]) && *unit.end != ' ' &&
                      (guchar)*unit.end < 0x80;
    if (joined || !is_currency(unit))
        return FALSE;
    for (const char *at = unit.at; at < unit.end; at++)
        number->currency = number->currency * 31 + (guchar)*at;
    return TRUE;
}

/* What stands before or after the digits. `open` counts the brackets. */
static gboolean read_affix(SmewSpan affix, gboolean before, int *open, SmewNumber *number)
{
    while (affix.at < affix.end) {
        SmewSpan word = {affix.at, affix.at};
        gunichar letter = smew_span_take(&affix);
        if (smew_is_space(letter) || (before && letter == '+'))
            continue;
        if (is_minus(letter) || (before && letter == '(')) {
            if (number->negative)
                return FALSE;
            number->negative = TRUE;
            *open += letter == '(';
        } else if (!before && letter == ')') {
            --*open;
        } else {
            for (word.end = affix.at; affix.at < affix.end; word.end = affix.at) {
                letter = smew_span_take(&affix);
                if (smew_is_space(letter) || is_minus(letter) || letter == '(' || letter == ')')
                    break;
            }
            affix.at = word.end;
            if (letter == 0 || !take_unit(word, before, number))
                return FALSE;
        }
    }
    return TRUE;
}

static int take_digits(SmewSpan *text, SmewNumber *number)
{
    const char *start = text->at;
    for (; text->at < text->end && smew_is_digit(*text->at); text->at++) {
        number->length += number->length > 0 || *text->at != '0';
        if (number->length <= SMEW_NUMBER_MAX_DIGITS)
            number->digits = number->digits * 10 + (guint)(*text->at - '0');
    }
    return (int)(text->at - start);
}

/* The mark between two runs of digits, with any space as ' ' and any apostrophe as '\''; or 0. */
static char take_mark(SmewSpan *text)
{
    SmewSpan rest = *text;
    gunichar letter = rest.at < rest.end ? smew_span_take(&rest) : 0;
    if (rest.at == rest.end || !smew_is_digit(*rest.at))
        return 0;
    char mark = letter == '.' || letter == ','           ? (char)letter
                : letter == '\'' || letter == 0x2019     ? '\''
                : smew_is_space(letter) && letter > '\r' ? ' '
                                                         : 0;
    if (mark != 0)
        *text = rest;
    return mark;
}

static gboolean take_exponent(SmewSpan *text, SmewNumber *number)
{
    SmewSpan rest = *text;
    if (!smew_span_skip(&rest, 'e') && !smew_span_skip(&rest, 'E'))
        return FALSE;
    gboolean negative = smew_span_skip(&rest, '-');
    if (!negative)
        smew_span_skip(&rest, '+');
    int exponent = 0;
    if (smew_span_number(&rest, 3, &exponent) == 0)
        return FALSE;
    number->exponent += negative ? -exponent : exponent;
    number->fraction = TRUE;
    *text = rest;
    return TRUE;
}

/* Thousands, or lakhs as in 12,34,567. */
static gboolean groups_are_regular(const int *sizes, const char *marks, int count)
{
    int middle = count > 2 && marks[0] == ',' && sizes[1] == 2 ? 2 : 3;
    for (int i = 1; i < count; i++)
        if (marks[i - 1] != marks[0] || sizes[i] != (i == count - 1 ? 3 : middle))
            return FALSE;
    return sizes[0] >= 1 && sizes[0] <= middle;
}

static gboolean fits_address(SmewDigits digits)
{
    while (digits > 0 && digits % 1000 < 256)
        digits /= 1000;
    return digits == 0;
}

static guint8 way_of(char decimal_mark)
{
    return decimal_mark == '.' ? SMEW_WAY_POINT : decimal_mark == ',' ? SMEW_WAY_COMMA : 0;
}

static gboolean read_digits(SmewSpan *text, SmewNumber *number)
{
    int sizes[MAX_BYTES], runs = 0;
    char marks[MAX_BYTES];
    gboolean zero_first = *text->at == '0';
    do
        sizes[runs] = take_digits(text, number);
    while ((marks[runs++] = take_mark(text)) != 0);

    /* Fortran and NumPy write 1. and 1.e3. */
    if (runs == 1 && smew_span_skip(text, '.')) {
        marks[0] = '.';
        sizes[runs++] = 0;
        number->dressed = TRUE;
    }
    char last = runs > 1 ? marks[runs - 2] : 0;
    gboolean has_mark = way_of(last) != 0 && (runs == 2 || marks[0] != last);
    int groups = runs - has_mark;
    if (groups > 1 && (zero_first || !groups_are_regular(sizes, marks, groups)))
        return FALSE;
    number->ways = has_mark ? way_of(last) : SMEW_WAYS_OF_NUMBERS & ~way_of(last);
    number->exponent = has_mark ? -sizes[runs - 1] : 0;
    number->fraction = has_mark;
    number->dressed |= groups > 1 || last == ',';
    number->code = zero_first && sizes[0] > 1;
    number->address = groups == 4 && !has_mark && last == '.' && fits_address(number->digits);
    if (!take_exponent(text, number) && has_mark && runs == 2 && !zero_first &&
        groups_are_regular(sizes, marks, 2)) {
        number->whole_if = SMEW_WAYS_OF_NUMBERS & ~number->ways;
        number->ways = SMEW_WAYS_OF_NUMBERS;
    }
    number->code |= !number->fraction && number->length > SMEW_NUMBER_MAX_WHOLE_DIGITS;
    return TRUE;
}

/* Most numbers are -12 or 3.25, and take this short way. */
static gboolean read_plain(const char *at, const char *end, SmewNumber *number)
{
    gboolean negative = *at == '-';
    const char *first = at += negative, *point = NULL;
    if (end - first > SMEW_NUMBER_MAX_WHOLE_DIGITS || first == end)
        return FALSE;
    guint64 digits = 0;
    int length = 0;
    for (; at < end; at++) {
        if (smew_is_digit(*at)) {
            digits = digits * 10 + (guint)(*at - '0');
            length += digits != 0;
        } else if (*at == '.' && point == NULL && at > first && at + 1 < end) {
            point = at;
        } else {
            return FALSE;
        }
    }
    gboolean either = point && end - point == 4 && point - first <= 3 && *first != '0';
    *number = (SmewNumber){
        .digits = digits,
        .length = length,
        .exponent = point ? (int)(point + 1 - end) : 0,
        .ways = point && !either ? SMEW_WAY_POINT : SMEW_WAYS_OF_NUMBERS,
        .whole_if = either ? SMEW_WAY_COMMA : 0,
        .negative = negative,
        .fraction = point != NULL,
        .code = *first == '0' && (point ? point : end) - first > 1,
    };
    return TRUE;
}

gboolean smew_number_read(const char *text, size_t length, SmewNumber *number)
{
    if (length == 0 || length >= MAX_BYTES)
        return FALSE;
    if (read_plain(text, text + length, number))
        return TRUE;

    SmewSpan rest = {text, text + length};
    while (rest.at < rest.end && !smew_is_digit(*rest.at))
        rest.at++;
    if (rest.at == rest.end)
        return FALSE;
    if (rest.at > text && way_of(rest.at[-1]) &&
        (rest.at - 1 == text || !g_ascii_isalpha(rest.at[-2])))
        rest.at--;
    SmewSpan prefix = {text, rest.at};
    *number = (SmewNumber){.dressed = prefix.end - text > (*text == '-')};
    int open = 0;
    if (!read_affix(prefix, TRUE, &open, number) || !read_digits(&rest, number) ||
        !read_affix(rest, FALSE, &open, number) || open != 0)
        return FALSE;
    number->dressed |= rest.at < rest.end;
    number->code |= *text == '+' && !number->fraction && number->length >= SHORTEST_PHONE_NUMBER;
    if (number->percent) {
        number->exponent -= 2;
        number->fraction = TRUE;
    }
    if (number->length > SMEW_NUMBER_MAX_DIGITS || ABS(number->exponent) > MAX_EXPONENT)
        return FALSE;
    if (ABS(number->exponent) < MAX_EXPONENT - 2 * SMEW_NUMBER_MAX_DIGITS)
        return TRUE;
    return number->digits == 0 || isnormal(smew_number_real(number));
}

gboolean smew_number_is_no_amount(const char *text, size_t length)
{
    SmewSpan unit = {text, text + length};
    if (!smew_span_skip(&unit, '-') && *--unit.end != '-')
        return FALSE;
    unit = smew_span_trim(unit);
    return unit.at < unit.end && is_currency(unit);
}

/* Writes exactly number->length digits. */
static void print_digits(const SmewNumber *number, char *out)
{
    SmewDigits rest = number->digits;
    int at = number->length;
    for (; rest > G_MAXUINT64; rest /= 10)
        out[--at] = (char)('0' + (int)(rest % 10));
    for (guint64 small = (guint64)rest; at > 0; small /= 10)
        out[--at] = (char)('0' + small % 10);
}

double smew_number_real(const SmewNumber *number)
{
    double real = 0;
    int exponent = number->exponent;
    if (number->digits < (1ULL << 53) && ABS(exponent) < (int)G_N_ELEMENTS(powers)) {
        /* Both operands are exact, so the one rounding is the right one. */
        real = (double)(gint64)number->digits;
        real = exponent < 0 ? real / powers[-exponent] : real * powers[exponent];
    } else if (number->digits != 0) {
        char text[SMEW_NUMBER_MAX_DIGITS + 8];
        print_digits(number, text);
        char *at = text + number->length;
        *at++ = 'e';
        *at++ = exponent < 0 ? '-' : '+';
        for (int unit = 100; unit > 0; unit /= 10)
            *at++ = (char)('0' + ABS(exponent) / unit % 10);
        *at = '\0';
        real = g_ascii_strtod(text, NULL);
    }
    return number->negative ? -real : real;
}

gboolean smew_number_fits_double(const SmewNumber *number)
{
    if (number->length <= DBL_DIG)
        return TRUE;
    /* Programs print doubles with 16 or 17 digits by the million, so spare them the printing. */
    if (number->length <= 17 && number->exponent <= 0 &&
        -number->exponent < (int)G_N_ELEMENTS(powers)) {
        long double digits = (guint64)number->digits, power = powers[-number->exponent];
        if (fabsl((double)(digits / power) * power - digits) < 0.49L)
            return TRUE;
    }
    SmewNumber bare = *number;
    for (; bare.digits % 10 == 0; bare.digits /= 10, bare.length--)
        bare.exponent++;
    if (bare.length <= DBL_DIG)
        return TRUE;
    char written[SMEW_NUMBER_MAX_DIGITS] = "", printed[SMEW_NUMBER_MAX_DIGITS + 16];
    print_digits(&bare, written);
    g_snprintf(printed, sizeof printed, "%.*e", bare.length - 1, fabs(smew_number_real(&bare)));
    return printed[0] == written[0] && memcmp(printed + 2, written + 1, bare.length - 1) == 0;
}

gboolean smew_number_scale(const SmewNumber *number, int scale, int max_digits, __int128 *scaled)
{
    SmewDigits digits = number->digits;
    int shift = digits == 0 ? 0 : number->exponent + scale;
    if (number->length + shift > max_digits)
        return FALSE;
    for (; shift > 0; shift--)
        digits *= 10;
    for (; shift < 0; shift++, digits /= 10)
        if (digits % 10 != 0)
            return FALSE;
    *scaled = number->negative ? -(__int128)digits : (__int128)digits;
    return TRUE;
}
