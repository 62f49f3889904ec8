/* Large text is read in place, by the engine or by the grid, with the rows that a small file gives.
 */
#include "worker/support/text_cases.h"

#include <zlib.h>
#include <zstd.h>

enum { ROWS = 60000 };

/* Whatever differs in a value, a type or the order of rows changes this. */
static const char digest[] = "SELECT min(t), sum(hash(n, t::VARCHAR)) FROM "
                             "(SELECT t, row_number() OVER () AS n FROM t)";

static GString *large_text(const char *line_end, const char *odd_row, const char *last_row)
{
    GString *text = g_string_new("id,name,amount,at");
    for (int i = 1; i <= ROWS; i++) {
        g_string_append_printf(text, "%s%d,name %d,%d,2025-01-%02d 09:30:00", line_end, i, i % 97,
                               i % 1000, 1 + i % 31);
        if (i == ROWS * 3 / 4 && odd_row != NULL)
            g_string_append_printf(text, "%s%s", line_end, odd_row);
    }
    g_string_append_printf(text, "%s%s", line_end, last_row);
    return text;
}

static Reading *load(const GString *text, const char *keys)
{
    Reading *reading = reading_new(keys);
    reading_add(reading, text->str, text->len);
    reading_load(reading);
    return reading;
}

static void expect(Reading *reading, const char *sql, const char *want)
{
    g_autofree char *got = reading_select(reading, sql);
    if (strstr(got, want) == NULL)
        fail_msg("\"%s\" lacks \"%s\"", got, want);
}

static gboolean has_plan(const Reading *reading)
{
    return smew_json_get(reading->load.facts, "plan") != NULL;
}

static void the_engine_reads_what_the_grid_would(G_GNUC_UNUSED void **state)
{
    static const char *const rows[] = {
        "",
        "0,5\" nail,-0,2024-02-29",
        "0, spaced ,0.1,2025-01-01T00:00:00.123456",
        "\"0\",\"a,\"\"b\"\"\",\"1e-3\",\"\"",
        "0,#\\N,-.5,2025-01-01 00:00:00.123456789",
        "007,NULL,ten or so,2025-02-30",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) text = large_text(i % 2 ? "\n" : "\r\n", rows[i], "");
        g_autoptr(Reading) reading = load(text, NULL);
        assert_true(has_plan(reading));
        g_autofree char *by_grid = reading_select(reading, digest);
        assert_null(reading->error);
        reading_drop(reading);
        assert_true(reading_load(reading));
        expect(reading, "SELECT sql FROM duckdb_views() WHERE view_name = 't'", "read_csv");
        expect(reading, digest, by_grid);
    }
}

static void one_odd_row_is_seen(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"0,x,2.5,", "SELECT amount FROM t WHERE id = 0", "DECIMAL(24,6) = 2.5"},
        {"0,x,(D),", "SELECT amount, amount_flag FROM t WHERE id = 0", "VARCHAR = NULL|(D)"},
        {"0,\"=\"\"007\"\"\",5,", "SELECT name FROM t WHERE id = 0", "VARCHAR = 007"},
        {"0,x,NA,", "SELECT amount FROM t WHERE id = 0", "BIGINT = NULL"},
        {"0,x,\"1,234,567\",", "SELECT amount FROM t WHERE id = 0", "BIGINT = 1234567"},
        {"0,\"x\n1,y\",5,", "SELECT name FROM t WHERE id = 0", "VARCHAR = x\n1,y"},
        {"0,caf\xe9,5,", "SELECT name FROM t WHERE id = 0", "VARCHAR = café"},
        {"0,x,5,,extra", "SELECT column_5 FROM t WHERE id = 0", "VARCHAR = extra"},
        {"0,x", "SELECT count(*) FROM t", "= 60001"},
        {"id,name,amount,at", "SELECT count(*), max(id) FROM t", "= 60000|60000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GString) text = large_text("\n", cases[i][0], "");
        g_autoptr(Reading) reading = load(text, NULL);
        assert_true(smew_json_bool(reading->load.facts, "in_place"));
        expect(reading, cases[i][1], cases[i][2]);
    }
}

static void rows_keep_their_order_without_their_total(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = large_text("\n", NULL, ",,29970000,");
    g_autoptr(Reading) reading = load(text, NULL);
    expect(reading, "SELECT count(*), sum(amount) FROM t", "= 60000|29970000");
    expect(reading, "SELECT id FROM t LIMIT 2 OFFSET 50000", "= 50001 / 50002");
    expect(reading, "SELECT bool_and(id = n) FROM (SELECT id, row_number() OVER () AS n FROM t)",
           "= true");
}

static void a_total_by_another_name_is_seen(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new("name,a,b\n");
    for (int i = 0; i < ROWS; i++)
        g_string_append(text, "some item,2,3\n");
    g_string_append_printf(text, "Whole year,%d,%d\n", ROWS * 2, ROWS * 3);
    g_autoptr(Reading) reading = load(text, NULL);
    expect(reading, "SELECT sum(a) FROM t", "= 120000");
}

/* The last group is still open, and no row has a blank or a known word. */
static void subtotals_by_another_name_are_seen(G_GNUC_UNUSED void **state)
{
    for (int group = 25; group < ROWS; group *= 900) {
        g_autoptr(GString) text = g_string_new("name,a\n");
        int total = 0;
        for (int i = 1, sum = 0; i < ROWS; i++) {
            g_string_append_printf(text, "some item,%d\n", 100 + i % 83);
            sum += 100 + i % 83;
            total += 100 + i % 83;
            if (i % group == 0)
                g_string_append_printf(text, "Lot closed,%d\n", sum);
            sum *= i % group != 0;
        }
        g_autoptr(Reading) reading = load(text, NULL);
        g_autofree char *want = g_strdup_printf("= %d|%d", ROWS - 1, total);
        expect(reading, "SELECT count(*), sum(a) FROM t", want);
    }
}

static void a_plan_spares_the_scan_and_a_copy_needs_no_file(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = large_text("\n", NULL, "");
    g_autoptr(Reading) reading = load(text, NULL);
    reading_drop(reading);
    smew_json_set_int(reading->load.facts, "row_count", -1);
    reading->load.copy = TRUE;
    assert_true(reading_load(reading));
    assert_int_equal(smew_json_int(reading->load.facts, "row_count", 0), -1);
    assert_int_equal(ftruncate(reading->files[0].fd, 0), 0);
    expect(reading, "SELECT count(*) FROM t", "= 60000");
}

static void a_file_that_shrinks_is_an_error(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = large_text("\n", "0,x", "");
    g_autoptr(Reading) reading = load(text, NULL);
    assert_int_equal(ftruncate(reading->files[0].fd, 1 << 20), 0);
    expect(reading, "SELECT sum(id) FROM t", "the file changed");
}

static void merged_files_bring_their_partitions(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = large_text("\n", NULL, "");
    g_autoptr(Reading) reading = reading_new(NULL);
    static const char other[] = "name;ID\nx;0\n";
    reading_add(reading, text->str, text->len)->partition = json_tokener_parse("{'year':'2024'}");
    reading_add(reading, other, strlen(other))->partition = json_tokener_parse("{'year':'2025'}");
    assert_true(reading_load(reading));
    expect(reading, "SELECT year, source_file, count(*), min(id) FROM t GROUP BY ALL ORDER BY 1",
           "= 2024|a.csv|60000|1 / 2025|b.csv|1|0");
    expect(reading, "SELECT year FROM t LIMIT 1", "BIGINT");
}

static void pack_with_gzip(GString *out, const GString *text)
{
    z_stream stream = {.next_in = (Bytef *)text->str, .avail_in = text->len};
    deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    size_t start = out->len;
    stream.avail_out = deflateBound(&stream, text->len);
    stream.next_out = (Bytef *)g_string_set_size(out, start + stream.avail_out)->str + start;
    deflate(&stream, Z_FINISH);
    g_string_truncate(out, start + stream.total_out);
    deflateEnd(&stream);
}

static void pack_with_zstd(GString *out, const GString *text)
{
    size_t start = out->len, room = ZSTD_compressBound(text->len);
    char *at = g_string_set_size(out, start + room)->str + start;
    g_string_truncate(out, start + ZSTD_compress(at, room, text->str, text->len, 1));
}

static void packed_text_is_read_whole_or_not_at_all(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = large_text("\n", NULL, ""), more = g_string_new("0,x,1,\n");
    void (*const packers[])(GString *, const GString *) = {pack_with_gzip, pack_with_zstd};
    for (size_t i = 0; i < G_N_ELEMENTS(packers); i++) {
        g_autoptr(GString) packed = g_string_new(NULL);
        packers[i](packed, text);
        packers[i](packed, more);
        {
            g_autoptr(Reading) reading = load(packed, NULL);
            expect(reading, "SELECT count(*) FROM t", "= 60001");
        }
        g_autoptr(Reading) reading = load(g_string_truncate(packed, packed->len - 3), NULL);
        expect(reading, "FROM t", "data is damaged: it is cut short");
    }
}

static void a_bomb_is_refused(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL), packed = g_string_new(NULL);
    memset(g_string_set_size(text, 1 << 20)->str, '\n', 1 << 20);
    for (int i = 0; i < 260; i++)
        pack_with_zstd(packed, text);
    g_autoptr(Reading) reading = load(packed, NULL);
    expect(reading, "FROM t", "source/unreadable: a.csv: It unpacks to more than 256 MB");
}

static void too_many_columns_are_refused_until_a_range_picks_some(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int row = 0; row < 2; row++)
        for (int i = 0; i < 5000; i++)
            g_string_append_printf(text, "%s%d%c", row ? "" : "c", i, i < 4999 ? ',' : '\n');
    {
        g_autoptr(Reading) reading = load(text, NULL);
        expect(reading, "FROM t", "source/unreadable: a.csv: It has more than 4096 columns");
    }
    g_autoptr(Reading) reading = load(text, "range=B:C");
    expect(reading, "FROM t", "c1 BIGINT, c2 BIGINT = 1|2");
}

static void a_long_cell_is_kept_up_to_the_limit(G_GNUC_UNUSED void **state)
{
    for (size_t length = 3 << 20; length < 64 << 20; length *= 11) {
        g_autoptr(GString) text = g_string_new("a,b\n1,x\n2,");
        size_t start = text->len;
        memset(g_string_set_size(text, start + length)->str + start, 'x', length);
        g_autoptr(Reading) reading = load(text, NULL);
        expect(reading, "SELECT max(length(b)) FROM t",
               length < 32 << 20 ? "= 3145728" : "Row 3 is longer than 32 MB");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_engine_reads_what_the_grid_would),
        cmocka_unit_test(one_odd_row_is_seen),
        cmocka_unit_test(rows_keep_their_order_without_their_total),
        cmocka_unit_test(a_total_by_another_name_is_seen),
        cmocka_unit_test(subtotals_by_another_name_are_seen),
        cmocka_unit_test(a_plan_spares_the_scan_and_a_copy_needs_no_file),
        cmocka_unit_test(a_file_that_shrinks_is_an_error),
        cmocka_unit_test(merged_files_bring_their_partitions),
        cmocka_unit_test(packed_text_is_read_whole_or_not_at_all),
        cmocka_unit_test(a_bomb_is_refused),
        cmocka_unit_test(too_many_columns_are_refused_until_a_range_picks_some),
        cmocka_unit_test(a_long_cell_is_kept_up_to_the_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
