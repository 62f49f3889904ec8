/* manual.h: the pages that are made from the tables of commands, settings and tools.
 * Only the build runs this code. Each function appends one whole file. */
#pragma once
#include <glib.h>

void smew_manual_man(GString *out);
void smew_manual_bash(GString *out);
void smew_manual_zsh(GString *out);
void smew_manual_fish(GString *out);

/* docs/commands.md, docs/tools.md and docs/notes.md */
void smew_manual_commands(GString *out);
void smew_manual_tools(GString *out);
void smew_manual_notes(GString *out);

#define SMEW_MANUAL_NOTICE                                                                         \
    "<!-- Generated. Edit the source, then run: cmake --build build --target docs -->\n\n"

/* The rows, as {name, what it does}, of the environment's part of a page. Ends with a NULL name. */
extern const char *const smew_manual_variables[][2];
