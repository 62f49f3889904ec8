/* smew-report: the worker that reads a report's Markdown, and makes pages and workbooks. */
#include "report-worker/jobs.h"

static const SmewHandler handlers[] = {
    SMEW_HANDLER(outline, smew_outline_job),
    SMEW_HANDLER(render, smew_render_job),
    SMEW_HANDLER(workbook, smew_workbook_job),
    {0},
};

int main(void)
{
    static const SmewHandler *const lists[] = {handlers, NULL};
    static const SmewProgram program = {.name = SMEW_REPORT_PROGRAM, .handlers = lists};
    return smew_program_main(&program);
}
