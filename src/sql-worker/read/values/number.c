/* A number is read from the outside in: brackets, signs and units first, then the digits. The
 * digits are read without knowing the decimal mark, and tell which marks they fit. */
#include "sql-worker/read/values/number.h"

#include "sql-worker/duckdb/amounts.h"
#include <math.h>

enum { MAX_BYTES = 80, MAX_EXPONENT = 330, SHORTEST_PHONE_NUMBER = 10 };

static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

static gboolean is_minus(gunichar letter)
{
    return letter == '-' || letter == 0x2212 || letter == 0x2013;
}

static gboolean is_unit_sign(gunichar letter)
{
    return letter == '%' || g_unichar_type(letter) == G_UNICODE_CURRENCY_SYMBOL;
}

/* `joined`: no space parts it from the digits. */
static gboolean take_unit(SmewSpan unit, gboolean before, gboolean joined, SmewNumber *number)
{
    if (number->percent)
        return FALSE;
    if (smew_span_is(unit, "%")) {
        number->percent = number->currency == 0;
        return number->percent;
    }
    /* CAD1001 is more often an order number than an amount. */
    gboolean runs_on = before && joined && g_ascii_isalpha(unit.end[-1]);
    SmewUnit currency = runs_on && !smew_span_among(unit, "RM|Rp|Rs|kr") ? 0 : smew_unit_find(unit);
    /* In "$5 CAD" the word says more than the sign. */
    if (currency == 0 || (number->currency != 0 && (currency < SMEW_UNIT_FIRST_WORD) ==
                                                       (number->currency < SMEW_UNIT_FIRST_WORD)))
        return FALSE;
    number->needs_marks = runs_on;
    number->currency = MAX(number->currency, currency);
    return TRUE;
}

static gboolean take_tag(SmewSpan word, gboolean before, gboolean joined, SmewNumber *number)
{
    return number->tag.kind == 0 && smew_tag_read(word, before, joined, &number->tag);
}

/* A unit, a tag, or the two run together as in M€, %* and 万円. */
static gboolean take_word(SmewSpan word, gboolean before, gboolean joined, SmewNumber *number)
{
    if (take_unit(word, before, joined, number) || take_tag(word, before, joined, number))
        return TRUE;
    SmewSpan rest = word;
    gunichar first = smew_span_take(&rest);
    if (rest.at == rest.end || !g_utf8_validate_len(word.at, word.end - word.at, NULL))
        return FALSE;
    if (is_unit_sign(first))
        return take_unit((SmewSpan){word.at, rest.at}, before, FALSE, number) &&
               take_tag(rest, before, TRUE, number);
    const char *last = g_utf8_find_prev_char(word.at, word.end);
    return take_tag((SmewSpan){word.at, last}, before, TRUE, number) &&
           take_unit((SmewSpan){last, word.end}, before, joined, number);
}

/* Takes the rest of the word that starts with `first`. */
static void skip_word(SmewSpan *affix, gunichar first)
{
    for (SmewSpan rest = *affix; rest.at < rest.end; *affix = rest) {
        gunichar letter = smew_span_take(&rest);
        if (first == '(' && letter == ')')
            *affix = rest;
        if (smew_is_space(letter) || is_minus(letter) || letter == '(' || letter == ')')
            break;
    }
}

/* What stands before or after the digits. `open` counts the brackets. */
static gboolean read_affix(SmewSpan affix, gboolean before, int *open, SmewNumber *number)
{
    const char *digits = before ? affix.end : affix.at;
    while (affix.at < affix.end) {
        const char *start = affix.at;
        gunichar letter = smew_span_take(&affix);
        /* 12.50+ is a credit, but 65+ is an open range. */
        if (smew_is_space(letter) ||
            (letter == '+' && (before || (number->exponent == -2 && number->tag.kind == 0))))
            continue;
        if (is_minus(letter) || (before && letter == '(')) {
            if (number->negative)
                return FALSE;
            number->negative = TRUE;
            *open += letter == '(';
        } else if (!before && letter == ')') {
            --*open;
        } else {
            skip_word(&affix, letter);
            gboolean joined =
                before ? *affix.at != ' ' && (guchar)*affix.at < 0x80 : start == digits;
            if (letter == 0 || !take_word((SmewSpan){start, affix.at}, before, joined, number))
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
    gboolean sure = negative || smew_span_skip(&rest, '+') || number->fraction || number->negative;
    int exponent = 0;
    if (smew_span_number(&rest, 3, &exponent) == 0)
        return FALSE;
    number->scientific = sure                                      ? SMEW_EXPONENT_SURE
                         : *text->at == 'e' && number->length == 1 ? SMEW_EXPONENT_TYPED
                                                                   : SMEW_EXPONENT_OR_CODE;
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

    /* 45,- and 45.– have no cents, and are not negative. */
    if (smew_span_among(*text, ",-|.-|,--|.--|,–|.–|,—|.—") ||
        smew_span_starts(*text, ",- |.- |,– |.– ")) {
        marks[runs - 1] = *text->at;
        sizes[runs++] = 0;
        number->dressed = TRUE;
        while (text->at < text->end && *text->at != ' ')
            text->at++;
    }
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
    number->grouped = groups > 1;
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

    /* Exporters put an apostrophe first, so that a spreadsheet sees no formula. '90 is a year. */
    gboolean guarded = length > 2 && text[0] == '\'';
    SmewSpan rest = {text + guarded, text + length};
    text = rest.at;
    while (rest.at < rest.end && !smew_is_digit(*rest.at))
        rest.at++;
    if (rest.at == rest.end)
        return FALSE;
    if (rest.at > text && way_of(rest.at[-1]) &&
        (rest.at - 1 == text || !g_ascii_isalpha(rest.at[-2])))
        rest.at--;
    SmewSpan prefix = {text, rest.at};
    *number = (SmewNumber){.dressed = guarded || prefix.end - text > (*text == '-')};
    int open = 0;
    if (!read_affix(prefix, TRUE, &open, number) || !read_digits(&rest, number) ||
        !read_affix(rest, FALSE, &open, number) || open != 0)
        return FALSE;
    if (guarded && smew_is_digit(*text) && !number->fraction && !number->grouped)
        return FALSE;
    if (number->needs_marks && number->exponent != -2 && !number->grouped && number->whole_if == 0)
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
    return smew_unit_find(unit) != 0;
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

gboolean smew_number_of_real(double real, gboolean money, SmewNumber *number)
{
    enum { MONEY_DECIMALS = 4 };
    double size = fabs(real);
    for (int scale = 0; scale <= SMEW_AMOUNT_MAX_DECIMALS && size * powers[scale] < 1e15; scale++) {
        double digits = nearbyint(size * powers[scale]);
        /* Less than any change to the 15 digits that a spreadsheet shows. */
        double noise = digits >= 1e13                     ? 0
                       : money && scale <= MONEY_DECIMALS ? MAX(size * 9e-16, 1e-9)
                                                          : size * 9e-16;
        if (fabs(digits / powers[scale] - size) > noise)
            continue;
        *number = (SmewNumber){.digits = (guint64)digits,
                               .exponent = -scale,
                               .ways = SMEW_WAYS_OF_NUMBERS,
                               .negative = real<0, .fraction = scale> 0};
        while (powers[number->length] <= digits)
            number->length++;
        return TRUE;
    }
    return FALSE;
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
