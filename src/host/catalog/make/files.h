/* files.h: the tables of one file. Its main ones are the file itself, or its sheets or a database's
 * tables. A text or a sheet may hold further ones, which cost a look inside. */
#pragma once
#include "host/catalog/make/shelf.h"

/* A table of `found`, or of its `part` (may be NULL), with its reading keys; owned, and not on the
 * shelf. NULL with no error when it is excluded or disconnected. */
SmewTable *smew_file_table(SmewShelf *shelf, const SmewFound *found, const char *part,
                           GError **error);

/* Its main tables, or the further ones of those; owned, and not on the shelf. Each is named as it
 * would like to be. An excluded file fails with SMEW_ERROR_SOURCE_REFUSED. */
GPtrArray *smew_file_tables(SmewShelf *shelf, const SmewFound *found, GError **error);
GPtrArray *smew_file_further_tables(SmewShelf *shelf, const SmewFound *found,
                                    const GPtrArray *main);

/* Put those of `files` (SmewFound) on the shelf, unless they are there. */
void smew_make_files(SmewShelf *shelf, const GPtrArray *files);
void smew_make_further(SmewShelf *shelf, const GPtrArray *files);

/* Tells the reader of `table` of the others that wanted its name, where the names hide that. */
void smew_note_rivals(SmewShelf *shelf, const SmewNamed *named, SmewTable *table);

/* Whether a file is neither excluded nor disconnected, or a series has one that is neither. */
gboolean smew_is_visible(SmewShelf *shelf, const SmewNamed *named);
