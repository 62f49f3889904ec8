/* book.h: an xlsx file in the making. The library spools its rows to the private folder, so a sheet
 * is written from the top down. Failures are SMEW_ERROR_WRITE_REFUSED or _FAILED. */
#pragma once
#include "report-worker/report.h"
#include <xlsxwriter.h>

typedef struct {
    lxw_workbook *workbook;
    char *path;
    json_object *notes;  /* borrowed */
    GPtrArray *sheets;   /* of lxw_worksheet, which the workbook owns */
    GHashTable *formats; /* by format code */
    lxw_format *header, *number_header;
    GPtrArray *as_text;       /* the names of the columns with numbers that are text */
    lxw_worksheet *plot_data; /* hidden; NULL until a chart needs its rows turned */
    lxw_row_t plot_rows;
} SmewWorkbook;

SmewWorkbook *smew_workbook_new(json_object *notes, GError **error);
void smew_workbook_free(SmewWorkbook *book);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewWorkbook, smew_workbook_free)

/* Its name is `wanted`, shortened and numbered as far as a workbook needs. Borrowed. */
lxw_worksheet *smew_workbook_add_sheet(SmewWorkbook *book, const char *wanted, GError **error);

/* Adds the sheet of a result, with its chart. `shown` is NULL outside a report. */
gboolean smew_workbook_add_result(SmewWorkbook *book, const SmewSheet *sheet,
                                  const SmewShown *shown, GError **error);

/* The format with this code, borrowed; NULL for NULL. */
lxw_format *smew_workbook_format(SmewWorkbook *book, const char *code);

/* Closes it, and sends its bytes. */
gboolean smew_workbook_send(SmewWorkbook *book, GError **error);

/* Sets `error` from an errno, and returns FALSE. */
gboolean smew_workbook_fail(int cause, GError **error);
