/* outfile.h: a file that gets its name only once it is whole. Until then it has none, so a failure
 * or a kill leaves nothing behind. Failures are SMEW_ERROR_WRITE_FAILED. */
#pragma once
#include "base/error.h"

typedef struct SmewOutfile SmewOutfile;

/* `folder` is borrowed until the outfile is freed. `label` names the file in messages. */
SmewOutfile *smew_outfile_new(int folder, const char *label, GError **error);
void smew_outfile_free(SmewOutfile *outfile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewOutfile, smew_outfile_free)

/* A new one that holds `text`. */
SmewOutfile *smew_outfile_of_text(int folder, const char *label, const char *text, GError **error);

/* A SmewSinkFunc, whose data is the outfile. */
gboolean smew_outfile_write(const void *bytes, size_t length, gpointer data, GError **error);

/* Forgets what was written. */
gboolean smew_outfile_empty(SmewOutfile *outfile, GError **error);

/* Gives it a name in its folder. FALSE with no error when that name is taken. */
gboolean smew_outfile_add(SmewOutfile *outfile, const char *name, GError **error);

/* The same, in place of any file of that name, whose permissions it takes. */
gboolean smew_outfile_replace(SmewOutfile *outfile, const char *name, GError **error);
