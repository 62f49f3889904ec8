/* The registry, and the test kit that stands in for it. */
#include "host/app/shared.h"
#include "host/registry/service.h"
#include "smew/testkit.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static const char *const malformed[] = {
    "", "Show", "a.b", "a b", "9lives", "_hidden", "naïve", "a_name_that_is_longer_than_allowed",
};

static char *first(SmewPluginCall *call G_GNUC_UNUSED, const char *arguments G_GNUC_UNUSED)
{
    return strdup("{\"from\":\"first\"}");
}

static char *not_json(SmewPluginCall *call G_GNUC_UNUSED, const char *arguments G_GNUC_UNUSED)
{
    return strdup("done");
}

static char *echo(SmewPluginCall *call G_GNUC_UNUSED, const char *arguments)
{
    return strdup(arguments);
}

static char *relay(SmewPluginCall *call, const char *arguments)
{
    SmewPluginFunc other = call->service(call, "later.echo");
    return other != NULL ? other(call, arguments) : strdup("{\"alone\":true}");
}

/* Runs against the real registrar and the fake one, which must agree. */
static void load_carelessly(SmewRegistrar *registrar)
{
    assert_true(registrar->register_service(registrar, "show", first, ""));
    assert_false(registrar->register_service(registrar, "show", echo, ""));
    assert_false(registrar->register_service(registrar, "empty", NULL, ""));
    assert_false(registrar->register_service(registrar, NULL, echo, ""));
    assert_true(registrar->register_tool(registrar, "show", first, "", NULL));
    assert_false(registrar->register_tool(registrar, "show", echo, "", NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(malformed); i++) {
        assert_false(registrar->register_service(registrar, malformed[i], echo, ""));
        assert_false(registrar->register_tool(registrar, malformed[i], echo, "", NULL));
    }
}

static const SmewPlugin careless = {SMEW_PLUGIN_ABI, "careless", load_carelessly};

static void malformed_names_are_refused_and_the_first_duplicate_kept(void **state G_GNUC_UNUSED)
{
    g_autoptr(SmewRegistry) registry = smew_registry_new();
    smew_shared_plugin_register(registry, &careless);
    assert_true(smew_registry_service(registry, "careless.show") == first);
    assert_true(smew_registry_service(registry, "show") == NULL);
    assert_int_equal(smew_registry_tools(registry)->len, 1);
    assert_non_null(smew_registry_tool(registry, "careless_show", NULL));
}

static void the_fake_registry_refuses_the_same(void **state G_GNUC_UNUSED)
{
    SmewFakeRegistry fake;
    assert_false(smew_fake_load(&fake, &careless));
    assert_string_equal(fake.refused, "careless.show");
    assert_true(smew_fake_find(&fake, "careless.show") == first);
    assert_false(smew_fake_load(&fake, &(SmewPlugin){SMEW_PLUGIN_ABI + 1, "new", load_carelessly}));
}

static void a_service_is_looked_up_at_each_call(void **state G_GNUC_UNUSED)
{
    g_autoptr(SmewRegistry) registry = smew_registry_new();
    SmewCall call = {.registry = registry};
    g_autoptr(json_object) before = smew_service_run(relay, &call, NULL, NULL);
    assert_true(smew_json_bool(before, "alone"));
    assert_true(smew_registry_add_service(registry, "later", "echo", first));
    g_autoptr(json_object) after = smew_service_run(relay, &call, NULL, NULL);
    assert_string_equal(smew_json_text(after, "from"), "first");
}

static void a_refusal_or_a_broken_reply_is_an_error(void **state G_GNUC_UNUSED)
{
    g_autoptr(json_object) refusal =
        json_tokener_parse("{\"error\":{\"code\":\"chart/invalid\",\"message\":\"No.\"}}");
    g_autoptr(GError) refused = NULL;
    assert_null(smew_service_run(echo, &(SmewCall){0}, refusal, &refused));
    assert_true(g_error_matches(refused, SMEW_ERROR, SMEW_ERROR_CHART));
    g_autoptr(GError) broken = NULL;
    assert_null(smew_service_run(not_json, &(SmewCall){0}, NULL, &broken));
    assert_true(g_error_matches(broken, SMEW_ERROR, SMEW_ERROR_SERVICE_MISSING));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(malformed_names_are_refused_and_the_first_duplicate_kept),
        cmocka_unit_test(the_fake_registry_refuses_the_same),
        cmocka_unit_test(a_service_is_looked_up_at_each_call),
        cmocka_unit_test(a_refusal_or_a_broken_reply_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
