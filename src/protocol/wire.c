/* wire.c: a header of three lengths, the JSON, the payload, then one byte for each batch of
 * descriptors. */
#include "protocol/wire.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { FDS_PER_BATCH = 250, MAX_DEPTH = 4100 };

typedef struct {
    guint32 json_bytes, payload_bytes, fd_count;
} Header;

typedef union {
    struct cmsghdr header;
    char room[CMSG_SPACE(FDS_PER_BATCH * sizeof(int))];
} Control;

void smew_packet_clear(SmewPacket *message)
{
    json_object_put(message->json);
    g_clear_pointer(&message->payload, g_bytes_unref);
    for (guint i = 0; message->fds != NULL && i < message->fds->len; i++)
        close(g_array_index(message->fds, int, i));
    g_clear_pointer(&message->fds, g_array_unref);
    message->json = NULL;
}

/* Moves all of the one buffer in `message`. Descriptors travel with a buffer of one byte. */
static gboolean transfer(const SmewWire *wire, short direction, struct msghdr *message)
{
    int flags = wire->wait ? MSG_DONTWAIT : 0;
    struct iovec *buffer = message->msg_iov;
    while (buffer->iov_len > 0) {
        ssize_t moved = direction == POLLOUT
                            ? sendmsg(wire->socket, message, flags | MSG_NOSIGNAL)
                            : recvmsg(wire->socket, message, flags | MSG_CMSG_CLOEXEC);
        if (moved > 0) {
            buffer->iov_base = (char *)buffer->iov_base + moved;
            buffer->iov_len -= moved;
        } else if (moved < 0 && errno == EAGAIN && wire->wait != NULL) {
            if (!wire->wait(wire->socket, direction, wire->data))
                return FALSE;
        } else if (moved == 0 || errno != EINTR) {
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean transfer_bytes(const SmewWire *wire, short direction, const void *data,
                               size_t length)
{
    struct iovec buffer = {(void *)data, length};
    return transfer(wire, direction, &(struct msghdr){.msg_iov = &buffer, .msg_iovlen = 1});
}

static gboolean send_fds(const SmewWire *wire, const int *fds, size_t count)
{
    Control control = {.room = {0}};
    control.header = (struct cmsghdr){.cmsg_len = CMSG_LEN(count * sizeof(int)),
                                      .cmsg_level = SOL_SOCKET,
                                      .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(&control.header), fds, count * sizeof(int));
    struct iovec buffer = {"", 1};
    return transfer(wire, POLLOUT,
                    &(struct msghdr){.msg_iov = &buffer,
                                     .msg_iovlen = 1,
                                     .msg_control = &control,
                                     .msg_controllen = CMSG_SPACE(count * sizeof(int))});
}

static gboolean receive_fds(const SmewWire *wire, GArray *fds)
{
    Control control;
    char byte = 0;
    struct iovec buffer = {&byte, 1};
    struct msghdr message = {.msg_iov = &buffer,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};
    if (!transfer(wire, POLLIN, &message) || message.msg_controllen == 0)
        return FALSE;
    g_array_append_vals(fds, CMSG_DATA(&control.header),
                        (control.header.cmsg_len - CMSG_LEN(0)) / sizeof(int));
    return !(message.msg_flags & MSG_CTRUNC);
}

gboolean smew_wire_send(const SmewWire *wire, json_object *json, const void *payload, size_t length,
                        const GArray *fds)
{
    const char *text = smew_json_print(json);
    Header header = {strlen(text), length, fds ? fds->len : 0};
    if (header.json_bytes + length > SMEW_WIRE_MAX_BYTES)
        return FALSE;
    /* One write, so that the other side wakes once. */
    g_autoptr(GString) start = g_string_new_len((const char *)&header, sizeof header);
    g_string_append_len(start, text, header.json_bytes);
    gboolean sent = transfer_bytes(wire, POLLOUT, start->str, start->len) &&
                    transfer_bytes(wire, POLLOUT, payload, length);
    for (guint i = 0; sent && i < header.fd_count; i += FDS_PER_BATCH)
        sent = send_fds(wire, &g_array_index(fds, int, i), MIN(header.fd_count - i, FDS_PER_BATCH));
    return sent;
}

gboolean smew_wire_receive(const SmewWire *wire, guint max_fds, SmewPacket *message)
{
    Header header = {0};
    if (!transfer_bytes(wire, POLLIN, &header, sizeof header) || header.fd_count > max_fds ||
        (size_t)header.json_bytes + header.payload_bytes > SMEW_WIRE_MAX_BYTES)
        return FALSE;
    g_autofree char *text = g_malloc(header.json_bytes + 1);
    if (!transfer_bytes(wire, POLLIN, text, header.json_bytes))
        return FALSE;
    message->json = smew_json_parse(text, header.json_bytes, MAX_DEPTH, NULL);
    if (!json_object_is_type(message->json, json_type_object))
        return FALSE;
    if (header.payload_bytes > 0) {
        char *payload = g_malloc(header.payload_bytes + 1);
        payload[header.payload_bytes] = '\0';
        message->payload = g_bytes_new_take(payload, header.payload_bytes);
        if (!transfer_bytes(wire, POLLIN, payload, header.payload_bytes))
            return FALSE;
    }
    if (header.fd_count > 0)
        message->fds = g_array_new(FALSE, FALSE, sizeof(int));
    while (message->fds != NULL && message->fds->len < header.fd_count)
        if (!receive_fds(wire, message->fds))
            return FALSE;
    return TRUE;
}
