/* piped.h: standard input as a source. Readers go over a file more than once, so it is saved. */
#pragma once
#include "base/error.h"

/* Reads it to its end, into a private temporary file whose name tells its format. Gives the file's
 * true path, for smew_piped_remove() to free. */
char *smew_piped_save(GError **error);
void smew_piped_remove(char *path);
