#include "sql-worker/read/values/value.h"

#include "sql-worker/read/values/duration.h"
#include <math.h>

/* No word with a meaning is longer, or starts with another letter than f, i, n or t. */
enum { LONGEST_WORD = 19 };
enum { FULL_WIDTH_OFFSET = 0xFEE0, FULL_WIDTH_FIRST_BYTE = 0xEF };

const char smew_missing_words[] =
    "NA|N/A|-|NULL|NaN|None|nil|n.a.|n.a|n/d|<NA>|NaT|(null)|\\N|--|---|–|—|−|?|.|..|...|…|"
    "0000-00-00|0000-00-00 "
    "00:00:00|#N/A|#NA|#DIV/0!|#VALUE!|#REF!|#NAME?|#NUM!|#NULL!|#SPILL!|#CALC!|#ERROR!";

static const char nothing[] = "", dash[] = "-";

SmewSpan smew_cell_words(const SmewCell *cell)
{
    if (cell->kind != SMEW_CELL_TEXT || cell->length == 0)
        return (SmewSpan){nothing, nothing};
    SmewSpan text = {cell->text, cell->text + cell->length};
    if (smew_cell_is_wrapped(cell))
        return smew_span_trim((SmewSpan){text.at + 2, text.end - 1});
    gboolean bare = (signed char)text.at[0] > ' ' && (signed char)text.end[-1] > ' ';
    return bare ? text : smew_span_trim(text);
}

static SmewSense read_word(SmewSpan word, SmewValue *value)
{
    char first = g_ascii_tolower(*word.at);
    if (word.end - word.at > LONGEST_WORD || (g_ascii_isalnum(first) && !strchr("fint0", first)))
        return SMEW_SENSE_WORDS;
    int truth = smew_span_find(word, "false|true");
    if (truth >= 0) {
        value->truth = truth;
        return SMEW_SENSE_BOOL;
    }
    if (smew_number_is_no_amount(word.at, word.end - word.at))
        word = (SmewSpan){dash, dash + 1};
    value->missing = smew_span_find(word, smew_missing_words);
    if (value->missing >= 0)
        return SMEW_SENSE_MISSING;
    if (!smew_span_among(word, "inf|-inf|+inf|infinity|-infinity|+infinity"))
        return SMEW_SENSE_WORDS;
    value->real = *word.at == '-' ? -INFINITY : INFINITY;
    value->is_real = value->dressed = TRUE;
    return SMEW_SENSE_NUMBER;
}

/* Digits and signs in the full-width forms that Chinese and Japanese keyboards type. */
static gboolean read_wide_number(SmewSpan text, SmewNumber *number)
{
    char narrow[SMEW_NUMBER_MAX_DIGITS];
    size_t length = 0;
    while (text.at < text.end) {
        gunichar letter = smew_span_take(&text);
        letter -= letter > FULL_WIDTH_OFFSET + ' ' ? FULL_WIDTH_OFFSET : 0;
        if (letter > '~' || length == sizeof narrow)
            return FALSE;
        narrow[length++] = (char)letter;
    }
    gboolean read = smew_number_read(narrow, length, number);
    number->dressed = TRUE;
    return read && number->tag.kind == 0;
}

static SmewSense sense_of_number(SmewValue *value)
{
    const SmewNumber *number = &value->number;
    if (number->tag.kind == 0)
        return number->code ? SMEW_SENSE_CODE : SMEW_SENSE_NUMBER;
    value->tagged = !number->code;
    return value->tagged && (number->tag.kind & (SMEW_TAG_DEBIT | SMEW_TAG_CREDIT) ||
                             number->fraction || number->grouped || number->currency != 0)
               ? SMEW_SENSE_NUMBER
               : SMEW_SENSE_WORDS;
}

static SmewSense read_text(const SmewCell *cell, SmewValue *value)
{
    SmewSpan text = smew_cell_words(cell);
    size_t length = text.end - text.at;
    value->dressed = length != cell->length;
    if (length == 0)
        return SMEW_SENSE_BLANK;
    gboolean is_no_number = length >= 8 && ((text.at[4] == '-' && text.at[7] == '-') ||
                                            text.at[1] == '/' || text.at[2] == '/');
    if (!is_no_number &&
        (smew_number_read(text.at, length, &value->number) ||
         ((guchar)*text.at == FULL_WIDTH_FIRST_BYTE && read_wide_number(text, &value->number)))) {
        value->dressed |= value->number.dressed;
        return sense_of_number(value);
    }
    if (smew_moment_read(text.at, length, &value->moment)) {
        value->dressed |= value->moment.dressed;
        return value->moment.has_date ? SMEW_SENSE_DATE : SMEW_SENSE_TIME;
    }
    if (smew_duration_read(text, &value->moment)) {
        value->dressed = TRUE;
        return SMEW_SENSE_DURATION;
    }
    return read_word(text, value);
}

static SmewNumber whole_number(gint64 whole)
{
    guint64 size = whole < 0 ? -(guint64)whole : (guint64)whole;
    SmewNumber number = {.digits = size, .negative = whole < 0, .ways = SMEW_WAYS_OF_NUMBERS};
    for (; size > 0; size /= 10)
        number.length++;
    return number;
}

static SmewSense read_cell(const SmewCell *cell, SmewValue *value)
{
    switch (cell->kind) {
    case SMEW_CELL_TEXT:
        return read_text(cell, value);
    case SMEW_CELL_ERROR:
        value->missing = -1;
        return SMEW_SENSE_MISSING;
    case SMEW_CELL_BLOB:
        return SMEW_SENSE_BLOB;
    case SMEW_CELL_INTEGER:
        value->number = whole_number(cell->whole);
        return SMEW_SENSE_NUMBER;
    case SMEW_CELL_NUMBER:
        value->real = cell->real;
        value->is_real = TRUE;
        return SMEW_SENSE_NUMBER;
    case SMEW_CELL_BOOL:
        value->truth = cell->whole != 0;
        return SMEW_SENSE_BOOL;
    case SMEW_CELL_DATE:
    case SMEW_CELL_TIMESTAMP:
        value->moment = smew_moment_at(cell->whole);
        value->moment.has_clock = cell->kind == SMEW_CELL_TIMESTAMP;
        return SMEW_SENSE_DATE;
    case SMEW_CELL_TIME:
    case SMEW_CELL_DURATION:
        value->moment = (SmewMoment){.micros = cell->whole, .ways = SMEW_WAYS_OF_DATES};
        return cell->kind == SMEW_CELL_TIME ? SMEW_SENSE_TIME : SMEW_SENSE_DURATION;
    default:
        return SMEW_SENSE_BLANK;
    }
}

static gboolean coerce(const SmewCell *cell, SmewSense wanted, SmewValue *value)
{
    if (wanted == SMEW_SENSE_BOOL) {
        SmewSpare spare;
        int word = smew_span_find(smew_span_trim(smew_cell_print(cell, &spare)),
                                  "0|1|no|yes|n|y|f|t|off|on");
        value->truth = word % 2 == 1;
        return word >= 0;
    }
    if (wanted == SMEW_SENSE_DATE && value->sense == SMEW_SENSE_NUMBER &&
        (value->is_real || value->number.tag.kind == 0))
        return smew_moment_from_number(smew_value_real(value, SMEW_WAY_POINT), &value->moment);
    return wanted == SMEW_SENSE_NUMBER && value->sense == SMEW_SENSE_CODE;
}

void smew_value_read(const SmewCell *cell, SmewSense wanted, SmewValue *value)
{
    value->dressed = value->is_real = value->tagged = FALSE;
    value->sense = read_cell(cell, value);
    if (wanted == SMEW_SENSE_BLANK || value->sense == wanted || value->sense <= SMEW_SENSE_MISSING)
        return;
    value->tagged &= wanted == SMEW_SENSE_NUMBER;
    value->sense = coerce(cell, wanted, value) ? wanted : SMEW_SENSE_WORDS;
    value->dressed = TRUE;
}

double smew_value_real(const SmewValue *value, guint mark)
{
    if (value->is_real)
        return value->real;
    SmewNumber number = value->number;
    smew_number_settle(&number, mark);
    if (number.tag.kind & (SMEW_TAG_SIZE | SMEW_TAG_SIZE_CAPITAL | SMEW_TAG_LAKH))
        number.exponent += number.tag.power;
    number.negative ^= (number.tag.kind & SMEW_TAG_DEBIT) != 0;
    return smew_number_real(&number);
}

/* The fewest digits that give the same double. */
static void print_real(double real, char *out, int size)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (g_ascii_strtod(g_ascii_formatd(out, size, formats[i], real), NULL) == real)
            return;
}

static void print_clock(gint64 micros, char *out, size_t size)
{
    guint64 span = micros < 0 ? -(guint64)micros : (guint64)micros, seconds = span / G_USEC_PER_SEC;
    int length = g_snprintf(out, size, "%s%02" G_GUINT64_FORMAT ":%02d:%02d", micros < 0 ? "-" : "",
                            seconds / 3600, (int)(seconds / 60 % 60), (int)(seconds % 60));
    if (span % G_USEC_PER_SEC != 0)
        g_snprintf(out + length, size - length, ".%06d", (int)(span % G_USEC_PER_SEC));
}

static void print_date(const SmewCell *cell, char *out, size_t size)
{
    SmewMoment moment = smew_moment_at(cell->whole);
    duckdb_date_struct date = duckdb_from_date((duckdb_date){moment.days[0]});
    int length = g_snprintf(out, size, "%04d-%02d-%02d", date.year, date.month, date.day);
    if (cell->kind == SMEW_CELL_TIMESTAMP) {
        out[length++] = ' ';
        print_clock(moment.micros, out + length, size - length);
    }
}

SmewSpan smew_cell_print(const SmewCell *cell, SmewSpare *spare)
{
    if (smew_cell_has_text(cell) && cell->length > 0)
        return (SmewSpan){cell->text, cell->text + cell->length};
    char *out = spare->bytes;
    *out = '\0';
    if (cell->kind == SMEW_CELL_INTEGER)
        g_snprintf(out, sizeof *spare, "%" G_GINT64_FORMAT, cell->whole);
    else if (cell->kind == SMEW_CELL_NUMBER)
        print_real(cell->real, out, sizeof *spare);
    else if (cell->kind == SMEW_CELL_BOOL)
        g_strlcpy(out, cell->whole ? "true" : "false", sizeof *spare);
    else if (cell->kind == SMEW_CELL_DATE || cell->kind == SMEW_CELL_TIMESTAMP)
        print_date(cell, out, sizeof *spare);
    else if (cell->kind == SMEW_CELL_TIME || cell->kind == SMEW_CELL_DURATION)
        print_clock(cell->whole, out, sizeof *spare);
    return (SmewSpan){out, out + strlen(out)};
}
