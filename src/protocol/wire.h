/* wire.h: the messages between the host and a worker, over a Unix stream socket.
 * A message is a JSON object, then optional bytes, then optional descriptors. */
#pragma once
#include "base/json.h"
#include "os/process.h"

/* Neither side takes a larger message. */
#define SMEW_WIRE_MAX_BYTES ((size_t)256 * 1024 * 1024)

/* Where a template finds its socket, and how a worker exits when it has no memory left. */
enum { SMEW_WIRE_TEMPLATE_FD = SMEW_PROCESS_SOCKET_FD, SMEW_EXIT_MEMORY = 86 };

typedef struct {
    json_object *json;
    GBytes *payload; /* NULL when there is none; a NUL follows its last byte */
    GArray *fds;     /* of int; NULL when there are none */
} SmewPacket;

/* Frees the parts, and closes the descriptors. */
void smew_packet_clear(SmewPacket *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewPacket, smew_packet_clear)

/* Called whenever the socket is not ready for `events`. FALSE gives up. */
typedef gboolean (*SmewWireWait)(int socket, short events, gpointer data);

typedef struct {
    int socket;
    SmewWireWait wait; /* NULL blocks */
    gpointer data;
} SmewWire;

/* Borrows everything. FALSE when the other side is gone or `wait` gave up. */
gboolean smew_wire_send(const SmewWire *wire, json_object *json, const void *payload, size_t length,
                        const GArray *fds);

/* Fills a zeroed `message`. FALSE too for one that is malformed or carries more than `max_fds`. */
gboolean smew_wire_receive(const SmewWire *wire, guint max_fds, SmewPacket *message);
