#include "base/number_format.h"
#include <setjmp.h>

#include <cmocka.h>

static void numbers_round_by_their_digits(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][3] = {
        {"#,##0", "1234567", "1,234,567"},
        {"0.00", "1.005", "1.01"}, /* a double would give 1.00 */
        {"$#,##0.00", "-999.995", "-$1,000.00"},
        {"+0.0%", "0.12345", "+12.3%"},
        {"+0.0%", "-0.0004", "0.0%"},
        {"0.0# kg", "2.5", "2.5 kg"},
        {"0", "0.5", "1"},
        {"0.00", "5e-3", "0.01"},
        {"0.00", "1e-300", "0.00"},
        {"#,##0", "1.5e+21", "1,500,000,000,000,000,000,000"},
        {"0.00", "9007199254740993", "9007199254740993.00"},
        {"0%", "-Infinity", "-Infinity"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SmewNumberFormat format;
        g_autoptr(GString) out = g_string_new(NULL);
        assert_true(smew_number_format_parse(cases[i][0], &format, NULL));
        smew_number_format_append(&format, cases[i][1], out);
        assert_string_equal(out->str, cases[i][2]);
    }
}

static void a_pattern_s_words_are_only_text_in_a_sheet(G_GNUC_UNUSED void **state)
{
    SmewNumberFormat format;
    assert_true(smew_number_format_parse("[Red]0 dd;@", &format, NULL));
    g_autofree char *code = smew_number_format_for_sheet(&format);
    assert_string_equal(code, "\"[Red]\"0\" dd;@\"");
    static const char *const refused[] = {"", "percent", "0\"x", "\\0", "0.0.0", "#", "\xff 0"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        assert_false(smew_number_format_parse(refused[i], &format, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_round_by_their_digits),
        cmocka_unit_test(a_pattern_s_words_are_only_text_in_a_sheet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
