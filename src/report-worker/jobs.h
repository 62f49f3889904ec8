/* jobs.h: the handlers of protocol/report.h.
 *
 *   Markdown --document.c--> blocks --the host runs them--> figures
 *            --report.c, prose.c--> html.c, markdown.c or workbook/ */
#pragma once
#include "protocol/report.h"
#include "sandbox/job.h"

gboolean smew_outline_job(const SmewMarkdown *job, SmewOutline *reply, GError **error);
gboolean smew_render_job(const SmewRenderJob *job, SmewMade *reply, GError **error);
gboolean smew_workbook_job(const SmewWorkbookJob *job, SmewMade *reply, GError **error);
