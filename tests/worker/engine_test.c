/* What smew assumes of the engine: these fail first when a new version is tried. */
#include "sql-worker/checks/parse.h"
#include "sql-worker/checks/print.h"
#include "sql-worker/duckdb/db.h"
#include "sql-worker/gate/functions.h"
#include "sql-worker/gate/gate.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static SmewDb db;

static void every_function_has_been_judged(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_object) rows = smew_db_select(
        db, NULL,
        "SELECT DISTINCT function_name FROM duckdb_functions() WHERE function_type NOT IN "
        "('table', 'table_macro', 'pragma') ORDER BY 1");
    g_autoptr(GString) unjudged = g_string_new(NULL);
    assert_true(smew_json_length(rows) > 500);
    SMEW_JSON_EACH (row, rows)
        if (smew_gate_judgement(smew_json_text_at(row, 0)) == SMEW_FUNCTION_UNJUDGED)
            g_string_append_printf(unjudged, "%s ", smew_json_text_at(row, 0));
    assert_string_equal(unjudged->str, "");
}

static void assert_turned_away(const char *sql, SmewPolicy policy, const char *code,
                               const char *words)
{
    g_auto(SmewGated) verdict = {0};
    g_autoptr(GError) error = NULL;
    assert_false(smew_gate_check(sql, policy, &verdict, &error));
    assert_string_equal(smew_error_code(error), code);
    assert_non_null(strstr(error->message, words));
}

static void an_unknown_function_gets_the_nearest_names(G_GNUC_UNUSED void **state)
{
    assert_turned_away("SELECT date_trunk('day', now())", SMEW_POLICY_READ, "query/failed",
                       "date_trunc");
    assert_turned_away("SELECT setval('s', 1)", SMEW_POLICY_READ, "query/refused", "setval");
}

static void a_statement_inside_a_cte_is_refused(G_GNUC_UNUSED void **state)
{
    static const char *const statements[] = {"DELETE FROM t RETURNING *", "UPDATE t SET a = 1",
                                             "INSERT INTO t VALUES (1)", "COPY t TO 'x'"};
    for (size_t i = 0; i < G_N_ELEMENTS(statements); i++) {
        g_autofree char *sql = g_strdup_printf("FROM (WITH d AS (%s) SELECT 1)", statements[i]);
        assert_turned_away(sql, SMEW_POLICY_READ, "query/refused", "only read");
        assert_turned_away(sql, SMEW_POLICY_WHAT_IF, "query/refused", "only read");
    }
}

static void no_part_of_a_long_name_goes_unseen(G_GNUC_UNUSED void **state)
{
    assert_turned_away("FROM a.b.c.d", SMEW_POLICY_READ, "query/refused", "three parts");
    assert_turned_away("SELECT a." SMEW_ATTACHED "1.main.upper('x')", SMEW_POLICY_READ,
                       "query/refused", SMEW_ATTACHED);
}

static void sql_keeps_its_older_meaning(G_GNUC_UNUSED void **state)
{
    g_autoptr(json_object) rows = smew_db_select(
        db, NULL, "SELECT list_transform([1], x -> x + 1), 1 %% 0, 1 // 0, 'abc' ~ 'b'");
    assert_string_equal(smew_json_print(rows), "[[[2],null,null,false]]");
}

static void a_value_in_a_message_does_not_choose_its_code(G_GNUC_UNUSED void **state)
{
    static const char *const texts[] = {"std::bad_alloc", "failed to offload data block",
                                        "Failed to commit: could not allocate",
                                        "No space left on device"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        assert_false(smew_db_run(db, &error, "SELECT '%s'::INTEGER", texts[i]));
        assert_int_equal(error->code, SMEW_ERROR_QUERY_FAILED);
        assert_non_null(strstr(error->message, texts[i]));
    }
}

static void a_printed_tree_parses_as_itself(G_GNUC_UNUSED void **state)
{
    static const char *const queries[] = {
        "SELECT DISTINCT ON (a) a.b.c, \"x \"\"y\", -3, 1e3, .5, true, NULL, '', 'it''s $1', "
        "x'ab', $p, #1",
        "SELECT a - (b - c), (a + b) * c, a / b / c, - (-a), -(a + b), a - -1, a || b || c, (a || "
        "b) + 1, a ** 2",
        "SELECT NOT (a AND b) OR c, (a OR b) AND c, (a = b) IS NULL, a NOT IN (1, 2), NOT a = 1, a "
        "NOT BETWEEN 1 AND b + 1, a IS DISTINCT FROM b, a IS TRUE, a IS NOT NULL",
        "SELECT a LIKE 'x', a NOT ILIKE 'x' || b, a GLOB 'x', a ~ 'x', a COLLATE nocase, a ->> "
        "'k', a -> 'k' -> 0",
        "SELECT a::DECIMAL(18, 2), TRY_CAST(a AS STRUCT(b INT, \"c d\" TEXT[])), a::INT[3], "
        "a::MAP(INT, INT), a::ENUM('x'), a::TIMESTAMPTZ, DATE '2020-01-01', INTERVAL 1 DAY",
        "SELECT [1], {'a': 1}, (1, 2), ARRAY[1], a[1], a[1:2], a[:2], a[1:], a[1:-:2], (a).b, f(1, "
        "n := 2), a.upper(), left(a, 1), coalesce(a, b), try(a), if(a, b, c)",
        "SELECT list_transform(a, x -> x + 1), list_reduce(a, lambda x, y: x + y), f((x, y) -> x), "
        "CASE a WHEN 1 THEN 2 END, CASE WHEN a THEN 1 ELSE 2 END",
        "SELECT count(*), count(*) FILTER (a > 1), sum(DISTINCT a ORDER BY b DESC NULLS FIRST), "
        "grouping(a) FROM t GROUP BY ROLLUP (a, b) HAVING a QUALIFY b",
        "SELECT lag(a, 1, 0) OVER (PARTITION BY b ORDER BY c), count(*) OVER (), first(a ORDER BY "
        "b IGNORE NULLS) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING), sum(a) "
        "FILTER (b) OVER (ORDER BY b GROUPS BETWEEN 1 PRECEDING AND CURRENT ROW EXCLUDE TIES), "
        "sum(a) OVER (ROWS UNBOUNDED PRECEDING)",
        "SELECT a IN (SELECT 1), a NOT IN (FROM t), a > ALL (FROM t), EXISTS (FROM t), (SELECT 1)",
        "SELECT t.* EXCLUDE (a, t.b) REPLACE (1 AS c) RENAME (d AS e), COLUMNS('a'), min(COLUMNS(* "
        "EXCLUDE a)), f(*COLUMNS(*)) FROM t GROUP BY ALL ORDER BY ALL LIMIT 10% OFFSET 2",
        "FROM d.s.t x(p) LEFT JOIN (SELECT 1, 2) v(a, b) USING (k) NATURAL JOIN c SEMI JOIN d ON "
        "a FULL JOIN (e JOIN f ON b) ON c ASOF LEFT JOIN g ON a POSITIONAL JOIN h CROSS JOIN "
        "range(3) WITH ORDINALITY r",
        "FROM t TABLESAMPLE 10% (bernoulli, 3) USING SAMPLE 5",
        "FROM t PIVOT (sum(a) AS s FOR (k, j) IN ((1, 2) AS x) GROUP BY z) p",
        "PIVOT t ON k IN ('a', 'b'), j IN (1) USING sum(v)",
        "UNPIVOT t ON a, b AS c INTO NAME n VALUE v",
        "FROM t UNPIVOT INCLUDE NULLS (v FOR k IN (COLUMNS(* EXCLUDE a)))",
        "SELECT 1 UNION SELECT 2 UNION SELECT 3 UNION ALL BY NAME (SELECT 4 LIMIT 1) EXCEPT SELECT "
        "5 INTERSECT ALL SELECT 6 ORDER BY 1",
        "WITH RECURSIVE a AS (SELECT 1), c(n) AS (FROM a UNION ALL SELECT n + 1 FROM c) FROM c",
    };
    int wrong = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        g_autoptr(json_object) tree = smew_parse_query(queries[i]);
        g_autoptr(GString) sql = g_string_new(NULL);
        assert_non_null(tree);
        smew_print_query(sql, tree);
        g_autoptr(json_object) again = smew_parse_query(sql->str);
        if (!json_object_equal(tree, again)) {
            print_error("%s\nwas printed as\n%s\n", queries[i], sql->str);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_function_has_been_judged),
        cmocka_unit_test(an_unknown_function_gets_the_nearest_names),
        cmocka_unit_test(a_statement_inside_a_cte_is_refused),
        cmocka_unit_test(no_part_of_a_long_name_goes_unseen),
        cmocka_unit_test(sql_keeps_its_older_meaning),
        cmocka_unit_test(a_value_in_a_message_does_not_choose_its_code),
        cmocka_unit_test(a_printed_tree_parses_as_itself),
    };
    g_assert_true(smew_db_open(NULL));
    db = smew_db_connect();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
