/* The parts of asking that need no model: its address, its figures, and the scoring of its rows. */
#include "host/ask/figures.h"
#include "host/ask/model/endpoint.h"
#include "host/ask/score.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static SmewSettings settings_for(const char *provider, const char *url)
{
    return (SmewSettings){.model_provider = (char *)provider,
                          .model = "m",
                          .model_url = (char *)url,
                          .anthropic_version = "1",
                          .config_file = "config.ini"};
}

static void an_address_may_have_its_version_or_its_whole_route(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][2] = {
        {"http://localhost:1", "http://localhost:1/v1/chat/completions"},
        {"http://localhost:1/v1/", "http://localhost:1/v1/chat/completions"},
        {"http://[::1]:1/v1/chat/completions", "http://[::1]:1/v1/chat/completions"},
        {"https://127.0.0.1/a%20b?v=2", "https://127.0.0.1/a%20b/chat/completions?v=2"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SmewSettings settings = settings_for("OpenAI", cases[i][0]);
        g_autoptr(SmewEndpoint) endpoint = smew_endpoint_new(&settings, NULL);
        assert_string_equal(endpoint->chat_url, cases[i][1]);
        assert_true(endpoint->is_local);
    }
}

static void a_wrong_setting_or_key_is_named(G_GNUC_UNUSED void **state)
{
    static const char *const cases[][4] = {
        {"ollama", "http://localhost:1", "", "use openai with a model_url"},
        {"openai", "localhost:1", "", "http or https address"},
        {"openai", "file:///tmp/model", "", "http or https address"},
        {"openai", "http://localhost:1", "a\r\nHeader: b", "OPENAI_API_KEY holds"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        SmewSettings settings = settings_for(cases[i][0], cases[i][1]);
        g_setenv("OPENAI_API_KEY", cases[i][2], TRUE);
        g_autoptr(GError) error = NULL;
        assert_null(smew_endpoint_new(&settings, &error));
        assert_non_null(strstr(error->message, cases[i][3]));
    }
}

static void openai_itself_is_asked_on_the_responses_api(G_GNUC_UNUSED void **state)
{
    SmewSettings settings = settings_for("openai", NULL);
    g_setenv("OPENAI_API_KEY", "key", TRUE);
    g_autoptr(SmewEndpoint) endpoint = smew_endpoint_new(&settings, NULL);
    assert_string_equal(endpoint->chat_url, "https://api.openai.com/v1/responses");
}

static void a_figure_is_found_however_it_is_rounded_or_spelt(G_GNUC_UNUSED void **state)
{
    static const char shown[] = "[\"2024-03-31\",1234567.891,0.2349,-140,1.5e-07,\"9,876\"]";
    static const char *const found[] = {"1,234,567.89",
                                        "1.234.567,9",
                                        "1 234 568",
                                        "1'234'568",
                                        "12,34,568",
                                        "about 1,200,000",
                                        "$1.2M",
                                        "1,23 Mio.",
                                        "123万",
                                        "23%",
                                        "23,5 %",
                                        "0.23",
                                        "a fall of 140",
                                        "0.00000015",
                                        "9,876",
                                        "on 31.03.2024",
                                        "in 2024, 140 were",
                                        "Q7",
                                        "7. So",
                                        NULL};
    static const char *const missing[] = {"1,234,569", "1.3 million", "1.2 orders", "24%",
                                          "23 orders", "100",         "14",         "0.24",
                                          "31.3",      "增长了77",    NULL};
    for (int wanted = 0; wanted < 2; wanted++) {
        for (const char *const *words = wanted ? missing : found; *words; words++) {
            g_autoptr(json_object) notes = json_object_new_array();
            smew_figures_check(*words, shown, notes);
            if (smew_json_length(notes) != (size_t)wanted)
                fail_msg("%s", *words);
        }
    }
}

static void rows_match_as_the_manual_says(G_GNUC_UNUSED void **state)
{
    static const struct {
        const char *known, *found;
        gboolean ordered, matches;
    } cases[] = {
        {"[[1,\"a\"],[2,\"b\"]]", "[[\"b\",9,2],[\"a\",9,1]]", FALSE, TRUE},
        {"[[1,\"a\"],[2,\"b\"]]", "[[1,\"b\"],[2,\"a\"]]", FALSE, FALSE},
        {"[[1],[2]]", "[[2],[1]]", TRUE, FALSE},
        {"[[1],[1]]", "[[1],[2]]", FALSE, FALSE},
        {"[[1,1]]", "[[1]]", FALSE, FALSE},
        {"[[1]]", "[[1],[1]]", FALSE, FALSE},
        {"[[12.35]]", "[[12.3456]]", FALSE, TRUE},
        {"[[12.35]]", "[[12.34]]", FALSE, FALSE},
        {"[[0.001]]", "[[0.002]]", FALSE, FALSE},
        {"[[3]]", "[[3.0]]", FALSE, TRUE},
        {"[[\"9007199254740993\"]]", "[[\"9007199254740992\"]]", FALSE, FALSE},
        {"[[\"2024-03-01\"]]", "[[\"2024-03-01T00:00:00\"]]", FALSE, TRUE},
        {"[[null]]", "[[0]]", FALSE, FALSE},
        {"[]", "[]", FALSE, TRUE},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(json_object) known = smew_json_parse(cases[i].known, -1, 8, NULL);
        g_autoptr(json_object) found = smew_json_parse(cases[i].found, -1, 8, NULL);
        if (smew_score_matches(known, found, cases[i].ordered) != cases[i].matches)
            fail_msg("%s against %s", cases[i].known, cases[i].found);
    }
}

int main(void)
{
    g_unsetenv("OPENAI_API_KEY");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_may_have_its_version_or_its_whole_route),
        cmocka_unit_test(a_wrong_setting_or_key_is_named),
        cmocka_unit_test(openai_itself_is_asked_on_the_responses_api),
        cmocka_unit_test(a_figure_is_found_however_it_is_rounded_or_spelt),
        cmocka_unit_test(rows_match_as_the_manual_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
