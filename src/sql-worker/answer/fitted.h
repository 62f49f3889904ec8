/* fitted.h: as much of a result as fits a number of bytes, as the Table of the replies.
 * Long cells are cut first, then rows, and columns only when one row cannot fit. */
#pragma once
#include "sql-worker/duckdb/rows.h"

typedef struct SmewFitted SmewFitted;

/* `rows` is borrowed until smew_fitted_print(). `bytes` may be 0, for no limit. */
SmewFitted *smew_fitted_new(SmewRows *rows, size_t bytes);
void smew_fitted_free(SmewFitted *fitted);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewFitted, smew_fitted_free)

/* Takes the current row. FALSE when it does not fit. */
gboolean smew_fitted_add(SmewFitted *fitted);

/* The Table's JSON, owned. `total` is negative when unknown. Cut cells and columns get `notes`. */
GString *smew_fitted_print(SmewFitted *fitted, gboolean truncated, gint64 total,
                           json_object *notes);
