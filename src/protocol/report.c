#include "protocol/report.h"

#include "protocol/documents.h"

#define NEEDED_OBJECT(Type, member) SMEW_DOCUMENT(Type, member, NULL, .field.required = TRUE)

const char *const smew_block_showings[] = {"table", "chart", "hidden", NULL};
const char *const smew_report_formats[] = {"html", "xlsx", "md", NULL};
static const char *const plot_kinds[] = {"none",  "columns", "bars",   "lines", "curves",
                                         "areas", "points",  "slices", NULL};

SMEW_DEFINE_MESSAGE(SmewBlock, SMEW_NEEDED_TEXT(SmewBlock, name), SMEW_NEEDED_TEXT(SmewBlock, sql),
                    SMEW_MEMBER(SmewBlock, line, INT),
                    SMEW_CHOICE(SmewBlock, shows, smew_block_showings),
                    SMEW_MEMBER(SmewBlock, title, TEXT), SMEW_MEMBER(SmewBlock, spec, TEXT),
                    NEEDED_OBJECT(SmewBlock, formats), SMEW_MEMBER(SmewBlock, is_shaded, BOOL));
SMEW_DEFINE_MESSAGE(SmewMarkdown, SMEW_PAYLOAD(SmewMarkdown, text));
SMEW_DEFINE_MESSAGE(SmewOutline, NEEDED_OBJECT(SmewOutline, params),
                    SMEW_ARRAY(SmewOutline, blocks, SmewBlock));
SMEW_DEFINE_JOB(outline, SmewMarkdown, SmewOutline);

SMEW_DEFINE_MESSAGE(SmewPlot, SMEW_CHOICE(SmewPlot, kind, plot_kinds),
                    SMEW_MEMBER(SmewPlot, is_stacked, BOOL), SMEW_MEMBER(SmewPlot, category, INT),
                    SMEW_MEMBER(SmewPlot, series, INT, .field.min = -1),
                    SMEW_STORED(SmewPlot, measures, JSON, .field.type = SMEW_FIELD_INT,
                                .field.is_list = TRUE));
SMEW_DEFINE_MESSAGE(SmewSheet, SMEW_NEEDED_TEXT(SmewSheet, name),
                    SMEW_MEMBER(SmewSheet, cells, TEXT), NEEDED_OBJECT(SmewSheet, formats),
                    SMEW_INNER(SmewSheet, plot, SmewPlot), SMEW_MEMBER(SmewSheet, picture, TEXT));
SMEW_DEFINE_MESSAGE(SmewWorkbookJob, SMEW_ARRAY(SmewWorkbookJob, sheets, SmewSheet));
SMEW_DEFINE_MESSAGE(SmewMade, SMEW_DOCUMENTS(SmewMade, notes, smew_shape_note));
SMEW_DEFINE_JOB(workbook, SmewWorkbookJob, SmewMade);

SMEW_DEFINE_MESSAGE(SmewFigure,
                    SMEW_DOCUMENT(SmewFigure, table, smew_shape_table, .field.required = TRUE),
                    SMEW_DOCUMENTS(SmewFigure, notes, smew_shape_note),
                    SMEW_INNER(SmewFigure, sheet, SmewSheet), SMEW_MEMBER(SmewFigure, svg, TEXT),
                    SMEW_MEMBER(SmewFigure, narrow_svg, TEXT),
                    SMEW_MEMBER(SmewFigure, chart_file, TEXT));
SMEW_DEFINE_MESSAGE(SmewRenderJob, SMEW_PAYLOAD(SmewRenderJob, markdown),
                    SMEW_CHOICE(SmewRenderJob, format, smew_report_formats),
                    NEEDED_OBJECT(SmewRenderJob, params),
                    SMEW_ARRAY(SmewRenderJob, figures, SmewFigure),
                    NEEDED_OBJECT(SmewRenderJob, sources),
                    SMEW_NEEDED_TEXT(SmewRenderJob, made_at));
SMEW_DEFINE_JOB(render, SmewRenderJob, SmewMade);
