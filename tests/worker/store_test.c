/* What a replace keeps of a DuckDB table. No tool can make such a table, so the jobs are called. */
#include "os/files.h"
#include "sql-worker/duckdb/db.h"
#include "sql-worker/write/jobs.h"
#include <setjmp.h>

#include <cmocka.h>

/* Replaces the table t of a file made by `setup` with the rows of `query`. Gives the file's
 * definitions and rows afterwards, after the error's message if there was one. Owned. */
static char *replace(const char *setup, const char *query)
{
    g_autofree char *folder = g_dir_make_tmp("smew-test-XXXXXX", NULL);
    g_autofree char *path = g_build_filename(folder, "app.duckdb", NULL);
    g_autofree char *staged = g_build_filename(folder, "rows.duckdb", NULL);
    g_auto(SmewDb) db = smew_db_connect();
    assert_true(smew_db_run(db, NULL, "ATTACH '%s' AS app; USE app; %s; USE memory; DETACH app",
                            path, setup));
    g_auto(SmewWritten) written = {0};
    assert_true(smew_stage_job(&(SmewStageJob){query, staged}, &written, NULL));

    const SmewStoreJob job = {staged,           path,         .is_duckdb = TRUE,
                              .schema = "main", .table = "t", .mode = SMEW_STORE_REPLACE};
    g_autoptr(GError) error = NULL;
    if (smew_store_job(&job, &(SmewStored){0}, &error))
        smew_commit_job(NULL, NULL, &error);

    assert_true(smew_db_run(db, NULL, "DETACH staged; ATTACH '%s' AS app", path));
    g_autoptr(json_object) made = smew_db_select(
        db, NULL, "SELECT sql FROM duckdb_tables() UNION ALL SELECT sql FROM duckdb_indexes()");
    g_autoptr(json_object) rows = smew_db_select(db, NULL, "FROM app.t");
    assert_true(smew_db_run(db, NULL, "DETACH app"));
    smew_files_remove(folder);
    return g_strjoin(" ", error ? error->message : "ok", smew_json_print(made),
                     smew_json_print(rows), NULL);
}

static void a_replace_keeps_the_table_s_rules_or_is_refused(G_GNUC_UNUSED void **state)
{
    static const char keyed[] = "CREATE TABLE t(id INT PRIMARY KEY, v TEXT CHECK (v <> '')); "
                                "CREATE INDEX by_v ON t(v); INSERT INTO t VALUES (1, 'old')";
    static const char viewed[] =
        "CREATE TABLE t AS SELECT 1 AS a; CREATE VIEW v AS SELECT a FROM t";
    static const char *const cases[][3] = {
        {keyed, "SELECT 'new' AS v, 1 AS id", "ok *PRIMARY KEY*CHECK*by_v* [[1,\"new\"]]"},
        {keyed, "SELECT 1 AS id", "The columns do not match*PRIMARY KEY* [[1,\"old\"]]"},
        {keyed, "SELECT 1.5 AS id, 'new' AS v", "*unchanged* [[1,\"old\"]]"},
        {keyed, "SELECT 2 AS id, '' AS v", "Nothing was written*CHECK* [[1,\"old\"]]"},
        {"CREATE TABLE t(a TEXT COLLATE NOCASE)", "SELECT 'x' AS a", "ok *NOCASE* [[\"x\"]]"},
        {viewed, "SELECT 2 AS b", "A view in * [[1]]"},
        {viewed, "SELECT 'x' AS a, 2 AS b", "ok * [[\"x\",2]]"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *outcome = replace(cases[i][0], cases[i][1]);
        if (!g_pattern_match_simple(cases[i][2], outcome))
            fail_msg("case %zu: %s", i, outcome);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replace_keeps_the_table_s_rules_or_is_refused),
    };
    return smew_db_open(NULL) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
