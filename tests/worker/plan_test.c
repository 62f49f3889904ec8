#include "sql-worker/describe/plan.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const char views[] =
    "[[\"memory\", \"main\", \"a\", \"FROM read_parquet('x')\", [\"id\", \"price\"]],"
    " [\"memory\", \"main\", \"b\", \"FROM read_parquet('y')\", [\"id\", \"name\"]]]";

static void assert_scan(const char *name, const char *info, const char *step, const char *table)
{
    g_autofree char *text =
        g_strdup_printf("[{\"name\": \"%s\", \"extra_info\": {%s}}]", name, info);
    g_autoptr(json_object) tree = smew_json_parse(text, -1, JSON_TOKENER_DEFAULT_DEPTH, NULL);
    g_autoptr(json_object) known = smew_json_parse(views, -1, JSON_TOKENER_DEFAULT_DEPTH, NULL);
    g_autoptr(json_object) steps = smew_plan_steps(tree, known);
    assert_string_equal(smew_json_text(smew_json_at(steps, 0), "step"), step);
    assert_int_equal(g_strcmp0(smew_json_text(smew_json_at(steps, 0), "table"), table), 0);
}

static void a_scan_by_index_has_its_own_id(G_GNUC_UNUSED void **state)
{
    assert_scan("SEQ_SCAN ", "\"Table\": \"memory.main.t\", \"Type\": \"Index Scan\"", "read_index",
                "t");
}

static void a_file_is_named_only_when_its_columns_tell_which(G_GNUC_UNUSED void **state)
{
    assert_scan("READ_PARQUET",
                "\"Function\": \"READ_PARQUET\", \"Projections\": [\"id\", \"name\"]", "read_table",
                "b");
    assert_scan("READ_PARQUET", "\"Function\": \"READ_PARQUET\", \"Projections\": \"id\"",
                "read_table", NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scan_by_index_has_its_own_id),
        cmocka_unit_test(a_file_is_named_only_when_its_columns_tell_which),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
