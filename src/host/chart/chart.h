/* chart.h: from rows and a Vega-Lite spec to a picture. Specs are read, checked and drawn in the
 * smew-draw worker, by the same code that browsers run (web/shared/chart). */
#pragma once
#include "host/catalog/tables.h"
#include "protocol/draw.h"

/* The most JSON that one chart may have, with its rows. */
#define SMEW_CHART_MAX_BYTES ((size_t)4 * 1024 * 1024)

/* Fails with SMEW_ERROR_CHART for more than that. */
gboolean smew_chart_fits(size_t size, GError **error);

/* Lets the worker load in the background. Call it before the query whose rows it will draw. */
void smew_chart_warm(const SmewAccess *access);

/* Puts the rows of `table` into `spec` (JSON text; NULL for the recommender's), and gives
 * {code: the whole spec as JSON text, notes, choice?}, owned. `title` may be NULL.
 * Fails with SMEW_ERROR_CHART. */
json_object *smew_chart_bind(const SmewAccess *access, json_object *table, const char *spec,
                             const char *title, GError **error);

/* Checks `code`, a spec that holds its rows, and draws it. Gives {svg, notes}, owned.
 * Fails with SMEW_ERROR_CHART. */
json_object *smew_chart_draw(const SmewAccess *access, const char *code, gboolean dark,
                             GError **error);

/* The same, for a column of `width` pixels. */
json_object *smew_chart_draw_at(const SmewAccess *access, const char *code, gboolean dark,
                                int width, GError **error);

/* The PNG of what smew_chart_draw() gave, with `scale` pixels for each of its own. Owned. */
GBytes *smew_chart_png(const SmewAccess *access, const char *svg, int scale, GError **error);
