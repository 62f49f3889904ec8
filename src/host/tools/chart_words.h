/* chart_words.h: a chart in words, for a model whose host does not pass it the picture. */
#pragma once
#include <glib.h>

/* The title, each mark with its channels, and the rows or, if they are many, each column's range.
 * `code` is a spec that holds its rows. At most 1,500 bytes, owned. */
char *smew_chart_words(const char *code);
