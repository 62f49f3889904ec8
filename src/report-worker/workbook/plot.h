/* plot.h: a chart that the spreadsheet draws from its cells. */
#pragma once
#include "report-worker/workbook/cells.h"

typedef struct SmewPlotter SmewPlotter;

/* NULL when `plot` is none, or names a column that is not there. All is borrowed. */
SmewPlotter *smew_plotter_new(const SmewPlot *plot, SmewSheetColumn *columns, size_t width);
void smew_plotter_free(SmewPlotter *plotter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewPlotter, smew_plotter_free)

/* Sees each row of the sheet, in order. */
void smew_plotter_add_row(SmewPlotter *plotter, const SmewSpooled *row);

/* Puts the chart on `sheet`, from the column `place` on. `title` may be NULL. */
gboolean smew_plotter_draw(SmewPlotter *plotter, SmewWorkbook *book, lxw_worksheet *sheet,
                           lxw_col_t place, const char *title, GError **error);
