/* complete.h: the table names, column names and keywords that could finish a typed word. */
#pragma once
#include "host/registry/tool.h"

/* Where the word that ends `text` starts: at its opening quote, if it has one. NULL inside a string
 * or a comment. */
const char *smew_complete_word(const char *text);

/* The ways to finish `word`, which lies at the end of `before`. `after` is the rest of the line.
 * Sorted strings, quoted where SQL needs it, in an array that the caller owns. */
GPtrArray *smew_complete(SmewCall *call, const char *before, const char *word, const char *after);
