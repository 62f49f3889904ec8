/* answer.h: a query's rows and notes, as `smew query` and the shell print them. */
#pragma once
#include "doors/cli/command.h"
#include "host/app/direct.h"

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
    GString *last;      /* as in SmewAnswering */
} SmewPrinting;

gboolean smew_answer_script(SmewRun *run, const char *text, const SmewPrinting *how,
                            GError **error);
