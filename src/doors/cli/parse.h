/* parse.h: a command line, checked against the tables of commands and flags. */
#pragma once
#include "doors/cli/command.h"

/* Fails with SMEW_USAGE_ERROR and the nearest name. */
const SmewCommand *smew_command_find(const char *name, GError **error);

/* The command's own flags (SmewFlag) and then the common ones, in an array that the caller owns. */
GPtrArray *smew_command_flags(const SmewCommand *command);

/* Fills the `operands` and `flags` of a run that has its command, and adds the PATHs to `paths`.
 * All borrow from `words`, which follow the command's name. Fails with SMEW_USAGE_ERROR. */
gboolean smew_parse_words(SmewRun *run, char **words, GPtrArray *paths, GError **error);
