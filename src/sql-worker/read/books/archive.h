/* archive.h: the parts of a zip file, as streams. Failures go to the book's fault. */
#pragma once
#include "sql-worker/read/books/book.h"

SmewArchive *smew_archive_open(SmewBook *book);
void smew_archive_free(SmewArchive *archive);

/* Letter case, the kind of slash and a leading slash make no difference to a name. */
gboolean smew_archive_has(const SmewArchive *archive, const char *name);

typedef struct SmewPart SmewPart;

/* NULL if it is missing or past a limit. An archive has one part open at a time. */
SmewPart *smew_part_open(SmewArchive *archive, const char *name);
void smew_part_free(SmewPart *part);

/* Gives up to `capacity` more bytes; 0 at the end, and on failure. */
size_t smew_part_read(SmewPart *part, char *out, size_t capacity);

/* How much of it was read, 0 to 1. */
double smew_part_progress(const SmewPart *part);
