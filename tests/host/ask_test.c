/* The parts of asking that need no model: its address, and the scoring of its rows. */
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
        cmocka_unit_test(rows_match_as_the_manual_says),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
