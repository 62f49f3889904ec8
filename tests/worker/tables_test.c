/* The tables of one file, their descriptions, and what only a long file shows. */
#include "sql-worker/read/peek.h"
#include "worker/support/text_cases.h"

#define LOANS "branch,loans\nHarbour,410\nMill,275\n"
#define PAID "day,payee,sum\n2025-01-01,tea,5\n2025-01-02,bun,7\n2025-01-03,jam,9\n"

/* Each table is "title(columns)rows", with its description after it; the main one is first. */
static const TextCase cases[] = {
    {"a plain file has one", LOANS, "(branch,loans)2"},
    {"titles and footnotes describe it", "Loans\nUSD in thousands\n" LOANS "Source: the desk\n",
     "(branch,loans)2{Loans\nUSD in thousands\nSource: the desk}"},
    {"stacked, with titles", "Loans\n" LOANS "Source: desk\n\nEvents\n(all)\nevent,n\nChess,18\n",
     "(branch,loans)2{Loans\nSource: desk} Events(event,n)1{Events\n(all)}"},
    {"the file's title describes each", "Library\n\nLoans\n" LOANS "\nEvents\nevent,n\nChess,18\n",
     "(branch,loans)2{Library\nLoans} Events(event,n)1{Library\nEvents}"},
    {"with no title, a number", LOANS "\nevent,n\nChess,18\n", "(branch,loans)2 2(event,n)1"},
    {"with no gap", PAID "name,age\nAnn,31\nBo,45\n", "(day,payee,sum)3 2(name,age)2"},
    {"of words alone",
     "Rooms\nroom,floor,use\nA,top,work\nB,low,rest\n\nStaff\nname,city\nAnn,Oslo\n",
     "(room,floor,use)2{Rooms} Staff(name,city)1{Staff}"},
    {"of words, under a wider one", PAID "\nroom,use\nA,work\nB,rest\n",
     "(day,payee,sum)3 2(room,use)2"},
    {"a result that is left out describes it",
     "k,n\na,1200\nb,400\nTotal in,1600\nc,700\nd,35\nTotal out,735\nNet income,865\n",
     "(k,n)4{Net income, 865}"},
    {"readings under a logger's settings",
     "Device,TH\nSerial,88123\nStep,60\nBy,Ann\nat,heat\n10:00,20\n10:01,21\n10:02,25\n",
     "(at,heat)3 1(Device,TH,TH_flag)3"},
    {"keys to flags do not hide a short table",
     "geo,n\nAT,12.5 p\nBE,7.5\nCZ,:\n\nSpecial value\n:,not "
     "available\n\nFlags:\np,provisional\ne,estimated\n",
     "(geo,n,n_flag)3{Special value\n: not available} Flags:(p,provisional)1{Flags:}"},
    {"a summary above", "what,value\nopening,820\nclosing,841\n\n" PAID,
     "(day,payee,sum)3 1(what,value)2"},
    {"a summary below", PAID "\nSummary\nopening,100\nclosing,121\n",
     "(day,payee,sum)3 Summary(column_1,column_2)2{Summary}"},
    {"captions are no table", "Account:,12345\nOwner:,Ann\n\n" PAID,
     "(day,payee,sum)3{Account: 12345\nOwner: Ann}"},
    {"side by side", "Sales,,,Costs,\nmonth,n,,item,cost\nJan,5,,rent,7\nFeb,6,,gas,2\nMar,9,,,\n",
     "(month,n)3{Sales} Costs(item,cost)2{Costs}"},
    {"two by two", "A,,,B,\nk,n,,k,n\nx,1,,x,2\n,,,,\nC,,,D,\nk,n,,k,n\nx,3,,x,4\n",
     "(k,n)1{A} B(k,n)1{B} C(k,n)1{C} D(k,n)1{D}"},
    {"a spacer parts nothing", "k,a,b,,c,d\nx,1,2,,3,4\ny,5,6,,7,9\n", "(k,a,b,c,d)2"},
    {"nor does a column with no name",
     "id,name,,city,zip\n1,Ann,,Oslo,150\n2,Bo,,Rome,118\n3,Cy,,,\n", "(id,name,city,zip)3"},
    {"a block that breaks down a row of another stays apart",
     "All\n" LOANS "\nHarbour\nbranch,loans\nquay,400\npier,10\n",
     "(branch,loans)2{All} Harbour(branch,loans)2{Harbour}"},
    {"one header under several titles",
     "May\n" LOANS "\nJune\nbranch,loans\nHarbour,390\nMill,280\n",
     "(branch,loans,section)4{May} May(branch,loans)2{May} June(branch,loans)2{June}"},
};

static void spell_table(GString *out, const char *text, const char *part, const char *title)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, text, strlen(text));
    reading->input.part = part;
    assert_true(reading_load(reading));
    g_autoptr(json_object) columns = smew_db_columns(reading->load.db, "t", NULL);
    g_string_append_printf(out, "%s%s(", out->len ? " " : "", title);
    SMEW_JSON_EACH (column, columns)
        g_string_append_printf(out, "%s%s", column_index ? "," : "",
                               smew_json_text(column, "name"));
    json_object *facts = reading->load.facts;
    g_string_append_printf(out, ")%d", (int)smew_json_int(facts, "row_count", -1));
    if (smew_json_text(facts, "description") != NULL)
        g_string_append_printf(out, "{%s}", smew_json_text(facts, "description"));
}

static void run_case(void **state)
{
    const TextCase *test = *state;
    g_autoptr(GString) got = g_string_new(NULL);
    g_autoptr(json_object) listing = reading_inspect(test->text);
    spell_table(got, test->text, NULL, "");
    SMEW_JSON_EACH (part, smew_json_get(listing, "parts"))
        spell_table(got, test->text, smew_json_text(part, "name"), smew_json_text(part, "title"));
    assert_string_equal(got->str, test->want);
}

/* Three groups of 30,000 rows. `before` and `after` stand around the first two. */
static GString *long_table(const char *before, const char *after)
{
    GString *text = g_string_new("period,item,boxes,units\n");
    for (int group = 0; group < 3; group++) {
        g_string_append(text, group > 0 ? before : "");
        for (int row = 0; row < 30000; row++)
            g_string_append_printf(text, "p%c,thing,%d,%d\n", 'a' + group, row % 2, row % 3);
        g_string_append(text, group < 2 ? after : "");
    }
    return text;
}

static void assert_reads(const GString *text, const char *sql, const char *want, const char *code)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, text->str, text->len);
    reading_load(reading);
    g_autofree char *got = reading_select(reading, sql);
    assert_string_equal(strstr(got, " = "), want);
    assert_non_null(strstr(smew_json_print(smew_json_get(reading->load.facts, "notes")), code));
}

static void subtotals_deep_in_a_long_file(G_GNUC_UNUSED void **state)
{
    static const char *const rows[] = {"Sum,,15000,30000\n", "Итого,all,15000,30000\n",
                                       "Jumla,,15000,30000\n", ",,15000,30000\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(GString) text = long_table("", rows[i]);
        assert_reads(text, "SELECT count(*), sum(units) FROM t", " = 90000|90000", "total_rows");
    }
}

static void headings_deep_in_a_long_file(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = long_table("Later:,,,\n", "");
    assert_reads(text, "SELECT count(*), count(section) FROM t", " = 90000|60000", "group_column");
}

static void a_cut_off_file_gives_both_figures(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_append(long_table("", ""), "Total,,,123456\n");
    assert_reads(text, "SELECT count(*) FROM t", " = 90000",
                 "gives 123456 for units, but its rows add up to 90000");
}

static void a_table_past_the_search_gets_a_warning(G_GNUC_UNUSED void **state)
{
    g_autoptr(GString) text = g_string_append(long_table("", ""), "\nk,m,what,else\nx,y,1,2\n");
    assert_reads(text, "SELECT count(*) FROM t", " = 90000", "other_table");
}

static void a_peek_gives_cells_as_saved(G_GNUC_UNUSED void **state)
{
    static const char text[] = "Loans\n\nbranch,loans\nMill, 007\nTotal,7\n";
    g_autoptr(Reading) reading = reading_new("header_row=3");
    reading_add(reading, text, strlen(text));
    g_autoptr(json_object) page = smew_peek(&reading->input, reading->load.db, 0, 4, NULL);
    assert_string_equal(smew_json_print(smew_json_get(page, "rows")),
                        "[[1,\"Loans\",null],[3,\"branch\",\"loans\"],[4,\"Mill\",\" 007\"]]");
    assert_int_equal(smew_json_int(page, "next_offset", 0), 4);
    g_autoptr(json_object) rest = smew_peek(&reading->input, reading->load.db, 4, 4, NULL);
    assert_string_equal(smew_json_print(rest),
                        "{\"columns\":[\"row\",\"A\",\"B\"],\"rows\":[[5,\"Total\",\"7\"]]}");
}

int main(void)
{
    enum { OTHERS = 5 };
    struct CMUnitTest tests[OTHERS + G_N_ELEMENTS(cases)] = {
        cmocka_unit_test(subtotals_deep_in_a_long_file),
        cmocka_unit_test(headings_deep_in_a_long_file),
        cmocka_unit_test(a_cut_off_file_gives_both_figures),
        cmocka_unit_test(a_table_past_the_search_gets_a_warning),
        cmocka_unit_test(a_peek_gives_cells_as_saved)};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[OTHERS + i] =
            (struct CMUnitTest){cases[i].name, run_case, NULL, NULL, (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
