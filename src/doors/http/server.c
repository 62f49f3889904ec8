/* server.c: libmicrohttpd gives each connection a thread, which asks for the reply's bytes. A
 * handler pushes them, so it runs on a second thread, while the first watches for the client to go
 * away or the server to stop. */
#include "doors/http/server.h"

#include "doors/http/exchange.h"
#include "os/files.h"
#include "os/library.h"

#include <microhttpd.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/eventfd.h>

/* Several times the calls that may be under way, so that a busy server can still say so. */
enum { CONNECTIONS = 128, SILENCE_S = 20, LAST_WORDS_S = 2, PIECE_BYTES = 1 << 15 };
/* A refused body up to this size is read and dropped, lest a reset lose the refusal. */
enum { DRAINED_BYTES = 64 << 20 };

/* It brings GnuTLS with it, which no other command should wait for. */
// clang-format off
#define EACH_FUNCTION(X) \
    X(MHD_start_daemon) X(MHD_stop_daemon) X(MHD_get_daemon_info) X(MHD_get_connection_info) \
    X(MHD_get_connection_values) X(MHD_set_connection_option) X(MHD_create_response_from_buffer) \
    X(MHD_create_response_from_callback) X(MHD_add_response_header) X(MHD_queue_response) \
    X(MHD_destroy_response)
// clang-format on

static struct {
    EACH_FUNCTION(SMEW_LIBRARY_MEMBER)
} lib;

static struct {
    SmewApp *app;
    const SmewRoute *const *parts;
    const char *token;
    struct MHD_Daemon *daemon;
    SmewTask *life; /* cancelled to stop */
    GMutex lock;
    GCond one_ended;
    int handlers; /* whose replies are not yet sent */
} server;

typedef struct {
    SmewExchange *exchange;
    struct MHD_Connection *connection;
    int socket; /* -1 once the client has gone */
    GThread *handler;
    SmewFd done; /* an eventfd, for the handler's end */
} Request;

static gpointer handle(gpointer data)
{
    Request *request = data;
    SmewExchange *exchange = request->exchange;
    if (exchange->route->is_public || exchange->route->admits_itself || smew_http_admit(exchange))
        exchange->route->handle(exchange);
    smew_exchange_finish(exchange);
    eventfd_write(request->done, 1);
    return NULL;
}

static void count_handlers(int change)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server.lock);
    server.handlers += change;
    g_cond_signal(&server.one_ended);
}

static void start_handler(Request *request)
{
    request->done = eventfd(0, EFD_CLOEXEC);
    if (request->done >= 0 &&
        (request->handler = g_thread_try_new("request", handle, request, NULL)))
        count_handlers(+1);
    else
        smew_exchange_refuse(request->exchange, 503, "http/busy",
                             "The system has no thread or descriptor to spare. Try again.");
}

static void wait_for(Request *request, int fd)
{
    enum { WANTED, STOP, CLIENT };
    SmewExchange *exchange = request->exchange;
    struct pollfd ready[] = {[WANTED] = {fd, POLLIN, 0},
                             [STOP] = {smew_task_fd(server.life), POLLIN, 0},
                             [CLIENT] = {request->socket, POLLRDHUP, 0}};
    while (!ready[WANTED].revents) {
        if (poll(ready, G_N_ELEMENTS(ready), -1) <= 0)
            continue;
        if (ready[STOP].revents ||
            (ready[CLIENT].revents && !g_atomic_int_get(&exchange->outlives_client)))
            smew_task_cancel(exchange->call->access.task);
        for (int i = STOP; i <= CLIENT; i++)
            ready[i].fd = ready[i].revents ? -1 : ready[i].fd;
    }
}

/* Time that the handler takes is not the client's silence. */
static void wait_patiently(Request *request, int fd)
{
    lib.MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT, 0U);
    wait_for(request, fd);
    lib.MHD_set_connection_option(request->connection, MHD_CONNECTION_OPTION_TIMEOUT,
                                  (unsigned)SILENCE_S);
}

static ssize_t give_piece(void *data, G_GNUC_UNUSED uint64_t position, char *buffer, size_t room)
{
    Request *request = data;
    wait_patiently(request, request->exchange->pieces[0]);
    ssize_t length = read(request->exchange->pieces[0], buffer, room);
    if (length > 0)
        return length;
    /* Without its last chunk, the client knows that the reply is not whole. */
    return request->exchange->is_broken ? MHD_CONTENT_READER_END_WITH_ERROR
                                        : MHD_CONTENT_READER_END_OF_STREAM;
}

static enum MHD_Result reply(Request *request)
{
    const SmewExchange *exchange = request->exchange;
    wait_patiently(request, exchange->answered);
    struct MHD_Response *response =
        exchange->whole
            ? lib.MHD_create_response_from_buffer(g_bytes_get_size(exchange->whole),
                                                  (void *)g_bytes_get_data(exchange->whole, NULL),
                                                  MHD_RESPMEM_PERSISTENT)
            : lib.MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, PIECE_BYTES, give_piece,
                                                    request, NULL);
    for (guint i = 0; response != NULL && i < exchange->headers->len; i += 2)
        lib.MHD_add_response_header(response, exchange->headers->pdata[i],
                                    exchange->headers->pdata[i + 1]);
    enum MHD_Result queued =
        lib.MHD_queue_response(request->connection, exchange->status, response);
    lib.MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result keep_header(void *headers, G_GNUC_UNUSED enum MHD_ValueKind kind,
                                   const char *name, const char *value)
{
    g_hash_table_insert(headers, g_ascii_strdown(name, -1), g_strdup(value));
    return MHD_YES;
}

static enum MHD_Result begin(struct MHD_Connection *connection, const char *path,
                             const char *method, void **state)
{
    SmewExchange *exchange =
        smew_task_check(server.life, NULL) ? smew_exchange_new(server.app, method, path) : NULL;
    if (exchange == NULL)
        return MHD_NO;
    Request *request = *state = g_new(Request, 1);
    *request = (Request){
        exchange, connection,
        lib.MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd,
        NULL, -1};
    lib.MHD_get_connection_values(connection, MHD_HEADER_KIND, keep_header,
                                  exchange->request_headers);
    const char *length = smew_http_header(exchange, "Content-Length");
    guint64 declared = length ? g_ascii_strtoull(length, NULL, 10) : 0;
    gboolean is_welcome = smew_exchange_guard(exchange, server.parts, server.token) &&
                          smew_exchange_allows(exchange, declared);
    return !is_welcome && (declared > DRAINED_BYTES || smew_http_header(exchange, "Expect"))
               ? reply(request)
               : MHD_YES;
}

/* Called for the head, for each piece of the body, and once more at its end. */
static enum MHD_Result go_on(G_GNUC_UNUSED void *unused, struct MHD_Connection *connection,
                             const char *path, const char *method,
                             G_GNUC_UNUSED const char *version, const char *upload, size_t *length,
                             void **state)
{
    Request *request = *state;
    if (request == NULL)
        return begin(connection, path, method, state);
    if (*length > 0) {
        smew_exchange_take(request->exchange, upload, *length);
        *length = 0;
        return MHD_YES;
    }
    if (!smew_http_has_answered(request->exchange))
        start_handler(request);
    return reply(request);
}

static void end(G_GNUC_UNUSED void *unused, G_GNUC_UNUSED struct MHD_Connection *connection,
                void **state, enum MHD_RequestTerminationCode how)
{
    Request *request = g_steal_pointer(state);
    if (request == NULL)
        return;
    SmewExchange *exchange = request->exchange;
    if (request->handler != NULL) {
        if (how != MHD_REQUEST_TERMINATED_COMPLETED_OK &&
            !g_atomic_int_get(&exchange->outlives_client))
            smew_task_cancel(exchange->call->access.task);
        shutdown(exchange->pieces[0], SHUT_RDWR);
        request->socket = -1;
        wait_for(request, request->done);
        g_thread_join(request->handler);
        count_handlers(-1);
    }
    smew_exchange_free(exchange);
    smew_fd_close(request->done);
    g_free(request);
}

int smew_server_start(SmewApp *app, const SmewRoute *const *parts, int port, const char *token,
                      GError **error)
{
    if (!smew_library_load("libmicrohttpd.so.12", EACH_FUNCTION(SMEW_LIBRARY_NAME), &lib, error)) {
        g_prefix_error(error, "smew serve needs libmicrohttpd: ");
        return -1;
    }
    server.app = app;
    server.parts = parts;
    server.token = token;
    server.life = smew_task_new(NULL, NULL);
    struct sockaddr_in address = {AF_INET, htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    server.daemon = lib.MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC, 0, NULL, NULL,
        go_on, NULL, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_CONNECTION_LIMIT,
        (unsigned)CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)SILENCE_S,
        MHD_OPTION_NOTIFY_COMPLETED, end, NULL, MHD_OPTION_END);
    if (server.daemon != NULL)
        return lib.MHD_get_daemon_info(server.daemon, MHD_DAEMON_INFO_BIND_PORT)->port;
    smew_fail(error, SMEW_ERROR_INPUT,
              "Port %d is in use, or not allowed. Choose another with --port; 0 takes any.", port);
    return -1;
}

void smew_server_stop(void)
{
    smew_task_cancel(server.life);
    /* A client that does not read must not hold up the stop. */
    gint64 until = g_get_monotonic_time() + LAST_WORDS_S * G_TIME_SPAN_SECOND;
    g_mutex_lock(&server.lock);
    while (server.handlers > 0 && g_cond_wait_until(&server.one_ended, &server.lock, until))
        continue;
    g_mutex_unlock(&server.lock);
    lib.MHD_stop_daemon(server.daemon);
}
