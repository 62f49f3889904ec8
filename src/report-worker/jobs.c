#include "report-worker/jobs.h"

#include "report-worker/prose.h"
#include "report-worker/workbook/book.h"

gboolean smew_outline_job(const SmewMarkdown *job, SmewOutline *reply, GError **error)
{
    g_autoptr(SmewDocument) document = smew_document_parse(job->text, error);
    if (document == NULL)
        return FALSE;
    json_object *params = smew_json_get(document->front, "params");
    reply->params = params ? json_object_get(params) : json_object_new_object();
    reply->blocks = g_steal_pointer(&document->blocks);
    return TRUE;
}

gboolean smew_render_job(const SmewRenderJob *job, SmewMade *reply, GError **error)
{
    g_autoptr(SmewReport) report = smew_report_new(job, error);
    if (report == NULL || !smew_prose_fill(report, error))
        return FALSE;
    reply->notes = json_object_new_array();
    if (job->format == SMEW_REPORT_XLSX)
        return smew_report_send_workbook(report, reply->notes, error);
    g_autoptr(GString) text =
        job->format == SMEW_REPORT_HTML ? smew_report_html(report) : smew_report_markdown(report);
    smew_job_send(text->str, text->len);
    return TRUE;
}

gboolean smew_workbook_job(const SmewWorkbookJob *job, SmewMade *reply, GError **error)
{
    reply->notes = json_object_new_array();
    g_autoptr(SmewWorkbook) book = smew_workbook_new(reply->notes, error);
    for (guint i = 0; book != NULL && i < job->sheets->len; i++)
        if (!smew_workbook_add_result(book, &g_array_index(job->sheets, SmewSheet, i), NULL, error))
            return FALSE;
    return book != NULL && smew_workbook_send(book, error);
}
