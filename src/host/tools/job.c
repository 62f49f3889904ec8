#include "host/tools/job.h"

#include "host/query/hints.h"

json_object *smew_query_job(SmewQuery *query, json_object *job, SmewOutfile *outfile,
                            GError **error)
{
    SmewRequest request = {.json = job,
                           .payload = query->sql,
                           .payload_length = strlen(query->sql),
                           .sink = outfile ? smew_outfile_write : NULL,
                           .sink_data = outfile};
    json_object *reply = smew_session_ask(query->session, &request, error);
    if (reply == NULL)
        smew_hints_add(query->session, error);
    return reply;
}

gboolean smew_query_nests(const SmewQuery *query, const char *purpose, GError **error)
{
    return query->statement != SMEW_STATEMENT_EXPLAIN ||
           smew_fail(error, SMEW_ERROR_QUERY_REFUSED, "Leave out EXPLAIN: it cannot %s.", purpose);
}

void smew_query_add_notes(SmewQuery *query, json_object *reply, json_object *job_reply)
{
    g_autoptr(json_object) notes = smew_query_notes(query, NULL);
    smew_notes_merge(smew_notes_of(reply), smew_json_get(job_reply, "notes"));
    smew_notes_merge(smew_notes_of(reply), notes);
}
