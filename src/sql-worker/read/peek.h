/* peek.h: the cells of a text file or a sheet as they were saved, titles and footnotes included. */
#pragma once
#include "sql-worker/read/reader.h"

/* Gives, owned, what the `limit` rows after row `offset` of input->files[0] hold:
 *
 *     {columns: ["row", "A", "B"…], rows: [[3, "text", null…]], next_offset?}
 *
 * Rows count from 1, as in `range`, and blank ones are passed over. Each cell is text or null.
 * `next_offset` is there if rows follow. A further table stands for its whole file or sheet. Fails
 * with SMEW_ERROR_INPUT for a format that has no cells, such as Parquet. */
json_object *smew_peek(const SmewInput *input, SmewDb db, gint64 offset, gint64 limit,
                       GError **error);
