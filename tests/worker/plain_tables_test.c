/* Seeded tables of nothing but records: no guess about layout may take a row from them. And seeded
 * jumbles of titles, headers and totals: each table that is listed must load. */
#include "worker/support/text_cases.h"

enum { PLAIN_TABLES = 400, JUMBLES = 300 };

static const char *pick(GRand *random, const char *const *words, size_t count)
{
    return words[g_rand_int_range(random, 0, (gint32)count)];
}

static void append_cell(GString *text, GRand *random, int kind, int quantity)
{
    static const char *const names[] = {"Ann", "Bo", "Oslo", "Rome", "tea", "green tea", "n. west"};
    if (kind == 0)
        g_string_append(text, pick(random, names, G_N_ELEMENTS(names)));
    else if (kind == 1)
        g_string_append_printf(text, "2025-01-%02d", g_rand_int_range(random, 1, 29));
    else if (kind == 2)
        g_string_append_printf(text, "%d", quantity);
    else if (kind == 3)
        g_string_append_printf(text, "%d.%02d", quantity * 1999 / 100, quantity * 1999 % 100);
    else
        g_string_append_printf(text, "%d", g_rand_int_range(random, 0, kind == 4 ? 40 : 5000));
}

static GString *plain_table(GRand *random, int rows)
{
    int width = g_rand_int_range(random, 2, 7), kinds[7];
    double blanks = g_rand_boolean(random) ? 0 : 0.15;
    GString *text = g_string_new(NULL);
    for (int column = 0; column < width; column++) {
        kinds[column] = g_rand_int_range(random, 0, column == 0 ? 2 : 6);
        g_string_append_printf(text, "%c%s", 'a' + column, column + 1 < width ? "," : "\n");
    }
    for (int row = 0; row < rows; row++) {
        int quantity = g_rand_int_range(random, 1, 6);
        for (int column = 0; column < width; column++) {
            if (column == 1 || g_rand_double(random) >= blanks)
                append_cell(text, random, kinds[column], quantity);
            g_string_append_c(text, column + 1 < width ? ',' : '\n');
        }
        if (g_rand_double(random) < blanks / 3)
            g_string_append_c(text, '\n');
    }
    return text;
}

static void assert_keeps(const char *text, int rows)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, text, strlen(text));
    assert_true(reading_load(reading));
    if (smew_json_int(reading->load.facts, "row_count", -1) != rows)
        fail_msg("%s%s", text, smew_json_print(reading->load.facts));
}

static void plain_tables_keep_every_row(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (int i = 0; i < PLAIN_TABLES; i++) {
        int rows = g_rand_int_range(random, 1, 25);
        g_autoptr(GString) text = plain_table(random, rows);
        assert_keeps(text->str, rows);
    }
}

/* Rarer than the seeded ones show. */
static void chance_sums_and_years_stay(G_GNUC_UNUSED void **state)
{
    static const char *const tables[] = {
        "a,b\nx,39.98\ny,19.99\n,59.97\nx,19.99\nz,79.96\n,99.95\ny,39.98\nw,19.99\n,79.96\n"
        "v,79.96\n,19.99\nu,79.96\nt,39.98\ns,1\nr,1\nq,3\np,3\no,3\nn,1\nm,1\n",
        "a,b\n,2\ntea,6\nwest,8\n,8\nAnn,6\nBo,13\nwest,11\ntea,29\nRome,18\nOslo,3\n",
        "a,b,c\nx,p,19.99\ny,q,19.99\n,r,39.98\nz,s,39.98\nw,s,39.98\nv,t,19.99\n,u,99.95\nu,p,79."
        "96\n"
        ",q,59.97\nt,r,39.98\n",
        "a,b,c\n,Rome,2125\n2025-01-17,Oslo,3616\n2025-01-18,Oslo,4423\n2025-01-15,Rome,2214\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        g_auto(GStrv) lines = g_strsplit(tables[i], "\n", -1);
        assert_keeps(tables[i], (int)g_strv_length(lines) - 2);
    }
}

static GString *jumble(GRand *random)
{
    static const char *const cells[] = {"",     "",           "",     "",          "1",
                                        "2",    "3",          "6",    "Total",     "name",
                                        "city", "Note:",      "2024", "2025",      "  x",
                                        "# c",  "Net income", "1.5",  "Sum of it", "2025-01-01"};
    GString *text = g_string_new(NULL);
    for (int row = g_rand_int_range(random, 1, 25); row > 0; row--) {
        int width = g_rand_int_range(random, 0, 7), start = g_rand_int_range(random, 0, 12);
        for (int column = 0; column < width; column++)
            g_string_append_printf(
                text, "%s%s", column ? "," : "",
                pick(random, cells + start, MIN(G_N_ELEMENTS(cells) - start, 9)));
        g_string_append_c(text, '\n');
    }
    return text;
}

static void assert_loads(const GString *text, const char *part)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, text->str, text->len);
    reading->input.part = part;
    if (!reading_load(reading)) {
        if (part != NULL || reading->error->code != SMEW_ERROR_SOURCE_UNREADABLE)
            fail_msg("%s%s", text->str, reading->error->message);
        return;
    }
    g_autofree char *got = reading_select(reading, "SELECT count(*) AS n FROM t");
    g_autofree char *want = g_strdup_printf("n BIGINT = %" G_GINT64_FORMAT,
                                            smew_json_int(reading->load.facts, "row_count", -1));
    assert_string_equal(got, want);
}

static void each_listed_table_loads(G_GNUC_UNUSED void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    for (int i = 0; i < JUMBLES; i++) {
        g_autoptr(GString) text = jumble(random);
        g_autoptr(json_object) listing = reading_inspect(text->str);
        assert_loads(text, NULL);
        SMEW_JSON_EACH (part, smew_json_get(listing, "parts"))
            assert_loads(text, smew_json_text(part, "name"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(plain_tables_keep_every_row),
                                       cmocka_unit_test(chance_sums_and_years_stay),
                                       cmocka_unit_test(each_listed_table_loads)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
