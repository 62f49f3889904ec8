#include "doors/mcp/flights.h"

struct SmewMcpFlight {
    char *key;
    SmewTask *task;
    gboolean withdrawn;
};

/* As JSON, the ids 7 and "7" differ. */
static char *key_of(const char *client, json_object *id)
{
    return g_strconcat(smew_json_print(id), "\n", client, NULL);
}

SmewMcpFlight *smew_mcp_flight_begin(SmewMcpFlights *flights, const char *client,
                                     const SmewMcpRequest *request, SmewTask *task)
{
    SmewMcpFlight *flight = g_new(SmewMcpFlight, 1);
    *flight = (SmewMcpFlight){.key = key_of(client, request->id), .task = task};
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flights->lock);
    g_queue_push_tail(&flights->flights, flight);
    return flight;
}

gboolean smew_mcp_flight_end(SmewMcpFlights *flights, SmewMcpFlight *flight)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flights->lock);
    gboolean is_wanted = !flight->withdrawn;
    g_queue_remove(&flights->flights, flight);
    g_free(flight->key);
    g_free(flight);
    return is_wanted;
}

void smew_mcp_flights_notify(SmewMcpFlights *flights, const char *client,
                             const SmewMcpRequest *notification)
{
    if (!g_str_equal(notification->method, "notifications/cancelled"))
        return;
    g_autofree char *key = key_of(client, smew_json_get(notification->params, "requestId"));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flights->lock);
    SmewMcpFlight *found = NULL;
    for (GList *link = flights->flights.head; link != NULL; link = link->next) {
        if (!g_str_equal(((SmewMcpFlight *)link->data)->key, key))
            continue;
        /* Clients that keep no session share their ids. Never stop the wrong one's call. */
        if (found != NULL)
            return;
        found = link->data;
    }
    if (found != NULL) {
        found->withdrawn = TRUE;
        smew_task_cancel(found->task);
    }
}

void smew_mcp_flights_stop(SmewMcpFlights *flights)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flights->lock);
    for (GList *link = flights->flights.head; link != NULL; link = link->next)
        smew_task_cancel(((SmewMcpFlight *)link->data)->task);
}

guint smew_mcp_flights_count(SmewMcpFlights *flights)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&flights->lock);
    return flights->flights.length;
}
