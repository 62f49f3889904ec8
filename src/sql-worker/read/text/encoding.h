/* encoding.h: the name of a text's encoding, as iconv takes it. */
#pragma once
#include "sql-worker/read/spool.h"

/* Passes over a byte-order mark, and gives the encoding that it names, or NULL. */
const char *smew_encoding_take_mark(SmewExtent *text);

/* What uchardet makes of the text. Owned. */
char *smew_encoding_guess(const SmewExtent *text, GError **error);

/* The superset that files mean by this name, or else the name itself. */
const char *smew_encoding_meant(const char *name);
