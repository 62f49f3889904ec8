/* export.h: a query's rows as a file, for data_export and `smew export`. */
#pragma once
#include "host/registry/tool.h"
#include "host/tools/outfile.h"

/* Ends with NULL. Each is also its file's extension. */
extern const char *const smew_export_formats[];

/* The format that a file's name asks for; NULL for none. */
const char *smew_export_format_of(const char *name);

/* Writes every row of `sql` into `outfile`. A script's steps last for this run, and in xlsx each of
 * its queries gets a sheet. Gives {notes, row_count}, owned. */
json_object *smew_export(SmewCall *call, const char *sql, gboolean is_script, const char *format,
                         SmewOutfile *outfile, GError **error);
