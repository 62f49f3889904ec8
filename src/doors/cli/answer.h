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

typedef struct {
    const char *format; /* may be NULL */
    SmewSpan span;      /* of a script's steps */
    GString *last; /* the last query that was answered, which the next may read as _; may be NULL */
} SmewAnswering;

gboolean smew_answer_script(SmewRun *run, const char *text, SmewAnswering *how, GError **error);
