/* serve.c: a worker answers each job with any number of {data} and {progress} messages, and then
 * one {reply} or {error}. */
#include "sandbox/serve.h"

#include "sandbox/confine.h"
#include "sandbox/pages.h"
#include <poll.h>
#include <unistd.h>

enum { PROGRESS_EVERY_US = 200000, REST_AFTER_MS = 30, RELEASE_AFTER_MS = 300 };

static SmewGranted granted = {.memory_mb = 1024, .threads = 2};
static SmewWire host = {.socket = -1};
static GMutex sending;
static const GArray *job_fds;
static gboolean is_followed;

const SmewGranted *smew_granted(void)
{
    if (host.socket < 0)
        granted.scratch_dir = g_get_tmp_dir();
    return &granted;
}

int smew_job_descriptor(void)
{
    return job_fds ? g_array_index(job_fds, int, 0) : -1;
}

gboolean smew_job_is_followed(void)
{
    return is_followed;
}

int smew_job_stop_fd(void)
{
    return host.socket;
}

/* Moves `value`. */
static void send_to_host(const char *key, json_object *value, const void *payload, size_t length)
{
    g_autoptr(json_object) message = json_object_new_object();
    smew_json_set(message, key, value);
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sending);
    if (host.socket >= 0 && !smew_wire_send(&host, message, payload, length, NULL))
        _exit(SMEW_EXIT_MEMORY); /* the host is gone, or the reply is past what it takes */
}

void smew_job_send(const void *data, size_t length)
{
    send_to_host("data", json_object_new_boolean(TRUE), data, length);
}

void smew_job_progress(double fraction)
{
    static _Atomic gint64 last;
    gint64 now = g_get_monotonic_time();
    if (now - last < PROGRESS_EVERY_US)
        return;
    last = now;
    send_to_host("progress", json_object_new_int((int)(CLAMP(fraction, 0, 1) * 1000)), NULL, 0);
}

/* GLib logs a failed allocation and aborts. There is no memory left for a message. */
static void on_fatal_log(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level,
                         const char *message, G_GNUC_UNUSED gpointer data)
{
    if (strstr(message, "allocat") != NULL || strstr(message, "memory") != NULL)
        _exit(SMEW_EXIT_MEMORY);
}

static json_object *run_handler(const SmewProgram *program, const SmewHandler *handler,
                                const SmewPacket *packet, GError **error)
{
    const SmewJobKind *kind = handler->kind;
    if (program->make_way != NULL)
        program->make_way(kind);
    g_autofree void *asked = g_malloc0(kind->asks->size), *reply = g_malloc0(kind->gives->size);
    const char *payload = packet->payload ? g_bytes_get_data(packet->payload, NULL) : NULL;
    gboolean done = smew_message_unpack(kind->asks, smew_json_get(packet->json, "asked"), payload,
                                        asked, error) &&
                    handler->run(asked, reply, error);
    if (!done && program->make_way != NULL)
        program->make_way(NULL);
    json_object *packed = done ? smew_message_pack(kind->gives, reply, NULL) : NULL;
    smew_message_clear(kind->asks, asked);
    smew_message_clear(kind->gives, reply);
    return packed;
}

static json_object *run_job(const SmewProgram *program, const SmewPacket *packet, GError **error)
{
    for (const SmewHandler *const *list = program->handlers; *list != NULL; list++)
        for (const SmewHandler *handler = *list; handler->kind != NULL; handler++)
            if (smew_json_is(packet->json, "job", handler->kind->name))
                return run_handler(program, handler, packet, error);
    return smew_fail_null(error, SMEW_ERROR_QUERY_CRASHED,
                          "%s does not match this version of smew. Install smew again.",
                          program->name);
}

static json_object *pack_failure(const GError *error)
{
    const SmewFailure failure = {error && error->domain == SMEW_ERROR ? error->code
                                                                      : SMEW_ERROR_QUERY_FAILED,
                                 error ? error->message : "The job failed, and gave no reason."};
    return smew_message_pack(&SmewFailure_layout, &failure, NULL);
}

/* A line for each: its device, its inode and its path. They last as long as the worker. */
static void take_named(const char *lines)
{
    GArray *named = g_array_new(FALSE, FALSE, sizeof(SmewNamedFile));
    for (const char *end; (end = strchr(lines, '\n')) != NULL; lines = end + 1) {
        char *rest = NULL;
        SmewNamedFile file = {.device = g_ascii_strtoull(lines, &rest, 10)};
        file.inode = g_ascii_strtoull(rest, &rest, 10);
        file.path = g_strndup(rest + 1, end - rest - 1);
        g_array_append_val(named, file);
    }
    granted.named_count = named->len;
    granted.named = (SmewNamedFile *)g_array_free(named, FALSE);
}

static void take_grants(const SmewPacket *grants)
{
    if (grants->payload != NULL)
        take_named(g_bytes_get_data(grants->payload, NULL));
    granted.readable_count = smew_json_int(grants->json, "readable", 0);
    granted.writable_count = smew_json_int(grants->json, "writable", 0);
    granted.writable = (const int *)grants->fds->data + grants->fds->len - granted.writable_count;
    granted.readable = granted.writable - granted.readable_count;
    granted.scratch_dir = smew_json_text(grants->json, "scratch_dir");
    granted.timezone = smew_json_text(grants->json, "timezone");
    granted.memory_mb = smew_json_int(grants->json, "memory_mb", granted.memory_mb);
    granted.port = smew_json_int(grants->json, "port", 0);
    granted.threads = smew_json_int(grants->json, "threads", granted.threads);
}

void smew_serve(const SmewProgram *program, int socket, const SmewPacket *grants)
{
    g_autoptr(GError) broken = NULL;
    host.socket = socket;
    take_grants(grants);
    g_log_set_handler("GLib", G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_log, NULL);
    g_log_set_handler(NULL, G_LOG_LEVEL_ERROR | G_LOG_FLAG_FATAL, on_fatal_log, NULL);
    if (smew_confine(&granted, program->system_paths, &broken) && program->start != NULL)
        program->start(&broken);

    for (;;) {
        SmewPacket message = {0};
        g_autoptr(GError) error = NULL;
        if (!smew_wire_receive(&host, 1, &message))
            _exit(0);
        job_fds = message.fds;
        is_followed = smew_json_bool(message.json, "followed");
        json_object *reply = broken ? NULL : run_job(program, &message, &error);
        if (error != NULL && program->reword != NULL)
            program->reword(error);
        if (reply != NULL)
            send_to_host("reply", reply, NULL, 0);
        else
            send_to_host("error", pack_failure(broken ? broken : error), NULL, 0);
        smew_packet_clear(&message);
        struct pollfd next = {.fd = socket, .events = POLLIN};
        if (program->rest != NULL && poll(&next, 1, REST_AFTER_MS) == 0)
            program->rest();
        if (poll(&next, 1, RELEASE_AFTER_MS) == 0)
            smew_pages_release();
    }
}
