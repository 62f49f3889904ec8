#include "sql-worker/read/books/numbers.h"

#include <math.h>

enum {
    DAYS_1900_TO_1970 = 25569, /* from 1899-12-30, which makes up for a leap day that never was */
    DAYS_1904_TO_1970 = 24107,
    FALSE_LEAP_DAY = 60,
    FIRST_SERIAL = -693593, /* 0001-01-01 */
    LAST_SERIAL = 2958465,  /* 9999-12-31 */
    MIN_PADDED_DIGITS = 3,
    MAX_WHOLE_DIGITS = 18,
    MAX_EXACT_DIGITS = 15,
    MAX_CODE_BYTES = 40, /* any INTEGER, with a dash between each two digits */
    MAX_STYLES = 1 << 22,
};

struct SmewStyles {
    GHashTable *formats; /* id → SmewShown */
    GArray *format_ids;  /* of guint, by style */
    GArray *shown;       /* of SmewShown, by style; filled at the first look-up */
};

static gboolean is_elapsed(const char *bracket)
{
    size_t letters = strspn(bracket + 1, "hHmMsS");
    return letters > 0 && bracket[1 + letters] == ']';
}

/* The code's first section in lower case, less its literal text, colours and locales. */
static char *placeholders_of(const char *code)
{
    GString *kept = g_string_new(NULL);
    for (const char *at = code; *at != '\0' && *at != ';'; at += *at != '\0') {
        if (*at == '"')
            at = strchrnul(at + 1, '"');
        else if (*at == '[' && !is_elapsed(at))
            at = strchrnul(at, ']');
        else if (*at == '\\' || *at == '_' || *at == '*')
            at++;
        else
            g_string_append_c(kept, g_ascii_tolower(*at));
    }
    return g_string_free(kept, FALSE);
}

static gboolean read_padding(const char *code, SmewShown *shown)
{
    *shown = (SmewShown){.kind = SMEW_SHOWN_PADDED};
    if (*code != '0' || code[strspn(code, "0-\\\"")] != '\0')
        return FALSE;
    for (; *code != '\0' && shown->digits <= MAX_WHOLE_DIGITS; code++) {
        shown->digits += *code == '0';
        shown->dashes = shown->dashes << (*code == '0') | (*code == '-');
    }
    return shown->digits >= MIN_PADDED_DIGITS && shown->digits <= MAX_WHOLE_DIGITS &&
           (shown->dashes & 1) == 0;
}

/* The sign in the code's first section: 0%, $0, \€0, 0 "kr" or [$CHF-807] 0. */
static SmewUnit unit_of(const char *code)
{
    SmewUnit unit = 0;
    SmewSpan rest = {code, strchrnul(code, ';')};
    while (unit == 0 && rest.at < rest.end) {
        SmewSpan sign = {rest.at, NULL};
        gunichar letter = smew_span_take(&rest);
        sign.end = rest.at;
        if (letter == '"' || letter == '[') {
            sign = (SmewSpan){rest.at, strchrnul(rest.at, letter == '"' ? '"' : ']')};
            rest.at = sign.end + (*sign.end != '\0');
            if (letter == '[')
                sign.end = smew_span_skip(&sign, '$') ? sign.at + strcspn(sign.at, "-]") : sign.at;
        } else if (strchr("\\_*", *sign.at) != NULL && rest.at < rest.end) {
            sign.at = rest.at;
            smew_span_take(&rest);
            sign.end = letter == '\\' ? rest.at : sign.at;
        }
        unit = letter == '%' ? SMEW_UNIT_PERCENT : smew_unit_find(smew_span_trim(sign));
    }
    return unit;
}

SmewShown smew_shown_by_code(const char *code)
{
    if (strcmp(code, "@") == 0)
        return (SmewShown){.kind = SMEW_SHOWN_TEXT};
    SmewShown padded;
    if (read_padding(code, &padded))
        return padded;

    g_autofree char *marks = placeholders_of(code);
    /* Beside a digit, letters are an unquoted unit: 0.00 USD. Seconds may have decimals. */
    const char *digit = strpbrk(marks, "0#?");
    gboolean of_seconds = digit != NULL && digit > marks + 1 && strchr(".,", digit[-1]) != NULL &&
                          strchr("s]", digit[-2]) != NULL;
    SmewShownKind kind = SMEW_SHOWN_NUMBER;
    if ((digit != NULL && !of_seconds) || strstr(marks, "general") || strstr(marks, "standard"))
        kind = SMEW_SHOWN_NUMBER;
    else if (strchr(marks, '['))
        kind = SMEW_SHOWN_ELAPSED;
    else if (strpbrk(marks, "hs"))
        kind = strpbrk(marks, "dy") ? SMEW_SHOWN_DATE_TIME : SMEW_SHOWN_TIME;
    else if (strpbrk(marks, "dmy") || strstr(marks, "aaa"))
        kind = SMEW_SHOWN_DATE;
    return (SmewShown){.kind = kind, .unit = kind == SMEW_SHOWN_NUMBER ? unit_of(code) : 0};
}

/* ECMA-376 part 1, 18.8.30. From 27 on they are East Asian, and from 71 on Thai. */
static SmewShownKind built_in(guint id)
{
    static const guint8 runs[][3] = {
        {14, 17, SMEW_SHOWN_DATE},      {18, 21, SMEW_SHOWN_TIME},
        {22, 22, SMEW_SHOWN_DATE_TIME}, {27, 31, SMEW_SHOWN_DATE},
        {32, 35, SMEW_SHOWN_TIME},      {36, 36, SMEW_SHOWN_DATE},
        {45, 45, SMEW_SHOWN_TIME},      {46, 46, SMEW_SHOWN_ELAPSED},
        {47, 47, SMEW_SHOWN_TIME},      {50, 58, SMEW_SHOWN_DATE},
        {71, 74, SMEW_SHOWN_DATE},      {75, 76, SMEW_SHOWN_TIME},
        {77, 77, SMEW_SHOWN_DATE_TIME}, {78, 78, SMEW_SHOWN_TIME},
        {79, 79, SMEW_SHOWN_ELAPSED},   {80, 80, SMEW_SHOWN_TIME},
        {81, 81, SMEW_SHOWN_DATE},      {49, 49, SMEW_SHOWN_TEXT},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++)
        if (id >= runs[i][0] && id <= runs[i][1])
            return runs[i][2];
    return SMEW_SHOWN_NUMBER;
}

SmewStyles *smew_styles_new(void)
{
    SmewStyles *styles = g_new(SmewStyles, 1);
    *styles = (SmewStyles){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                           g_array_new(FALSE, FALSE, sizeof(guint)),
                           g_array_new(FALSE, FALSE, sizeof(SmewShown))};
    return styles;
}

void smew_styles_free(SmewStyles *styles)
{
    if (styles == NULL)
        return;
    g_hash_table_unref(styles->formats);
    g_array_unref(styles->format_ids);
    g_array_unref(styles->shown);
    g_free(styles);
}

void smew_styles_add_format(SmewStyles *styles, guint id, const char *code)
{
    SmewShown shown = smew_shown_by_code(code);
    if (g_hash_table_size(styles->formats) < MAX_STYLES)
        g_hash_table_insert(styles->formats, GUINT_TO_POINTER(id), g_memdup2(&shown, sizeof shown));
}

void smew_styles_add_style(SmewStyles *styles, guint format_id)
{
    if (styles->format_ids->len < MAX_STYLES)
        g_array_append_val(styles->format_ids, format_id);
}

SmewShown smew_styles_format(const SmewStyles *styles, guint id)
{
    const SmewShown *spelled = g_hash_table_lookup(styles->formats, GUINT_TO_POINTER(id));
    SmewUnit unit = id == 9 || id == 10 ? SMEW_UNIT_PERCENT : 0;
    return spelled ? *spelled : (SmewShown){.kind = built_in(id), .unit = unit};
}

SmewShown smew_styles_shown(SmewStyles *styles, gint64 style)
{
    for (guint i = styles->shown->len; i < styles->format_ids->len; i++) {
        SmewShown shown = smew_styles_format(styles, g_array_index(styles->format_ids, guint, i));
        g_array_append_val(styles->shown, shown);
    }
    return style < styles->shown->len ? g_array_index(styles->shown, SmewShown, style)
                                      : (SmewShown){0};
}

SmewCell smew_cell_of_number(double number)
{
    if (fabs(number) <= 0x1p53 && number == (double)(gint64)number)
        return (SmewCell){SMEW_CELL_INTEGER, .whole = (gint64)number};
    return (SmewCell){SMEW_CELL_NUMBER, .real = number};
}

SmewCell smew_cell_of_digits(const char *text, size_t length)
{
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *end = text + length, *first = text + (length > 0 && *text == '-'), *at = first;
    const char *point = NULL;
    guint64 digits = 0;
    for (; at < end && (g_ascii_isdigit(*at) || (*at == '.' && point == NULL)); at++) {
        if (*at == '.')
            point = at;
        else
            digits = digits * 10 + (*at - '0');
    }
    gint64 count = at - first - (point != NULL), sign = first > text ? -1 : 1;
    if (at == end && point == NULL)
        return count > 0 && count <= MAX_WHOLE_DIGITS
                   ? (SmewCell){SMEW_CELL_INTEGER, .whole = sign * (gint64)digits}
                   : smew_cell_of_text(SMEW_CELL_TEXT, text, length);
    /* Both operands are exact, so the quotient is rounded once, as strtod would. */
    if (at == end && count > 0 && count <= MAX_EXACT_DIGITS)
        return smew_cell_of_number((double)(sign * (gint64)digits) / tens[end - point - 1]);
    char *stop = NULL;
    double number = g_ascii_strtod(text, &stop);
    return stop == end && isfinite(number) ? smew_cell_of_number(number)
                                           : smew_cell_of_text(SMEW_CELL_TEXT, text, length);
}

SmewCell smew_cell_of_clock(gint64 micros)
{
    gboolean in_a_day = micros >= 0 && micros < G_TIME_SPAN_DAY;
    return (SmewCell){in_a_day ? SMEW_CELL_TIME : SMEW_CELL_DURATION, .whole = micros};
}

static SmewCell cell_of_serial(double serial, SmewShownKind shown, gboolean from_1904)
{
    /* Spreadsheets keep time to the millisecond; the rest is the noise of a binary fraction. */
    gint64 micros = llround(serial * 86400e3) * 1000;
    if (shown == SMEW_SHOWN_ELAPSED)
        return (SmewCell){SMEW_CELL_DURATION, .whole = micros};
    /* A clock format on a large number hides its date. On a small one, it is a sum of times. */
    if (shown == SMEW_SHOWN_TIME && fabs(serial) <= 366)
        return smew_cell_of_clock(micros);

    gint64 day = micros / G_TIME_SPAN_DAY;
    if (!from_1904 && micros >= 0 && day <= FALSE_LEAP_DAY) {
        if (day == 0 && micros > 0)
            return smew_cell_of_clock(micros);
        if (day == 0 || day == FALSE_LEAP_DAY)
            return smew_cell_of_text(SMEW_CELL_ERROR, day ? "1900-02-29" : "1900-01-00", 10);
        micros += G_TIME_SPAN_DAY;
    }
    micros -= (from_1904 ? DAYS_1904_TO_1970 : DAYS_1900_TO_1970) * G_TIME_SPAN_DAY;
    gboolean is_date = shown == SMEW_SHOWN_DATE && micros % G_TIME_SPAN_DAY == 0;
    return (SmewCell){is_date ? SMEW_CELL_DATE : SMEW_CELL_TIMESTAMP, .whole = micros};
}

static size_t spell_padded(gint64 number, SmewShown shown, char *code)
{
    char digits[MAX_CODE_BYTES];
    int count = g_snprintf(digits, sizeof digits, "%0*" G_GINT64_FORMAT, shown.digits, number);
    size_t length = 0;
    for (int i = 0; i < count; i++) {
        if (shown.dashes >> (count - i) & 1)
            code[length++] = '-';
        code[length++] = digits[i];
    }
    return length;
}

void smew_cells_put_shown(SmewCells *cells, gint64 row, gint64 column, SmewCell cell,
                          SmewShown shown)
{
    char code[MAX_CODE_BYTES];
    gboolean is_whole = cell.kind == SMEW_CELL_INTEGER;
    gboolean is_number = is_whole || cell.kind == SMEW_CELL_NUMBER;
    if (shown.kind == SMEW_SHOWN_PADDED && is_whole && cell.whole >= 0) {
        size_t length = spell_padded(cell.whole, shown, code);
        if (shown.dashes != 0 || (length > 0 && code[0] == '0')) {
            cell = smew_cell_of_text(SMEW_CELL_TEXT, code, length);
            cells->padded_numbers++;
        }
    } else if (is_number && shown.kind == SMEW_SHOWN_NUMBER) {
        cell.length = shown.unit;
    } else if (is_number && shown.kind < SMEW_SHOWN_PADDED) {
        double serial = is_whole ? (double)cell.whole : cell.real;
        if (serial >= FIRST_SERIAL && serial < LAST_SERIAL + 1)
            cell = cell_of_serial(serial, shown.kind, cells->book->from_1904);
    }
    smew_cells_put(cells, row, column, cell);
}
