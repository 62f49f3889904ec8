/* server.c: civetweb's threads have small stacks, so each request is answered on a thread of its
 * own. Meanwhile civetweb's thread watches for the client to go away, or the server to stop. */
#include "doors/http/server.h"

#include "base/error.h"
#include "doors/http/exchange.h"
#include "os/files.h"

#include <arpa/inet.h>
#include <poll.h>
#include <sys/eventfd.h>

/* Twice the calls that may be under way, so that a busy server can still say so. */
#define CONNECTIONS "64"
#define SILENCE_MS "20000"
enum { LAST_WORDS_MS = 2000 };

static struct {
    SmewApp *app;
    const char *token;
    SmewTask *life;  /* cancelled to stop */
    GRWLock serving; /* each request holds it to read */
} server;

typedef struct {
    SmewExchange *exchange;
    int done; /* an eventfd */
} Work;

static gboolean is_connection(int fd, const struct mg_request_info *info)
{
    struct sockaddr_in local = {0}, peer = {0};
    return getpeername(fd, &peer, &(socklen_t){sizeof peer}) == 0 && peer.sin_family == AF_INET &&
           ntohs(peer.sin_port) == info->remote_port &&
           peer.sin_addr.s_addr == inet_addr(info->remote_addr) &&
           getsockname(fd, &local, &(socklen_t){sizeof local}) == 0 &&
           ntohs(local.sin_port) == info->server_port;
}

/* civetweb keeps the descriptor to itself. -1 when the connection has been reset already. */
static int socket_of(const struct mg_request_info *info)
{
    g_autoptr(GDir) open_files = g_dir_open("/proc/self/fd", 0, NULL);
    for (const char *name; open_files != NULL && (name = g_dir_read_name(open_files)) != NULL;)
        if (is_connection(atoi(name), info))
            return atoi(name);
    return -1;
}

static gpointer answer(gpointer data)
{
    Work *work = data;
    SmewExchange *exchange = work->exchange;
    if (smew_exchange_guard(exchange) && smew_exchange_read_body(exchange) &&
        (exchange->route->is_public || exchange->route->admits_itself || smew_http_admit(exchange)))
        exchange->route->handle(exchange);
    smew_exchange_finish(exchange);
    eventfd_write(work->done, 1);
    return NULL;
}

static void watch(const Work *work, int socket)
{
    enum { DONE, STOP, CLIENT };
    SmewTask *task = work->exchange->call->access.task;
    struct pollfd ready[] = {[DONE] = {work->done, POLLIN, 0},
                             [STOP] = {smew_task_fd(server.life), POLLIN, 0},
                             [CLIENT] = {socket, POLLRDHUP, 0}};
    while (!ready[DONE].revents && !ready[STOP].revents) {
        if (poll(ready, G_N_ELEMENTS(ready), -1) <= 0 || !ready[CLIENT].revents)
            continue;
        ready[CLIENT].fd = -1;
        if (!g_atomic_int_get(&work->exchange->outlives_client))
            smew_task_cancel(task);
    }
    smew_task_cancel(task);
    /* A client that neither sends nor reads must not hold up the stop. */
    if (poll(ready, 1, LAST_WORDS_MS) == 0)
        shutdown(socket, SHUT_RDWR);
}

static void serve(struct mg_connection *connection)
{
    g_autoptr(SmewExchange) exchange = smew_exchange_new(connection, server.app, server.token);
    int socket = socket_of(exchange->info);
    g_auto(SmewFd) done = socket >= 0 ? eventfd(0, EFD_CLOEXEC) : -1;
    Work work = {exchange, done};
    GThread *thread = done >= 0 ? g_thread_try_new("request", answer, &work, NULL) : NULL;
    if (thread == NULL) {
        smew_exchange_refuse(exchange, 503, "http/busy",
                             "The system has no thread or descriptor to spare. Try again.");
        return;
    }
    watch(&work, socket);
    g_thread_join(thread);
}

static int begin_request(struct mg_connection *connection)
{
    /* smew_server_stop() keeps the lock for good. */
    if (!g_rw_lock_reader_trylock(&server.serving))
        return -1;
    if (smew_task_check(server.life, NULL))
        serve(connection);
    g_rw_lock_reader_unlock(&server.serving);
    /* Any status. civetweb then drains the rest of the body, so a refusal is not lost to a reset.
     */
    return 200;
}

int smew_server_start(SmewApp *app, int port, const char *token, GError **error)
{
    server.app = app;
    server.token = token;
    server.life = smew_task_new(NULL, NULL);
    g_autofree char *address = g_strdup_printf("127.0.0.1:%d", port);
    const char *options[] = {"listening_ports",    address,       "num_threads",
                             CONNECTIONS,          "tcp_nodelay", "1",
                             "request_timeout_ms", SILENCE_MS,    NULL};
    mg_init_library(0);
    struct mg_context *context =
        mg_start(&(struct mg_callbacks){.begin_request = begin_request}, NULL, options);
    struct mg_server_port bound;
    if (context != NULL && mg_get_server_ports(context, 1, &bound) == 1)
        return bound.port;
    smew_fail(error, SMEW_ERROR_INPUT,
              "Port %d is in use, or not allowed. Choose another with --port; 0 takes any.", port);
    return -1;
}

/* Not mg_stop(), which sleeps for up to two seconds: the listener ends with the process. */
void smew_server_stop(void)
{
    smew_task_cancel(server.life);
    g_rw_lock_writer_lock(&server.serving);
}
