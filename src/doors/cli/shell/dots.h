/* dots.h: the shell's commands that begin with a dot. */
#pragma once
#include "doors/cli/answer.h"

typedef struct {
    SmewRun *run;
    SmewPrinting how;
    gboolean is_timed, has_ended;
    char *to_read; /* a file of statements that the shell is to run next; owned */
} SmewShellState;

/* `line` starts with its dot. */
gboolean smew_dots_run(SmewShellState *shell, const char *line, GError **error);
