/* report.h: the jobs of smew-report, which reads a report's Markdown and makes documents.
 * A mistake in a report is SMEW_ERROR_INPUT, and names its line. */
#pragma once
#include "protocol/message.h"

#define SMEW_REPORT_PROGRAM "smew-report"

typedef enum { SMEW_SHOWS_TABLE, SMEW_SHOWS_CHART, SMEW_SHOWS_NOTHING } SmewShows;
extern const char *const smew_block_showings[];

typedef struct {
    char *name, *sql;
    gint64 line;
    SmewShows shows;
    char *title;
    char *spec;           /* Vega-Lite, as JSON; or NULL */
    json_object *formats; /* {column: pattern of base/number_format.h}, with the front matter's */
    gboolean is_shaded;
} SmewBlock;
SMEW_DECLARE_MESSAGE(SmewBlock)

typedef struct {
    const char *text;
} SmewMarkdown;
SMEW_DECLARE_MESSAGE(SmewMarkdown)

typedef struct {
    json_object *params; /* {name: default} */
    GArray *blocks;      /* of SmewBlock */
} SmewOutline;
SMEW_DECLARE_MESSAGE(SmewOutline)

/* Finds what a report asks for. */
SMEW_DECLARE_JOB(outline, SmewMarkdown, SmewOutline)

/* A file of cells holds a uint32 count of columns, then rows: the names, the types and the values.
 * A cell is its kind in a byte, its length in a uint32, and its text as in a CSV file. */
typedef enum {
    SMEW_SPOOLED_TEXT,
    SMEW_SPOOLED_BOOL,
    SMEW_SPOOLED_NUMBER,
    SMEW_SPOOLED_EXACT, /* a number that a double would change */
    SMEW_SPOOLED_TIME,
} SmewSpooledKind;

enum { SMEW_SHEET_ROWS = 1048575, SMEW_SHEET_COLUMNS = 16384, SMEW_CELL_CHARACTERS = 32767 };

typedef enum {
    SMEW_PLOT_NONE,
    SMEW_PLOT_COLUMNS,
    SMEW_PLOT_BARS,
    SMEW_PLOT_LINES,
    SMEW_PLOT_CURVES, /* lines over a scale of numbers */
    SMEW_PLOT_AREAS,
    SMEW_PLOT_POINTS,
    SMEW_PLOT_SLICES,
} SmewPlotKind;

/* A chart that a spreadsheet draws itself. Columns count from 0. */
typedef struct {
    SmewPlotKind kind;
    gboolean is_stacked;
    gint64 category;
    gint64 series;         /* the column whose values are the series; -1 if the measures are */
    json_object *measures; /* [column] */
} SmewPlot;
SMEW_DECLARE_MESSAGE(SmewPlot)

/* Its files are in the worker's private folder. */
typedef struct {
    char *name;
    char *cells;
    json_object *formats; /* {column: pattern} */
    SmewPlot plot;
    char *picture; /* a PNG, for a chart that is no plot; or NULL */
} SmewSheet;
SMEW_DECLARE_MESSAGE(SmewSheet)

typedef struct {
    GArray *sheets; /* of SmewSheet */
} SmewWorkbookJob;
SMEW_DECLARE_MESSAGE(SmewWorkbookJob)

typedef struct {
    json_object *notes;
} SmewMade;
SMEW_DECLARE_MESSAGE(SmewMade)

/* Sends the bytes of a workbook. */
SMEW_DECLARE_JOB(workbook, SmewWorkbookJob, SmewMade)

/* What one block gave. */
typedef struct {
    json_object *table, *notes;
    SmewSheet sheet;        /* without files, unless it is for a workbook */
    char *svg, *narrow_svg; /* for a page; the second is for a phone, and may be NULL */
    char *chart_file;       /* for Markdown: the name of its picture */
} SmewFigure;
SMEW_DECLARE_MESSAGE(SmewFigure)

typedef enum { SMEW_REPORT_HTML, SMEW_REPORT_XLSX, SMEW_REPORT_MARKDOWN } SmewReportFormat;
/* Ends with NULL. Each is also its file's extension. */
extern const char *const smew_report_formats[];

typedef struct {
    const char *markdown;
    SmewReportFormat format;
    json_object *params;
    GArray *figures;      /* of SmewFigure, one for each block */
    json_object *sources; /* {file: when it last changed} */
    const char *made_at;
} SmewRenderJob;
SMEW_DECLARE_MESSAGE(SmewRenderJob)

/* Sends the bytes of the report. */
SMEW_DECLARE_JOB(render, SmewRenderJob, SmewMade)
