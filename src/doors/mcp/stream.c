#include "doors/mcp/stream.h"

#include "doors/mcp/flights.h"
#include "doors/mcp/methods.h"
#include "os/files.h"

#include <poll.h>

/* The official client waits two seconds for a server to leave before it sends a signal. */
enum { MAX_RUNNING = 16, MAX_UNANSWERED = 256, GRACE_MS = 1500, GRACE_STEP_MS = 5 };

struct SmewMcpStream {
    SmewApp *app;
    GString *line;
    gboolean line_is_too_long;
    GThreadPool *threads;
    SmewMcpFlights flights;
    GMutex output_lock;
    int output, output_failed;
};

typedef struct {
    SmewMcpStream *stream;
    SmewMcpRequest request;
    const SmewMcpMethod *method;
    SmewTask *task;
    SmewMcpFlight *flight;
} Job;

/* Moves `message`. The caller holds the output's lock. */
static void write_message(SmewMcpStream *stream, json_object *message)
{
    g_autofree char *line = g_strconcat(smew_json_print(message), "\n", NULL);
    json_object_put(message);
    if (!smew_fd_write(stream->output, line, strlen(line))) {
        g_atomic_int_set(&stream->output_failed, TRUE);
        smew_mcp_flights_stop(&stream->flights);
    }
}

static void send_message(SmewMcpStream *stream, json_object *message)
{
    g_mutex_lock(&stream->output_lock);
    write_message(stream, message);
    g_mutex_unlock(&stream->output_lock);
}

/* This thread also keeps the query's time limit, so it never waits for a client that is behind. */
static void send_progress(const char *activity, double fraction, gpointer data)
{
    Job *job = data;
    SmewMcpStream *stream = job->stream;
    g_autoptr(json_object) report = smew_mcp_progress(&job->request, activity, fraction);
    if (report == NULL || !smew_task_check(job->task, NULL) ||
        !g_mutex_trylock(&stream->output_lock))
        return;
    if (poll(&(struct pollfd){stream->output, POLLOUT, 0}, 1, 0) == 1)
        write_message(stream, g_steal_pointer(&report));
    g_mutex_unlock(&stream->output_lock);
}

static void run_job(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    Job *job = data;
    SmewCall *call = smew_app_begin(job->stream->app, job->task);
    g_autoptr(json_object) response = smew_mcp_answer(job->method, &job->request, call);
    smew_call_end(call);
    if (smew_mcp_flight_end(&job->stream->flights, job->flight))
        send_message(job->stream, g_steal_pointer(&response));
    smew_task_free(job->task);
    smew_mcp_request_clear(&job->request);
    g_free(job);
}

/* Empties `request` if it takes it. */
static gboolean start_job(SmewMcpStream *stream, SmewMcpRequest *request, GError **error)
{
    const SmewMcpMethod *method = smew_mcp_method_find(request, error);
    if (method == NULL)
        return FALSE;
    if (method->is_slow && smew_mcp_flights_count(&stream->flights) >= MAX_UNANSWERED)
        return smew_mcp_fail(error, SMEW_MCP_INTERNAL_ERROR,
                             "%d calls are under way. Wait for their answers.", MAX_UNANSWERED);
    Job *job = g_new(Job, 1);
    *job = (Job){.stream = stream, .request = *request, .method = method};
    *request = (SmewMcpRequest){0};
    job->task = smew_task_new(smew_mcp_wants_progress(&job->request) ? send_progress : NULL, job);
    job->flight = smew_mcp_flight_begin(&stream->flights, NULL, &job->request, job->task);
    if (method->is_slow)
        g_thread_pool_push(stream->threads, job, NULL);
    else
        run_job(job, NULL);
    return TRUE;
}

static gboolean take_message(SmewMcpStream *stream, SmewMcpRequest *request, GError **error)
{
    if (stream->line_is_too_long)
        return smew_mcp_fail(error, SMEW_MCP_INVALID_REQUEST, "A message is at most %d MiB.",
                             SMEW_MCP_MAX_MESSAGE_BYTES >> 20);
    if (strspn(stream->line->str, " \t\r") == stream->line->len)
        return TRUE;
    if (!smew_mcp_request_parse(request, stream->line->str, stream->line->len, error))
        return FALSE;
    if (request->id != NULL)
        return start_job(stream, request, error);
    smew_mcp_flights_notify(&stream->flights, NULL, request);
    return TRUE;
}

static void end_line(SmewMcpStream *stream)
{
    g_auto(SmewMcpRequest) request = {0};
    g_autoptr(GError) error = NULL;
    if (!take_message(stream, &request, &error))
        send_message(stream, smew_mcp_refusal(&request, error));
    /* A new buffer, so that one long line is not paid for while idle. */
    g_string_free(stream->line, TRUE);
    stream->line = g_string_new(NULL);
    stream->line_is_too_long = FALSE;
}

SmewMcpStream *smew_mcp_stream_new(SmewApp *app, int output)
{
    SmewMcpStream *stream = g_new(SmewMcpStream, 1);
    *stream = (SmewMcpStream){.app = app, .output = output, .line = g_string_new(NULL)};
    stream->threads = g_thread_pool_new(run_job, NULL, MAX_RUNNING, FALSE, NULL);
    return stream;
}

gboolean smew_mcp_stream_feed(SmewMcpStream *stream, const char *bytes, size_t length)
{
    for (const char *end = bytes + length; bytes < end;) {
        const char *line_end = memchr(bytes, '\n', end - bytes);
        size_t taken = (line_end ? line_end : end) - bytes;
        stream->line_is_too_long |= stream->line->len + taken > SMEW_MCP_MAX_MESSAGE_BYTES;
        if (!stream->line_is_too_long)
            g_string_append_len(stream->line, bytes, taken);
        if (line_end == NULL)
            break;
        end_line(stream);
        bytes = line_end + 1;
    }
    return !g_atomic_int_get(&stream->output_failed);
}

void smew_mcp_stream_finish(SmewMcpStream *stream)
{
    end_line(stream);
    /* With no events asked for, poll() reports only that the reader has gone. */
    struct pollfd reader = {.fd = stream->output};
    gint64 deadline = g_get_monotonic_time() + GRACE_MS * G_TIME_SPAN_MILLISECOND;
    while (smew_mcp_flights_count(&stream->flights) > 0 && g_get_monotonic_time() < deadline)
        if (poll(&reader, 1, GRACE_STEP_MS) != 0)
            return;
}

void smew_mcp_stream_free(SmewMcpStream *stream)
{
    if (stream == NULL)
        return;
    smew_mcp_flights_stop(&stream->flights);
    g_thread_pool_free(stream->threads, FALSE, TRUE);
    g_string_free(stream->line, TRUE);
    g_free(stream);
}
