#include "remote-worker/jobs.h"

#include "remote-worker/allowed.h"

static const SmewClient *const clients[] = {&smew_client_postgresql, &smew_client_trino, NULL};

static const SmewClient *client;

static gboolean log_in(const SmewLogin *job, SmewServer *server, GError **error)
{
    static SmewLogin login;
    g_autoptr(json_object) packed = smew_message_pack(&SmewLogin_layout, job, NULL);
    for (size_t i = 0; clients[i] != NULL; i++)
        if (g_str_equal(clients[i]->engine, job->engine))
            client = clients[i];
    return smew_message_unpack(&SmewLogin_layout, packed, NULL, &login, error) &&
           client->log_in(&login, server, error);
}

static gboolean list(G_GNUC_UNUSED const SmewNothing *job, SmewListing *reply, GError **error)
{
    return (reply->tables = client->list(error)) != NULL;
}

static gboolean describe(const SmewDescribeJob *job, SmewDescribed *reply, GError **error)
{
    return (reply->facts = client->describe(job, error)) != NULL;
}

static gboolean fetch(const SmewFetchJob *job, SmewFetched *reply, GError **error)
{
    g_auto(SmewOutlet) outlet = smew_outlet_open(job);
    if (!smew_allowed_check(client, job->query.calls, error) ||
        (reply->columns = client->fetch(job, &outlet, error)) == NULL)
        return FALSE;
    smew_outlet_finish(&outlet, reply);
    return TRUE;
}

const SmewHandler smew_client_handlers[] = {
    SMEW_HANDLER(log_in, log_in),
    SMEW_HANDLER(list_tables, list),
    SMEW_HANDLER(describe_tables, describe),
    SMEW_HANDLER(fetch, fetch),
    {0},
};
