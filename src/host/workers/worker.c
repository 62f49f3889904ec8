/* worker.c: the host's end of sandbox/serve.c. Nothing that a worker sends is trusted. */
#include "host/workers/worker.h"

#include "os/files.h"
#include "protocol/wire.h"
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_US = 250000, EXIT_WAIT_MS = 5000, WIND_DOWN_US = 1500000 };

struct SmewWorker {
    int socket; /* -1 once it has ended */
    int lifeline;
    char *scratch_dir;
    gint64 memory_mb;
    gpointer holdings;
    GDestroyNotify free_holdings;
};

typedef struct {
    const SmewRequest *request;
    gint64 deadline, next_tick;
    double fraction;
    GError *stop; /* why the host gave up */
} Exchange;

SmewWorker *smew_worker_new(int socket, int lifeline, char *scratch_dir, gint64 memory_mb)
{
    SmewWorker *worker = g_new(SmewWorker, 1);
    *worker = (SmewWorker){socket, lifeline, scratch_dir, memory_mb, NULL, NULL};
    return worker;
}

void smew_worker_free(SmewWorker *worker)
{
    if (worker == NULL)
        return;
    smew_fd_close(worker->lifeline);
    smew_fd_close(worker->socket);
    if (worker->holdings != NULL)
        worker->free_holdings(worker->holdings);
    g_free(worker->scratch_dir);
    g_free(worker);
}

void smew_worker_set_holdings(SmewWorker *worker, gpointer holdings, GDestroyNotify free_holdings)
{
    worker->holdings = holdings;
    worker->free_holdings = free_holdings;
}

gpointer smew_worker_holdings(SmewWorker *worker)
{
    return worker->holdings;
}

gboolean smew_worker_is_alive(SmewWorker *worker)
{
    /* Between jobs a worker says nothing, so any event is its end. */
    return worker->socket >= 0 && poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, 0) == 0;
}

const char *smew_worker_scratch(SmewWorker *worker)
{
    return worker->scratch_dir;
}

/* Has the worker killed, and gives its wait status; 0 if that never came. */
static int end(SmewWorker *worker)
{
    int status = 0;
    shutdown(worker->lifeline, SHUT_WR);
    if (poll(&(struct pollfd){worker->lifeline, POLLIN, 0}, 1, EXIT_WAIT_MS) != 1 ||
        read(worker->lifeline, &status, sizeof status) != sizeof status)
        status = 0;
    smew_fd_close(g_steal_fd(&worker->socket));
    return status;
}

void smew_worker_end(SmewWorker *worker)
{
    end(worker);
}

/* Tells the job to stop, and drops what it still sends, until the worker has left. */
static void wind_down(const SmewWorker *worker)
{
    char dropped[1 << 14];
    gint64 until = g_get_monotonic_time() + WIND_DOWN_US;
    shutdown(worker->socket, SHUT_WR);
    for (gint64 left; (left = until - g_get_monotonic_time()) > 0;)
        if (poll(&(struct pollfd){worker->socket, POLLIN, 0}, 1, (int)(left / 1000) + 1) == 1 &&
            read(worker->socket, dropped, sizeof dropped) <= 0)
            return;
}

static gboolean may_go_on(Exchange *exchange)
{
    const SmewRequest *request = exchange->request;
    gint64 now = g_get_monotonic_time();
    if (!smew_task_check(request->task, &exchange->stop))
        return FALSE;
    if (exchange->deadline != 0 && now >= exchange->deadline)
        return smew_fail(&exchange->stop, SMEW_ERROR_QUERY_TIMEOUT,
                         "%s passed the time limit, and was stopped. Ask for less work, or have "
                         "the operator raise timeout_s.",
                         request->activity ? request->activity : "The query");
    if (now >= exchange->next_tick) {
        exchange->next_tick = now + TICK_US;
        smew_task_progress(request->task, request->activity ? request->activity : "Working",
                           exchange->fraction);
    }
    return TRUE;
}

static gboolean wait_for(int socket, short events, gpointer data)
{
    Exchange *exchange = data;
    const SmewRequest *request = exchange->request;
    struct pollfd watched[] = {{socket, events, 0}, {smew_task_fd(request->task), POLLIN, 0}};
    while (may_go_on(exchange)) {
        gint64 until =
            MIN(exchange->next_tick, exchange->deadline ? exchange->deadline : G_MAXINT64);
        int timeout_ms = (int)(MAX(until - g_get_monotonic_time(), 0) / 1000 + 1);
        if (poll(watched, G_N_ELEMENTS(watched), timeout_ms) > 0 && watched[0].revents)
            return TRUE;
    }
    return FALSE;
}

static void run_meanwhile(Exchange *exchange)
{
    const SmewMeanwhile *meanwhile = &exchange->request->meanwhile;
    gint64 began = g_get_monotonic_time();
    if (meanwhile->run != NULL)
        meanwhile->run(meanwhile->data);
    if (exchange->deadline != 0)
        exchange->deadline += g_get_monotonic_time() - began;
}

/* Reads up to the job's last message, which it leaves in `last`. */
static gboolean receive_outcome(const SmewWire *wire, Exchange *exchange, SmewPacket *last)
{
    const SmewRequest *request = exchange->request;
    while (smew_wire_receive(wire, 0, last)) {
        if (smew_json_get(last->json, "reply") || smew_json_get(last->json, "error"))
            return TRUE;
        if (smew_json_get(last->json, "progress"))
            exchange->fraction = CLAMP(smew_json_int(last->json, "progress", 0), 0, 1000) / 1000.0;
        if (last->payload != NULL && request->sink != NULL &&
            !request->sink(g_bytes_get_data(last->payload, NULL), g_bytes_get_size(last->payload),
                           request->sink_data, &exchange->stop))
            return FALSE;
        smew_packet_clear(last);
        if (!may_go_on(exchange))
            return FALSE;
    }
    return FALSE;
}

static void fail_for_memory(const SmewWorker *worker, const SmewRequest *request, GError **error)
{
    smew_fail(error, SMEW_ERROR_QUERY_MEMORY,
              "%s needed more than %ld MB of memory, and was stopped. Ask for less at once, or "
              "have the operator raise memory_mb.",
              request->activity ? request->activity : "The query", worker->memory_mb);
}

static void explain_end(SmewWorker *worker, const SmewRequest *request, GError **error)
{
    int status = end(worker);
    if (WIFEXITED(status) && WEXITSTATUS(status) == SMEW_EXIT_MEMORY)
        fail_for_memory(worker, request, error);
    else
        smew_fail(
            error, SMEW_ERROR_QUERY_CRASHED,
            "%s ended the worker (%s). Nothing was changed, and the next call gets a new one.",
            request->activity ? request->activity : "The query",
            WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "no reason given");
}

static gboolean send_job(const SmewWire *wire, const SmewRequest *request)
{
    const SmewJob *job = &request->job;
    const char *payload = NULL;
    g_autoptr(json_object) json = json_object_new_object();
    smew_json_set_text(json, "job", job->kind->name);
    smew_json_set_bool(json, "followed", smew_task_is_followed(request->task));
    smew_json_set(json, "asked", smew_message_pack(job->kind->asks, job->asked, &payload));
    return smew_wire_send(wire, json, payload, payload ? strlen(payload) : 0, request->fds);
}

/* A worker that breaks the protocol may have been taken over, so it gets no further job. */
static gboolean fail_for_nonsense(SmewWorker *worker, const GError *cause, GError **error)
{
    end(worker);
    return smew_fail(error, SMEW_ERROR_QUERY_CRASHED,
                     "The worker's reply was malformed, so it was ended: %s",
                     cause ? cause->message : "no such error code.");
}

static gboolean take_failure(SmewWorker *worker, const SmewRequest *request, json_object *json,
                             GError **error)
{
    g_auto(SmewFailure) failure = {0};
    g_autoptr(GError) cause = NULL;
    if (!smew_message_unpack(&SmewFailure_layout, json, NULL, &failure, &cause) ||
        failure.code >= SMEW_ERROR_COUNT)
        return fail_for_nonsense(worker, cause, error);
    /* The engine's own advice is to change settings that a query may not touch. */
    if (failure.code == SMEW_ERROR_QUERY_MEMORY)
        fail_for_memory(worker, request, error);
    else
        smew_fail(error, failure.code, "%s", failure.message);
    return FALSE;
}

static gboolean take_reply(SmewWorker *worker, const SmewJob *job, json_object *json,
                           GError **error)
{
    const SmewLayout *layout = job->kind->gives;
    g_autofree void *dropped = job->reply ? NULL : g_malloc0(layout->size);
    void *reply = job->reply ? job->reply : dropped;
    g_autoptr(GError) cause = NULL;
    gboolean is_sound = smew_message_unpack(layout, json, NULL, reply, &cause);
    if (!is_sound || dropped != NULL)
        smew_message_clear(layout, reply);
    return is_sound || fail_for_nonsense(worker, cause, error);
}

gboolean smew_worker_ask(SmewWorker *worker, const SmewRequest *request, GError **error)
{
    Exchange exchange = {request, request->deadline, g_get_monotonic_time() + TICK_US, -1, NULL};
    const SmewWire wire = {worker->socket, wait_for, &exchange};
    g_auto(SmewPacket) last = {0};
    gboolean is_sent = may_go_on(&exchange) && send_job(&wire, request);
    if (is_sent)
        run_meanwhile(&exchange);
    if (!is_sent || !receive_outcome(&wire, &exchange, &last)) {
        if (exchange.stop != NULL && request->winds_down)
            wind_down(worker);
        if (exchange.stop == NULL)
            explain_end(worker, request, &exchange.stop);
        else
            end(worker);
        g_propagate_error(error, exchange.stop);
        return FALSE;
    }
    json_object *failure = smew_json_get(last.json, "error");
    return failure ? take_failure(worker, request, failure, error)
                   : take_reply(worker, &request->job, smew_json_get(last.json, "reply"), error);
}
