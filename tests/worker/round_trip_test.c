/* Random typed tables, written in random dialects and layouts, read back with the same values.
 * SMEW_SEEDS=N tries more of them. */
#include "worker/support/text_cases.h"

#include <zlib.h>

enum { SEEDS = 400, SEEDS_PER_LARGE_TABLE = 80, LARGE_BYTES = 2300000, MAX_COLUMNS = 7 };

typedef enum { WORDS, CODE, WHOLE, AMOUNT, PERCENT, DATE, TIMESTAMP, TRUTH, KINDS } Kind;

static const char *const type_names[] = {"VARCHAR",       "VARCHAR", "BIGINT",    "DECIMAL(24,6)",
                                         "DECIMAL(24,6)", "DATE",    "TIMESTAMP", "BOOLEAN"};

typedef struct {
    Kind kind;
    const char *format; /* of a date; or the currency sign of an amount */
    const char *missing;
    gboolean grouped, bracketed;
    gint64 sum;
} Column;

typedef struct {
    GRand *random;
    gboolean tidy; /* as a program writes it, so that the engine may read a large one */
    char separator, point;
    const char *line_end;
    gboolean quote_all, pad_rows;
    Column columns[MAX_COLUMNS];
    int width;
    GString *text, *want;
} Writer;

static int below(Writer *writer, int end)
{
    return g_rand_int_range(writer->random, 0, end);
}

static gboolean untidy(Writer *writer, int one_in)
{
    return !writer->tidy && below(writer, one_in) == 0;
}

/* `choices` is "one~two~three". */
static const char *pick(Writer *writer, const char *choices)
{
    g_auto(GStrv) list = g_strsplit(choices, "~", -1);
    return g_intern_string(list[below(writer, (int)g_strv_length(list))]);
}

static void put_field(Writer *writer, int column, const char *text)
{
    if (column > 0)
        g_string_append_c(writer->text, writer->separator);
    if (!writer->quote_all && !strchr(text, writer->separator) && !strpbrk(text, "\"\r\n")) {
        g_string_append(writer->text, text);
        return;
    }
    g_autoptr(GString) inner = g_string_new(text);
    g_string_replace(inner, "\"", "\"\"", 0);
    g_string_append_printf(writer->text, "\"%s\"", inner->str);
}

static void put_lone(Writer *writer, const char *text)
{
    for (int i = 0; i < (writer->pad_rows ? writer->width : 1); i++)
        put_field(writer, i, i == 0 ? text : "");
    g_string_append(writer->text, writer->line_end);
}

static void spell_number(const Writer *writer, const Column *column, gint64 units, GString *out)
{
    int scale = column->kind == AMOUNT ? 100 : 1;
    g_string_printf(out, "%" G_GINT64_FORMAT, ABS(units) / scale);
    for (gssize at = (gssize)out->len - 3; column->grouped && at > 0; at -= 3)
        g_string_insert_c(out, at, writer->point == '.' ? ',' : '.');
    if (column->kind == AMOUNT) {
        g_string_append_printf(out, "%c%02d", writer->point, (int)(ABS(units) % scale));
        g_string_prepend(out, column->format);
    }
    if (units < 0)
        g_string_prepend_c(out, column->bracketed ? '(' : '-');
    g_string_append(out, units < 0 && column->bracketed ? ")" : "");
}

/* As the engine prints a double. */
static void want_hundredths(GString *want, gint64 units)
{
    g_string_printf(want, "%s%" G_GINT64_FORMAT ".%02d", units < 0 ? "-" : "", ABS(units) / 100,
                    (int)(ABS(units) % 100));
    g_string_truncate(want, want->len - (units % 10 == 0));
}

static void make_moment(Writer *writer, const Column *column, gboolean telling, GString *text,
                        GString *want)
{
    g_autoptr(GDateTime) moment = g_date_time_new_utc(
        1950 + below(writer, 120), 1 + below(writer, 12), telling ? 25 : 1 + below(writer, 28),
        below(writer, 24), below(writer, 60), below(writer, 60));
    g_autofree char *day = g_date_time_format(moment, column->format);
    g_autofree char *clock = g_date_time_format(moment, column->kind == DATE ? "" : " %T");
    g_autofree char *iso = g_date_time_format(moment, column->kind == DATE ? "%F" : "%FT%T");
    g_string_printf(text, "%s%s", day, clock);
    g_string_assign(want, iso);
}

/* A `telling` value fits only one decimal mark, or one order of day and month. */
static void make_value(Writer *writer, Column *column, gboolean telling, GString *text,
                       GString *want)
{
    gint64 units = telling ? 1234567 : below(writer, 1 << (1 + below(writer, 28))) - 50;
    switch (column->kind) {
    case WORDS:
        g_string_assign(text, pick(writer, "tea~Zoë~café €~5 kg~O'Hara~x"));
        for (int extra = below(writer, 3); extra > 0; extra--)
            g_string_append(text, pick(writer, writer->tidy ? ", y~;y~\"y\"~|y~\ty~\\"
                                                            : ", y~;y~\"~|y~\ty~\\~\ny~\r\n\ny"));
        g_string_assign(want, text->str);
        break;
    case CODE:
        g_string_printf(text, "%05d", telling ? 7 : below(writer, 100000));
        g_string_assign(want, text->str);
        break;
    case WHOLE:
        spell_number(writer, column, units, text);
        g_string_printf(want, "%" G_GINT64_FORMAT, units);
        break;
    case AMOUNT:
        spell_number(writer, column, units, text);
        want_hundredths(want, units);
        break;
    case PERCENT:
        g_string_printf(text, "%d%%", (int)(units % 200));
        want_hundredths(want, units % 200);
        break;
    case TRUTH:
        g_string_assign(want, units % 2 ? "true" : "false");
        g_string_assign(text, pick(writer, units % 2 ? "true~TRUE~True" : "false~FALSE"));
        break;
    default:
        make_moment(writer, column, telling, text, want);
    }
    column->sum += units;
}

static void put_record(Writer *writer, int row, int telling_row)
{
    g_autoptr(GString) text = g_string_new(NULL), want = g_string_new(NULL);
    for (int i = 0; i < writer->width; i++) {
        Column *column = &writer->columns[i];
        if (i == 0 || row == telling_row || below(writer, 8) > 0) {
            make_value(writer, column, row == telling_row, text, want);
        } else {
            g_string_assign(text, column->missing);
            g_string_assign(want, "NULL");
        }
        put_field(writer, i, text->str);
        g_string_append_printf(writer->want, "%s%s", i ? "|" : row ? " / " : " = ", want->str);
    }
    g_string_append(writer->text, writer->line_end);
}

static void put_header(Writer *writer)
{
    for (int i = 0; i < writer->width; i++) {
        Column *column = &writer->columns[i];
        Kind kind = i == 0 ? WORDS : i == 1 ? WHOLE + below(writer, 2) : (Kind)below(writer, KINDS);
        *column = (Column){.kind = kind == PERCENT && writer->tidy ? CODE : kind,
                           .format = kind == AMOUNT ? "" : "%F",
                           .missing = kind > CODE && untidy(writer, 2) ? pick(writer, "NA~-") : "",
                           .grouped = untidy(writer, 2),
                           .bracketed = untidy(writer, 3)};
        if (untidy(writer, 2))
            column->format = pick(writer, kind == AMOUNT ? "$~€"
                                                         : "%d/%m/%Y~%-m/%-d/%Y~%d.%m.%Y~"
                                                           "%d %b %Y~%B %-d, %Y~%Y/%m/%d");
        g_autofree char *name = g_strdup_printf("%s %c", pick(writer, "Item~größe~a,b"), 'a' + i);
        put_field(writer, i, name);
        g_string_append_printf(writer->want, "%s%s %s", i ? ", " : "", name,
                               type_names[column->kind]);
    }
    g_string_append(writer->text, writer->line_end);
}

static void put_total(Writer *writer)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < writer->width; i++) {
        const Column *column = &writer->columns[i];
        g_string_assign(text, i == 0 ? pick(writer, "Total~Grand total~TOTAL") : "");
        if (column->kind == WHOLE || column->kind == AMOUNT)
            spell_number(writer, column, column->sum, text);
        put_field(writer, i, text->str);
    }
    g_string_append(writer->text, writer->line_end);
}

static void put_table(Writer *writer, gboolean large)
{
    for (int titles = untidy(writer, 2) ? 1 + below(writer, 2) : 0; titles > 0; titles--)
        put_lone(writer, pick(writer, "Sales report~Ledger, as of May 2025~Exported by Zoë"));
    if (untidy(writer, 3))
        put_lone(writer, "");
    put_header(writer);
    int rows = 2 + below(writer, 30), telling_row = below(writer, rows);
    for (int row = 0; row < rows || (large && writer->text->len < LARGE_BYTES); row++) {
        put_record(writer, row, telling_row);
        if (untidy(writer, 20))
            put_lone(writer, "");
    }
    if (untidy(writer, 3))
        put_total(writer);
    if (untidy(writer, 3))
        put_lone(writer, pick(writer, "Source: the ledger~* Figures are rough, and may change."));
    if (below(writer, 4) == 0)
        g_string_truncate(writer->text, writer->text->len - strlen(writer->line_end));
}

static void save(Writer *writer, Reading *reading)
{
    const char *encoding = untidy(writer, 2) ? pick(writer, "UTF-16LE~UTF-16BE~CP1252") : "UTF-8";
    if (strcmp(encoding, "UTF-8") == 0 ? below(writer, 3) == 0 : *encoding == 'U')
        g_string_prepend_unichar(writer->text, 0xFEFF);
    /* Random letters are no language, so their encoding cannot be guessed. */
    if (strcmp(encoding, "CP1252") == 0)
        smew_json_set_text(reading->input.options, "encoding", encoding);
    gsize length = 0;
    g_autofree char *bytes =
        g_convert(writer->text->str, -1, encoding, "UTF-8", NULL, &length, NULL);
    if (!untidy(writer, 5)) {
        reading_add(reading, bytes, length);
        return;
    }
    gzFile packed = gzdopen(dup(reading_add(reading, "", 0)->fd), "wb1");
    gzwrite(packed, bytes, length);
    gzclose(packed);
}

static gboolean round_trip(guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) text = g_string_new(NULL), want = g_string_new(NULL);
    gboolean large = seed % SEEDS_PER_LARGE_TABLE == 0;
    Writer writer = {.random = random, .text = text, .want = want};
    writer.tidy = seed % (2 * SEEDS_PER_LARGE_TABLE) == 0 || seed % 7 == 1;
    writer.separator = *pick(&writer, ",~;~\t~|");
    writer.point = untidy(&writer, 2) ? ',' : '.';
    writer.line_end = untidy(&writer, 9) ? "\r" : pick(&writer, "\n~\r\n");
    writer.quote_all = below(&writer, 4) == 0;
    writer.pad_rows = below(&writer, 2) == 0;
    writer.width = 2 + below(&writer, MAX_COLUMNS - 1);
    put_table(&writer, large);

    g_autoptr(Reading) reading = reading_new(NULL);
    save(&writer, reading);
    reading_load(reading);
    g_autofree char *got = reading_select(reading, "FROM t");
    if (strcmp(got, want->str) != 0) {
        size_t same = 0;
        while (got[same] == want->str[same])
            same++;
        g_autofree char *start = g_strescape(text->str, NULL);
        print_error("seed %u: %.200s\n gave: %.100s\n want: %.100s\n", seed, start, got + same,
                    want->str + same);
        return FALSE;
    }
    assert_int_equal(smew_json_bool(reading->load.facts, "in_place"), large);
    assert_int_equal(smew_json_get(reading->load.facts, "plan") != NULL, large && writer.tidy);
    return TRUE;
}

static void what_is_written_is_read_back(G_GNUC_UNUSED void **state)
{
    const char *told = g_getenv("SMEW_SEEDS");
    guint32 seeds = told ? g_ascii_strtoull(told, NULL, 10) : SEEDS;
    int failures = 0;
    for (guint32 seed = 1; seed <= seeds; seed++)
        failures += !round_trip(seed);
    assert_int_equal(failures, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_is_written_is_read_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
