/* report.h: a document together with what its blocks gave, and the three ways to write it. */
#pragma once
#include "base/number_format.h"
#include "report-worker/document.h"

typedef struct {
    const char *name;
    gboolean is_number, is_dated;
    SmewNumberFormat format;
} SmewShownColumn;

/* A block and its result. */
typedef struct {
    const SmewBlock *block;
    const SmewFigure *figure;
    cmark_node *node;
    json_object *rows; /* borrowed */
    SmewShownColumn *columns;
    size_t width;
    gboolean has_percent;
    char *title;             /* with its values filled in; or NULL */
    cmark_node *first_quote; /* the outermost node whose text first takes a value of it; or NULL */
} SmewShown;

typedef struct {
    const SmewRenderJob *job; /* borrowed */
    SmewDocument *document;
    GArray *shown;             /* of SmewShown, one for each block */
    char *title, *description; /* either may be NULL */
} SmewReport;

#define SMEW_EACH_SHOWN(one, report)                                                               \
    for (SmewShown * (one) = (SmewShown *)(report)->shown->data;                                   \
         (one) != NULL && (one) < (SmewShown *)(report)->shown->data + (report)->shown->len;       \
         (one)++)

SmewReport *smew_report_new(const SmewRenderJob *job, GError **error);
void smew_report_free(SmewReport *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewReport, smew_report_free)

/* A value of one of its rows, as people read it; "" for NULL. Owned. */
char *smew_shown_value(const SmewShown *shown, size_t row, size_t column);

/* Whether the column's cells are tinted by their size: the numbers of a block with `shade`, past
 * the first column. If some are percentages, only those. */
gboolean smew_shown_is_shaded(const SmewShown *shown, size_t column);

/* The messages of its warnings, borrowed, in an array that is the caller's. */
GPtrArray *smew_shown_warnings(const SmewShown *shown);

/* What to say under a table that has no rows, or not all of them; or NULL. Owned. */
char *smew_shown_extent(const SmewShown *shown);

/* The `info` notes of all blocks, each once, likewise. */
GPtrArray *smew_report_remarks(const SmewReport *report);

/* Each takes a report whose prose is filled in, and uses it up. */
GString *smew_report_html(SmewReport *report);
GString *smew_report_markdown(SmewReport *report);
gboolean smew_report_send_workbook(SmewReport *report, json_object *notes, GError **error);
