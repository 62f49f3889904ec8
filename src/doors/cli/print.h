/* print.h: all that a command shows to a person. Files and models choose much of this text, so
 * each function spells control characters as escapes, and first takes away any progress line. */
#pragma once
#include "base/json.h"

#include <stdio.h>

typedef enum { SMEW_STYLE_PLAIN, SMEW_STYLE_BOLD, SMEW_STYLE_DIM } SmewStyle;

/* Writes `text`, with its line ends and tabs, and flushes. The style shows only on a terminal. */
void smew_print_text(FILE *stream, SmewStyle style, const char *text);
void smew_print_format(FILE *stream, SmewStyle style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Draws a Table of the replies on standard output, fitted to the window if there is one. */
void smew_print_table(json_object *table);

/* The same for objects: a column for each of `members` (ends with NULL), under its name or its
 * entry in `headings`, which may be NULL. */
void smew_print_records(json_object *records, const char *const *members,
                        const char *const *headings);

/* Writes data for a program to standard output: as it is, unless that is a terminal. A
 * SmewSinkFunc, whose pieces end between characters. */
gboolean smew_print_data(const void *bytes, size_t length, gpointer unused, GError **error);

/* The errno of the first write to standard output that failed; 0 for none. */
int smew_print_failure(void);

/* From now on, only warnings are printed. */
void smew_print_quietly(void);

/* To standard error. `notes` may be NULL. */
void smew_print_notes(json_object *notes);
void smew_print_error(const GError *error);

/* Whether standard output is a terminal, and how many columns it has (0 when it is none). */
gboolean smew_print_is_terminal(void);
int smew_print_columns(void);

/* The columns of the terminal behind `fd`; 0 when it is none. */
int smew_print_window(int fd);
