#include "host/tools/job.h"

#include "host/query/hints.h"

gboolean smew_query_job(SmewQuery *query, SmewJob job, SmewOutfile *outfile, GError **error)
{
    const SmewRequest request = {job, .sink = outfile ? smew_outfile_write : NULL,
                                 .sink_data = outfile};
    if (smew_session_ask(query->session, &request, error))
        return TRUE;
    smew_hints_add(query->session, error);
    return FALSE;
}

gboolean smew_query_nests(const SmewQuery *query, const char *purpose, GError **error)
{
    return query->statement != SMEW_STATEMENT_EXPLAIN ||
           smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "Leave out EXPLAIN: it cannot %s.", purpose);
}
