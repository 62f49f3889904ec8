/* Logs that grow: only whole rows are read, and an older table is extended with the new ones. */
#include "worker/support/reading.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include "sql-worker/read/text/grown.h"
#include <cmocka.h>

enum { ROWS = 30000 };

static Reading *load_log(const char *kind, const char *more)
{
    gboolean is_csv = g_str_equal(kind, "csv");
    g_autoptr(GString) text = g_string_new(is_csv ? "id,text,n\n" : "");
    for (int id = 0; id < ROWS; id++)
        g_string_append_printf(
            text, is_csv ? "%d,some words here,1\n" : "{\"id\":%d,\"text\":\"x\",\"n\":1}\n", id);
    Reading *reading = reading_new(NULL);
    reading->input.kind = kind;
    reading_add(reading, text->str, text->len);
    assert_true(reading_load(reading));
    assert_int_equal(smew_json_int(reading->load.facts, "whole_bytes", 0), text->len);
    smew_fd_write(reading->files[0].fd, more, strlen(more));
    return reading;
}

/* The count and the sum of n after `more` is added; NULL if the file must be read whole. */
static char *extend(const char *kind, const char *more)
{
    g_autoptr(Reading) reading = load_log(kind, more);
    g_autoptr(json_object) facts = json_object_new_object();
    SmewLoad load = {&reading->input, reading->load.db, "t", "longer", FALSE, facts};
    if (!smew_grown_extend(&load, "t", reading->load.facts, &reading->error)) {
        assert_null(reading->error);
        return NULL;
    }
    g_autofree char *sql = g_strdup_printf(
        "SELECT concat_ws(' ', count(*), sum(n), %" G_GINT64_FORMAT ") AS s FROM longer",
        smew_json_int(facts, "row_count", 0));
    char *result = reading_select(reading, sql);
    smew_db_run(load.db, NULL, "DROP VIEW longer");
    return result;
}

static void new_lines_extend_the_table(G_GNUC_UNUSED void **state)
{
    g_autofree char *csv = extend("csv", "30000,more,5\n30001,more,7\n");
    g_autofree char *json = extend("jsonl", "{\"n\":5,\"id\":1}\n{\"id\":2,\"n\":7}\n");
    assert_string_equal(csv, "s VARCHAR = 30002 30012 30002");
    assert_string_equal(json, csv);
}

static void lines_that_change_the_reading_do_not(G_GNUC_UNUSED void **state)
{
    assert_null(extend("csv", "30000,more,0.5\n"));
    assert_null(extend("csv", "30000,more,1,extra\n"));
    assert_null(extend("csv", "Source: the ledger\n"));
    assert_null(extend("jsonl", "{\"id\":1,\"new\":5}\n"));
    assert_null(extend("jsonl", "{id}\n"));
}

static void a_row_that_was_being_written_is_left_out(G_GNUC_UNUSED void **state)
{
    static const char *const logs[][2] = {{"csv", "n\n10\n20\n30\n"},
                                          {"jsonl", "{\"n\":10}\n{\"n\":20}\n{\"n\":30}\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        g_autoptr(Reading) reading = reading_new(NULL);
        reading->input.kind = logs[i][0];
        gint64 length = (gint64)strlen(logs[i][1]);
        reading_add(reading, logs[i][1], length)->size = length - 2;
        reading_load(reading);
        g_autofree char *got = reading_spell(reading);
        assert_string_equal(got, "n BIGINT = 10 / 20");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_lines_extend_the_table),
        cmocka_unit_test(lines_that_change_the_reading_do_not),
        cmocka_unit_test(a_row_that_was_being_written_is_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
