/* report.h: from a report's Markdown to a page, a workbook or Markdown.
 *
 *   outline (smew-report) -> each block: gate, session, checks, chart -> render (smew-report) */
#pragma once
#include "host/registry/tool.h"
#include "protocol/report.h"

enum { SMEW_REPORT_MAX_BYTES = 1 << 20 };

typedef struct {
    const char *markdown;
    json_object *params; /* over the report's defaults; may be NULL */
    SmewReportFormat format;
    SmewSinkFunc sink; /* takes the report's bytes, once every block has run */
    gpointer sink_data;
    const char *stem; /* how the names of the charts beside Markdown begin */
} SmewReportOrder;

/* The format that a file's name asks for; -1 for none. */
int smew_report_format_of(const char *name);

/* Gives {notes, charts: {file name: SVG}}, owned. A block's failure names its line. */
json_object *smew_report_make(SmewCall *call, const SmewReportOrder *order, GError **error);
