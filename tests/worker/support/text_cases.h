/* Runs a table of texts, each as a test of its own. */
#pragma once
#include "worker/support/reading.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    const char *name;
    const char *text; /* a form feed starts another file of the same table */
    const char *want; /* as reading_spell() gives it; of an error, the start is enough */
    const char *keys;
} TextCase;

/* The reader of every case. */
static const char *text_case_kind = "csv";

static inline void run_text_case(void **state)
{
    const TextCase *test = *state;
    g_autoptr(Reading) reading = reading_new(test->keys);
    reading->input.kind = text_case_kind;
    const char *at = test->text;
    for (const char *end = NULL; (end = strchr(at, '\f')) != NULL; at = end + 1)
        reading_add(reading, at, end - at);
    reading_add(reading, at, strlen(at));
    reading_load(reading);
    g_autofree char *got = reading_spell(reading);
    reading_drop(reading);
    if (reading->error == NULL || !g_str_has_prefix(got, test->want))
        assert_string_equal(got, test->want);
}

static inline int run_text_cases(const TextCase *cases, size_t count)
{
    g_autofree struct CMUnitTest *tests = g_new(struct CMUnitTest, count);
    for (size_t i = 0; i < count; i++)
        tests[i] = (struct CMUnitTest){cases[i].name, run_text_case, NULL, NULL, (void *)&cases[i]};
    return _cmocka_run_group_tests("cases", tests, count, NULL, NULL);
}
