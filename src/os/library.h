/* library.h: shared libraries that are loaded on first use, so that smew starts without their cost
 * and runs without them.
 *
 *     #define EACH_FUNCTION(X) X(foo_open) X(foo_close)
 *     static struct { EACH_FUNCTION(SMEW_LIBRARY_MEMBER) } foo;
 *     smew_library_load("libfoo.so.1", EACH_FUNCTION(SMEW_LIBRARY_NAME), &foo, error)
 */
#pragma once
#include "base/error.h"

#define SMEW_LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define SMEW_LIBRARY_NAME(name) #name " "

/* Fills `functions`, a struct of a pointer for each word of `names`. The library stays loaded.
 * A copy in lib/smew comes before the system's. Write `soname` as one string literal: that is how
 * scripts/package finds it. Fails with SMEW_ERROR_SERVICE_MISSING, in the loader's words. */
gboolean smew_library_load(const char *soname, const char *names, void *functions, GError **error);
