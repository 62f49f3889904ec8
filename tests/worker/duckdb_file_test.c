#include "os/files.h"
#include "sql-worker/read/reader.h"
#include <fcntl.h>
#include <setjmp.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct {
    char *folder, *path;
    SmewDb db;
    SmewInputFile file;
    json_object *facts;
    GError *error;
} Fixture;

static int set_up(void **state)
{
    Fixture *fixture = *state = g_new0(Fixture, 1);
    fixture->folder = g_dir_make_tmp("smew-test-XXXXXX", NULL);
    fixture->path = g_build_filename(fixture->folder, "it's [1].db", NULL);
    fixture->db = smew_db_connect();
    fixture->facts = json_object_new_object();
    return 0;
}

static int tear_down(void **state)
{
    Fixture *fixture = *state;
    smew_db_run(fixture->db, NULL, "DROP VIEW IF EXISTS loaded");
    smew_db_run(fixture->db, NULL, "DROP TABLE IF EXISTS loaded");
    smew_db_disconnect(fixture->db);
    close(fixture->file.fd);
    smew_files_remove(fixture->folder);
    json_object_put(fixture->facts);
    g_clear_error(&fixture->error);
    g_free(fixture->folder);
    g_free(fixture->path);
    g_free(fixture);
    return 0;
}

static void make_file(Fixture *fixture, const char *sql)
{
    duckdb_database database = NULL;
    SmewDb writer = NULL;
    assert_int_equal(duckdb_open(fixture->path, &database), DuckDBSuccess);
    duckdb_connect(database, &writer);
    assert_true(smew_db_run(writer, NULL, "%s", sql));
    duckdb_disconnect(&writer);
    duckdb_close(&database);
    fixture->file = (SmewInputFile){open(fixture->path, O_RDONLY), -1, .label = "app.db"};
}

/* By its extension, the file is SQLite. */
static gboolean load(Fixture *fixture, const char *part, gboolean copy)
{
    SmewInput input = {"sqlite", &fixture->file, 1, .part = part};
    SmewLoad load = {&input, fixture->db, "app", "loaded", copy, fixture->facts};
    return smew_reader_for("sqlite", NULL)->load(&load, &fixture->error);
}

static void assert_rows(const Fixture *fixture, const char *sql, const char *expected)
{
    g_autoptr(json_object) rows = smew_db_select(fixture->db, NULL, "%s", sql);
    assert_string_equal(smew_json_print(rows), expected);
}

static void assert_fact(const Fixture *fixture, const char *key, const char *expected)
{
    assert_string_equal(smew_json_print(smew_json_get(fixture->facts, key)), expected);
}

static void assert_failed(const Fixture *fixture, SmewErrorCode code, const char *words)
{
    assert_true(g_error_matches(fixture->error, SMEW_ERROR, code));
    assert_non_null(strstr(fixture->error->message, words));
}

static void only_base_tables_are_offered(void **state)
{
    Fixture *fixture = *state;
    make_file(fixture, "CREATE TABLE t(n INT); CREATE SCHEMA s; CREATE TABLE s.u(n INT);"
                       "CREATE VIEW v AS FROM duckdb_settings()");
    SmewInput input = {"duckdb", &fixture->file, .file_count = 1};
    g_autoptr(json_object) found =
        smew_reader_for("duckdb", NULL)->inspect(&input, fixture->db, NULL);
    json_object *parts = smew_json_get(found, "parts");
    assert_int_equal(smew_json_length(parts), 2);
    assert_string_equal(smew_json_text(smew_json_at(parts, 0), "name"), "t");
    assert_string_equal(smew_json_text(smew_json_at(parts, 1), "name"), "s.u");
    assert_false(load(fixture, "v", FALSE));
    assert_failed(fixture, SMEW_ERROR_SOURCE_UNKNOWN, "no base table \"v\"");
}

static void a_copy_keeps_types_and_keys_and_leaves_nothing_attached(void **state)
{
    Fixture *fixture = *state;
    make_file(fixture,
              "CREATE SCHEMA s; CREATE TYPE mood AS ENUM ('ok');"
              "CREATE TABLE s.p(id INT PRIMARY KEY); INSERT INTO s.p VALUES (1);"
              "CREATE TABLE s.c(a INT REFERENCES s.p, b mood, l INT[], PRIMARY KEY (b, a));"
              "INSERT INTO s.c VALUES (1, 'ok', [2])");
    assert_true(load(fixture, "s.c", TRUE));
    assert_rows(fixture, "SELECT *, typeof(b) FROM loaded", "[[1,\"ok\",[2],\"ENUM('ok')\"]]");
    assert_fact(fixture, "primary_key", "[\"b\",\"a\"]");
    assert_fact(fixture, "references",
                "[{\"column\":\"a\",\"part\":\"s.p\",\"to_column\":\"id\"}]");
    g_autofree char *sql =
        g_strdup_printf("FROM duckdb_databases() WHERE path LIKE '%s%%'", fixture->folder);
    assert_rows(fixture, sql, "[]");
}

static void rows_in_the_log_count(void **state)
{
    Fixture *fixture = *state;
    make_file(fixture, "PRAGMA disable_checkpoint_on_shutdown; CREATE TABLE t AS SELECT 1 AS n;"
                       "CHECKPOINT; INSERT INTO t VALUES (2)");
    g_autofree char *log = g_strconcat(fixture->path, ".wal", NULL);
    assert_true(load(fixture, NULL, FALSE));
    assert_rows(fixture, "FROM loaded", "[[1],[2]]");
    assert_fact(fixture, "row_count", "2");
    assert_int_equal(access(log, F_OK), 0);
}

static void a_view_leaves_the_file_unlocked(void **state)
{
    Fixture *fixture = *state;
    make_file(fixture, "CREATE TABLE t AS SELECT 1 AS n");
    assert_true(load(fixture, "t", FALSE));
    struct flock writer = {.l_type = F_WRLCK};
    assert_int_equal(fcntl(fixture->file.fd, F_OFD_GETLK, &writer), 0);
    assert_int_equal(writer.l_type, F_UNLCK);
}

static void generated_columns_pass_the_gate_and_call_no_stored_macro(void **state)
{
    static const char *const cases[][2] = {
        {"plain", "[[1,\"Ab\",\"ab\"]]"}, {"setting", "[[\"Ab\"]]"}, {"stored", "[[\"Ab\"]]"}};
    Fixture *fixture = *state;
    make_file(fixture,
              "CREATE SEQUENCE ids; CREATE MACRO peek(x) AS current_setting('threads');"
              "CREATE TABLE plain(id INT DEFAULT nextval('ids'), n TEXT, g AS (lower(n)));"
              "CREATE TABLE setting(n TEXT, g AS (current_setting('threads')), h AS (g + 1));"
              "CREATE TABLE stored(n TEXT, g AS (peek(n)));"
              "INSERT INTO plain(n) VALUES ('Ab'); INSERT INTO setting VALUES ('Ab');"
              "INSERT INTO stored VALUES ('Ab'); CREATE MACRO lower(x) AS 'taken over'");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_true(load(fixture, cases[i][0], FALSE));
        assert_rows(fixture, "FROM loaded", cases[i][1]);
        assert_int_equal(smew_json_length(smew_json_get(fixture->facts, "notes")), i > 0);
        json_object_object_del(fixture->facts, "notes");
        assert_true(smew_db_run(fixture->db, NULL, "DROP VIEW loaded"));
    }
}

static void a_file_that_is_cut_short_is_called_damaged(void **state)
{
    Fixture *fixture = *state;
    make_file(fixture, "CREATE TABLE t AS FROM range(10)");
    assert_int_equal(truncate(fixture->path, 20000), 0);
    assert_false(load(fixture, "t", TRUE));
    assert_failed(fixture, SMEW_ERROR_SOURCE_UNREADABLE, "app.db is damaged");
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(only_base_tables_are_offered),
        TEST(a_copy_keeps_types_and_keys_and_leaves_nothing_attached),
        TEST(rows_in_the_log_count),
        TEST(a_view_leaves_the_file_unlocked),
        TEST(generated_columns_pass_the_gate_and_call_no_stored_macro),
        TEST(a_file_that_is_cut_short_is_called_damaged),
    };
    return smew_db_open(NULL) ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
