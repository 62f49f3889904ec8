/* Each separator is tried on the first rows. The right one splits most of them, into equal
 * counts, under a row of labels, into fields that are values. */
#include "sql-worker/read/text/sniff.h"

#include "sql-worker/read/values/value.h"

enum { MAX_ROWS = 200, VALUED_ROWS = 20, VALUED_CELLS = 20 };

static const char separators[] = "\t;,|";

typedef struct {
    size_t counts[MAX_ROWS];
    gboolean labels[MAX_ROWS]; /* no field is a value, or holds another separator */
    gboolean spaced[MAX_ROWS]; /* as a title with a comma is */
    int rows, split_rows, stray_rows;
    int cells, values;
    int uncut;       /* bare fields of words that hold another separator */
    int spaced_rows; /* with a space after each separator that no quote follows */
    int tight_rows;  /* the other split rows */
    gboolean first_is_word, quoted_header;
    char quote;
    int quoted[VALUED_CELLS], bare[VALUED_CELLS]; /* of each column's cells below the first row */
} Trial;

static gboolean holds_separator(const SmewCell *cell)
{
    for (const char *separator = separators; *separator; separator++)
        if (memchr(cell->text, *separator, cell->length) != NULL)
            return TRUE;
    return FALSE;
}

static void judge_row(Trial *trial, const SmewCell *cells, size_t count)
{
    gboolean labels = TRUE;
    int spaced = 0, tight = 0;
    for (size_t i = 0; i < MIN(count, VALUED_CELLS); i++) {
        gboolean quoted = cells[i].text[-1] == trial->quote;
        if (cells[i].length == 0)
            continue;
        (quoted ? trial->quoted : trial->bare)[i] += trial->rows > 0 && (quoted || count > 1);
        if (i > 0 && !quoted)
            ++*(cells[i].text[0] == ' ' ? &spaced : &tight);
        if (trial->rows >= VALUED_ROWS)
            continue;
        SmewValue value;
        smew_value_read(&cells[i], SMEW_SENSE_BLANK, &value);
        trial->cells++;
        trial->values += value.sense > SMEW_SENSE_WORDS;
        gboolean uncut = value.sense <= SMEW_SENSE_WORDS && !quoted && holds_separator(&cells[i]);
        trial->uncut += uncut;
        labels &= value.sense <= SMEW_SENSE_WORDS && !uncut;
    }
    if (trial->rows == 0)
        trial->quoted_header =
            count > 1 && cells[0].text[-1] == trial->quote && cells[1].text[-1] == trial->quote;
    if (trial->rows == 0)
        trial->first_is_word = count == 1 && memchr(cells[0].text, ' ', cells[0].length) == NULL;
    trial->spaced_rows += spaced > 0 && tight == 0;
    trial->tight_rows += tight > 0;
    trial->split_rows += count > 1;
    trial->spaced[trial->rows] = spaced > 0;
    trial->labels[trial->rows] = labels && trial->rows < VALUED_ROWS;
    trial->counts[trial->rows++] = count;
}

static Trial try_dialect(const char *sample, size_t length, SmewDialect dialect)
{
    /* A byte before the text, so that any field may be asked for its opening quote. */
    g_autofree char *room = g_malloc0(1 + length + SMEW_FIELDS_PADDING);
    char *copy = memcpy(room + 1, sample, length);
    g_autofree SmewCell *cells = g_new(SmewCell, MIN(length + 1, SMEW_GRID_MAX_COLUMNS));
    SmewFields fields;
    smew_fields_start(&fields, dialect, copy, length);
    Trial trial = {.quote = fields.dialect.quote};
    while (fields.at < fields.end && trial.rows < MAX_ROWS) {
        size_t count = smew_fields_row(&fields, cells);
        if (count > 1 || !smew_cell_is_blank(&cells[0]))
            judge_row(&trial, cells, count);
        trial.stray_rows += fields.stray_quote;
    }
    return trial;
}

/* The commonest count of fields above one, and how many rows have it. */
static size_t usual_count(const Trial *trial, int *rows)
{
    size_t usual = 0;
    *rows = 0;
    for (int i = 0; i < trial->rows && *rows * 2 <= trial->rows; i++) {
        int same = 0;
        for (int j = i; j < trial->rows && trial->counts[i] > 1; j++)
            same += trial->counts[j] == trial->counts[i];
        if (same > *rows) {
            *rows = same;
            usual = trial->counts[i];
        }
    }
    return usual;
}

static gboolean has_header(const Trial *trial)
{
    int usual_rows = 0;
    size_t usual = usual_count(trial, &usual_rows);
    for (int i = 0; i + 1 < trial->rows; i++)
        if (trial->labels[i] && (!trial->spaced[i] || trial->tight_rows == 0) &&
            trial->counts[i] >= usual && trial->counts[i + 1] > 1)
            return TRUE;
    return FALSE;
}

/* 0 when the text is rather one column that happens to hold this separator. */
static double score(const Trial *trial)
{
    int usual_rows = 0;
    usual_count(trial, &usual_rows);
    gboolean headed = has_header(trial);
    gboolean few = trial->split_rows * 2 < trial->rows && trial->counts[0] == 1 && !headed;
    gboolean prose = trial->first_is_word && trial->tight_rows == 0 && trial->spaced_rows > 0 &&
                     trial->values * 4 < trial->cells;
    if (trial->split_rows == 0 || few || prose)
        return 0;
    return 1 + (trial->split_rows + usual_rows / 2.0 - trial->stray_rows) / trial->rows +
           headed * 0.5 + 0.5 * (trial->values - trial->uncut) / MAX(trial->cells, 1);
}

/* Spaces are everywhere, so they separate only even columns that are mostly values, or that have
 * quoted names as R writes them. Its header lacks the first one. */
static gboolean has_spaced_columns(const char *sample, size_t length)
{
    Trial trial = try_dialect(sample, length, (SmewDialect){.separator = ' ', .spaced = TRUE});
    int even_rows = 0, width = (int)MIN(usual_count(&trial, &even_rows), VALUED_CELLS);
    int body = trial.cells - width;
    if (trial.quoted_header && trial.stray_rows == 0 && trial.rows > 1)
        return even_rows + (trial.counts[0] + 1 == trial.counts[1]) >= trial.rows;
    return trial.rows > 2 && even_rows == trial.rows && trial.labels[0] &&
           (width > 2 ? trial.values * 2 >= body : trial.values == body);
}

static char choose_separator(const char *sample, size_t length, char usual, SmewDialect quoting)
{
    char best = '\n';
    double best_score = 0;
    gboolean best_splits_header = FALSE;
    for (const char *separator = separators; *separator; separator++) {
        if (memchr(sample, *separator, length) == NULL)
            continue;
        quoting.separator = *separator;
        Trial trial = try_dialect(sample, length, quoting);
        double points = score(&trial);
        points += points > 0 && *separator == usual ? 0.01 : 0;
        if (points > best_score) {
            best = *separator;
            best_score = points;
            best_splits_header = trial.counts[0] > 1 || has_header(&trial);
        }
    }
    if (best == '\n' ? !has_spaced_columns(sample, length) : best != ',' || best_splits_header)
        return best;
    /* One column of 1,5 or 12 000 or Jan 5, 2025 under its name. */
    Trial lines = try_dialect(sample, length, (SmewDialect){.separator = '\n'});
    return lines.values * 10 >= (lines.cells - 1) * 9 ? '\n' : best == '\n' ? ' ' : best;
}

typedef struct {
    SmewDialect dialect;
    Trial trial;
} Choice;

static Choice choose_with(const char *sample, size_t length, char separator, char usual,
                          SmewDialect quoting)
{
    quoting.separator = separator ? separator : choose_separator(sample, length, usual, quoting);
    return (Choice){quoting, try_dialect(sample, length, quoting)};
}

static Choice choose(const char *sample, size_t length, char separator, char usual, char quote)
{
    Choice plain = choose_with(sample, length, separator, usual, (SmewDialect){.quote = quote});
    if (plain.trial.stray_rows == 0 && quote == '"')
        return plain;
    if (memmem(sample, length, (char[]){'\\', quote}, 2) == NULL)
        return plain;
    Choice escaped = choose_with(sample, length, separator, usual,
                                 (SmewDialect){.backslash = TRUE, .quote = quote});
    return escaped.trial.stray_rows < plain.trial.stray_rows + (quote != '"') ? escaped : plain;
}

static int quoted_fields(const Trial *trial)
{
    int count = trial->quoted_header * 2;
    for (int i = 0; i < VALUED_CELLS; i++)
        count += trial->quoted[i];
    return count;
}

/* Apostrophes are common in text, so they are quotes only around all of a column or of the header,
 * or where they make the rows even. */
static gboolean prefers_apostrophes(const Trial *single, const Trial *usual)
{
    int even_rows = 0, usual_even_rows = 0;
    gboolean whole_column = single->quoted_header;
    for (int i = 0; i < VALUED_CELLS; i++)
        whole_column |= single->bare[i] * 4 < single->quoted[i];
    usual_count(single, &even_rows);
    usual_count(usual, &usual_even_rows);
    return single->stray_rows * 10 <= quoted_fields(single) && even_rows >= usual_even_rows &&
           (whole_column || even_rows > usual_even_rows);
}

SmewDialect smew_sniff_dialect(const char *sample, size_t length, char separator, char usual)
{
    Choice best = choose(sample, length, separator, usual, '"');
    if (memchr(sample, '\'', length) != NULL) {
        Choice single = choose(sample, length, separator, usual, '\'');
        if (quoted_fields(&single.trial) > 2 * quoted_fields(&best.trial) &&
            prefers_apostrophes(&single.trial, &best.trial))
            best = single;
    }
    best.dialect.spaced =
        best.dialect.separator == ' ' || (best.trial.spaced_rows > 1 && best.trial.tight_rows == 0);
    return best.dialect;
}

char smew_sniff_sep_line(const char *sample, size_t length)
{
    SmewSpan line = {sample, sample + length};
    gboolean quoted = smew_span_skip(&line, '"');
    if (line.end - line.at < 6 + quoted || g_ascii_strncasecmp(line.at, "sep=", 4) != 0)
        return 0;
    char separator = line.at[4], next = line.at[5 + quoted];
    gboolean usable = separator == '\t' || (g_ascii_ispunct(separator) && separator != '"');
    return usable && (next == '\n' || next == '\r' || next == separator) ? separator : 0;
}

gboolean smew_sniff_is_text(const char *sample, size_t length, GError **error)
{
    static const char *const others[][2] = {
        {"PK\3\4", "a zip archive or an xlsx workbook"},
        {"\xd0\xcf\x11\xe0", "an xls workbook"},
        {"PAR1\x15", "a Parquet file"},
        {"SQLite format 3", "a SQLite database"},
        {"%PDF-", "a PDF document"},
        {"<!DOCTYPE html", "a web page"},
        {"<html", "a web page"},
        {"<?xml", "an XML document"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        size_t size = strlen(others[i][0]);
        if (length >= size && g_ascii_strncasecmp(sample, others[i][0], size) == 0)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "It is %s, not separated text. Give it the right extension, or save "
                             "it as CSV.",
                             others[i][1]);
    }
    size_t controls = 0, looked_at = MIN(length, 4096);
    for (size_t i = 0; i < looked_at; i++)
        controls += (guchar)sample[i] < '\t' && sample[i] != '\1';
    return controls < 8 || controls * 4 < looked_at ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It holds binary data, not text. If it is text, name its encoding with the "
                     "reading key `encoding`.");
}
