/* flights.h: the requests under way, so that a client can cancel one by its id.
 * Any thread may call. */
#pragma once
#include "doors/mcp/request.h"
#include "os/task.h"

/* Starts zeroed. */
typedef struct {
    GMutex lock;
    GQueue flights;
} SmewMcpFlights;

typedef struct SmewMcpFlight SmewMcpFlight;

/* `client` tells apart the ids of several clients, and may be NULL. `task` is borrowed. */
SmewMcpFlight *smew_mcp_flight_begin(SmewMcpFlights *flights, const char *client,
                                     const SmewMcpRequest *request, SmewTask *task);

/* Frees it. FALSE when the client cancelled it, and so must get no response. */
gboolean smew_mcp_flight_end(SmewMcpFlights *flights, SmewMcpFlight *flight);

/* Acts on notifications/cancelled, and ignores any other notification. */
void smew_mcp_flights_notify(SmewMcpFlights *flights, const char *client,
                             const SmewMcpRequest *notification);

/* Cancels every task. Their responses are still due. */
void smew_mcp_flights_stop(SmewMcpFlights *flights);

guint smew_mcp_flights_count(SmewMcpFlights *flights);
