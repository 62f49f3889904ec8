/* help.h: the tables of commands and flags, in words. Every string returned is the caller's. */
#pragma once
#include "doors/cli/command.h"

#define SMEW_TAGLINE "answer questions about the data files on your own disk"

/* The paragraphs that hold for every command. Ends with NULL. */
extern const char *const smew_help_paragraphs[];

/* "smew chart SQL [PATH...] -o FILE" */
char *smew_help_synopsis(const SmewCommand *command);

/* "-o, --output FILE", and its help with any choices. */
char *smew_help_flag_name(const SmewFlag *flag);
char *smew_help_flag_text(const SmewFlag *flag);

/* The help of one command, or with NULL the program's. */
char *smew_help_page(const SmewCommand *command);
