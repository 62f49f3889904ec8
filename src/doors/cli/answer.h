/* answer.h: a query's rows and notes, as `smew query` and the shell print them. */
#pragma once
#include "doors/cli/command.h"

/* Ends with NULL. */
extern const char *const smew_answer_formats[];

#define SMEW_FORMAT_FLAG                                                                           \
    {                                                                                              \
        .name = "format", .value = "NAME", .choices = smew_answer_formats,                         \
        .help = "How to print rows; by default a table on a terminal, and otherwise CSV."          \
    }

/* `format` may be NULL. */
gboolean smew_answer_query(SmewRun *run, const char *sql, const char *format, GError **error);
