/* Loads text as the table `t`, and spells what came of it in one line:
 *
 *     id BIGINT, name VARCHAR = 1|Ann / 2|NULL # title_rows
 */
#pragma once
#include "os/files.h"
#include "sql-worker/duckdb/rows.h"
#include "sql-worker/read/reader.h"
#include <sys/mman.h>

enum { MAX_FILES = 4 };

typedef struct {
    SmewInputFile files[MAX_FILES];
    SmewInput input;
    SmewLoad load;
    GError *error;
} Reading;

/* `keys` is "key=value key=value", or NULL. */
static inline Reading *reading_new(const char *keys)
{
    static SmewDb db;
    if (db == NULL) {
        g_assert_true(smew_db_open(NULL));
        db = smew_db_connect();
        smew_db_run(db, NULL, "SET threads = 2; SET TimeZone = 'UTC'");
    }
    Reading *reading = g_new0(Reading, 1);
    json_object *options = json_object_new_object();
    reading->input = (SmewInput){.kind = "csv", .files = reading->files, .options = options};
    reading->load = (SmewLoad){&reading->input, db, "t", "t", FALSE, json_object_new_object()};
    g_auto(GStrv) pairs = g_strsplit(keys ? keys : "", " ", -1);
    for (size_t i = 0; pairs[i] != NULL; i++) {
        g_auto(GStrv) pair = g_strsplit(pairs[i], "=", 2);
        smew_json_set_text(options, pair[0], pair[1]);
    }
    return reading;
}

static inline void reading_drop(Reading *reading)
{
    gboolean is_view = smew_json_bool(reading->load.facts, "in_place");
    smew_db_run(reading->load.db, NULL, "DROP %s IF EXISTS t", is_view ? "VIEW" : "TABLE");
}

static inline void reading_free(Reading *reading)
{
    reading_drop(reading);
    for (size_t i = 0; i < reading->input.file_count; i++) {
        smew_fd_close(reading->files[i].fd);
        json_object_put(reading->files[i].partition);
    }
    json_object_put(reading->input.options);
    json_object_put(reading->load.facts);
    g_clear_error(&reading->error);
    g_free(reading);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reading, reading_free)

/* A second file makes the table a merged one. */
static inline SmewInputFile *reading_add(Reading *reading, const void *bytes, size_t length)
{
    static const char *const labels[MAX_FILES] = {"a.csv", "b.csv", "c.csv", "d.csv"};
    size_t index = reading->input.file_count++;
    reading->files[index] = (SmewInputFile){memfd_create("text", 0), -1, .label = labels[index],
                                            .kind = reading->input.kind};
    reading->input.merged = index > 0;
    g_assert_true(smew_fd_write(reading->files[index].fd, bytes, length));
    return &reading->files[index];
}

static inline gboolean reading_load(Reading *reading)
{
    return smew_reader_for(reading->input.kind, NULL)->load(&reading->load, &reading->error);
}

/* What the reader of CSV lists for `text`, or NULL. Owned. */
static inline json_object *reading_inspect(const char *text)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, text, strlen(text));
    return smew_reader_for("csv", NULL)->inspect(&reading->input, reading->load.db, NULL);
}

/* "columns = rows" of a query, or "error/code: message". Owned. */
static inline char *reading_select(Reading *reading, const char *sql)
{
    g_autoptr(SmewRows) rows =
        reading->error ? NULL : smew_rows_open(reading->load.db, sql, &reading->error);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; rows != NULL && i < smew_rows_width(rows); i++)
        g_string_append_printf(out, "%s%s %s", i ? ", " : "", smew_rows_name(rows, i),
                               smew_rows_type(rows, i));
    for (size_t row = 0; rows != NULL && smew_rows_next(rows, &reading->error); row++) {
        for (size_t i = 0; i < smew_rows_width(rows); i++) {
            g_string_append(out, i ? "|" : row ? " / " : " = ");
            if (smew_rows_text(rows, i, out) == SMEW_VALUE_NULL)
                g_string_append(out, "NULL");
        }
    }
    if (reading->error != NULL)
        g_string_printf(out, "%s: %s", smew_error_code(reading->error), reading->error->message);
    return g_string_free(out, FALSE);
}

/* The whole table, and then the codes of its notes. Owned. */
static inline char *reading_spell(Reading *reading)
{
    g_autofree char *table = reading_select(reading, "FROM t");
    GString *out = g_string_new(table);
    SMEW_JSON_EACH (note, reading->error ? NULL : smew_json_get(reading->load.facts, "notes"))
        g_string_append_printf(out, " %s%s", note_index ? "" : "# ", smew_json_text(note, "code"));
    return g_string_free(out, FALSE);
}
