#include "host/ask/model/client.h"

#include "os/library.h"
#include "os/trust.h"
#include <curl/curl.h>

/* As macros, they could not be members of `lib`. */
#undef curl_easy_getinfo
#undef curl_easy_setopt

enum {
    CONNECT_TIMEOUT_S = 15,
    /* A stream of keep-alive comments is never silent, so the whole has a limit too. */
    TIMEOUTS_PER_EXCHANGE = 10,
    MAX_KEPT_BYTES = 4 * 1024 * 1024,
    MAX_HEADERS = 200,
};

#define EACH_FUNCTION(X)                                                                           \
    X(curl_global_init)                                                                            \
    X(curl_getdate)                                                                                \
    X(curl_slist_append)                                                                           \
    X(curl_slist_free_all)                                                                         \
    X(curl_easy_init)                                                                              \
    X(curl_easy_setopt)                                                                            \
    X(curl_easy_getinfo)                                                                           \
    X(curl_easy_strerror)                                                                          \
    X(curl_easy_cleanup)                                                                           \
    X(curl_multi_init)                                                                             \
    X(curl_multi_add_handle)                                                                       \
    X(curl_multi_perform)                                                                          \
    X(curl_multi_poll)                                                                             \
    X(curl_multi_info_read)                                                                        \
    X(curl_multi_remove_handle)                                                                    \
    X(curl_multi_cleanup)

static struct {
    EACH_FUNCTION(SMEW_LIBRARY_MEMBER)
} lib;

struct SmewClient {
    CURLM *multi;
};

typedef struct {
    const SmewClientRequest *request;
    SmewClientResponse *response;
    CURL *easy;
    gint64 last_heard;
    GError *refusal; /* from on_body */
    char detail[CURL_ERROR_SIZE];
} Exchange;

/* Gives NULL, or what went wrong. */
static gpointer load_curl(G_GNUC_UNUSED gpointer unused)
{
    g_autoptr(GError) error = NULL;
    if (!smew_library_load("libcurl.so.4", EACH_FUNCTION(SMEW_LIBRARY_NAME), &lib, &error))
        return g_strdup(error->message);
    return lib.curl_global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? NULL : "it did not start";
}

SmewClient *smew_client_new(GError **error)
{
    static GOnce once = G_ONCE_INIT;
    const char *problem = g_once(&once, load_curl, NULL);
    if (problem != NULL)
        return smew_fail_null(error, SMEW_ERROR_SERVICE_MISSING,
                              "Reaching a model takes libcurl (%s). Install the package libcurl4.",
                              problem);
    SmewClient *client = g_new(SmewClient, 1);
    client->multi = lib.curl_multi_init();
    return client;
}

void smew_client_free(SmewClient *client)
{
    if (client != NULL)
        lib.curl_multi_cleanup(client->multi);
    g_free(client);
}

void smew_client_response_clear(SmewClientResponse *response)
{
    g_clear_pointer(&response->headers, g_hash_table_unref);
    if (response->body != NULL)
        g_string_free(g_steal_pointer(&response->body), TRUE);
}

static size_t take_header(char *line, G_GNUC_UNUSED size_t one, size_t length, void *data)
{
    Exchange *exchange = data;
    GHashTable *headers = exchange->response->headers;
    const char *colon = memchr(line, ':', length);
    if (colon != NULL && g_hash_table_size(headers) < MAX_HEADERS)
        g_hash_table_insert(headers, g_ascii_strdown(line, colon - line),
                            g_strstrip(g_strndup(colon + 1, line + length - colon - 1)));
    exchange->last_heard = g_get_monotonic_time();
    return length;
}

static size_t take_body(char *bytes, G_GNUC_UNUSED size_t one, size_t length, void *data)
{
    Exchange *exchange = data;
    const SmewClientRequest *request = exchange->request;
    SmewClientResponse *response = exchange->response;
    lib.curl_easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &response->status);
    if (request->on_body == NULL || response->status / 100 != 2)
        g_string_append_len(response->body, bytes,
                            MIN(length, MAX_KEPT_BYTES - response->body->len));
    else if (!request->on_body(bytes, length, request->data, &exchange->refusal))
        return 0;
    exchange->last_heard = g_get_monotonic_time();
    return length;
}

static void configure(Exchange *exchange, struct curl_slist *headers)
{
    const SmewClientRequest *request = exchange->request;
    CURL *easy = exchange->easy;
    lib.curl_easy_setopt(easy, CURLOPT_URL, request->url);
    lib.curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    lib.curl_easy_setopt(easy, CURLOPT_USERAGENT, "smew/" SMEW_VERSION);
    lib.curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    lib.curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_TIMEOUT_S);
    lib.curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, exchange->detail);
    lib.curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, take_header);
    lib.curl_easy_setopt(easy, CURLOPT_HEADERDATA, exchange);
    lib.curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, take_body);
    lib.curl_easy_setopt(easy, CURLOPT_WRITEDATA, exchange);
    g_autofree char *authorities = smew_trust_file();
    if (authorities != NULL)
        lib.curl_easy_setopt(easy, CURLOPT_CAINFO, authorities);
    if (request->is_local)
        lib.curl_easy_setopt(easy, CURLOPT_NOPROXY, "*");
    if (request->body != NULL)
        lib.curl_easy_setopt(easy, CURLOPT_POSTFIELDS, request->body);
}

static gboolean conclude(Exchange *exchange, CURLcode code, GError **error)
{
    if (exchange->refusal != NULL) {
        g_propagate_error(error, g_steal_pointer(&exchange->refusal));
        return FALSE;
    }
    if (code == CURLE_OK)
        return TRUE;
    exchange->response->is_final = code == CURLE_PEER_FAILED_VERIFICATION;
    return smew_fail(error, SMEW_ERROR_MODEL, "%s: %s.",
                     exchange->response->status ? "The model's answer broke off"
                                                : "The model could not be reached",
                     *exchange->detail ? exchange->detail : lib.curl_easy_strerror(code));
}

static gboolean drive(CURLM *multi, Exchange *exchange, GError **error)
{
    const SmewClientRequest *request = exchange->request;
    gint64 patience = request->timeout_s * G_USEC_PER_SEC;
    gint64 deadline = g_get_monotonic_time() + TIMEOUTS_PER_EXCHANGE * patience;
    struct curl_waitfd cancelled = {.fd = smew_task_fd(request->task), .events = CURL_WAIT_POLLIN};
    while (smew_task_check(request->task, error)) {
        int count = 0;
        lib.curl_multi_perform(multi, &count);
        lib.curl_easy_getinfo(exchange->easy, CURLINFO_RESPONSE_CODE, &exchange->response->status);
        const CURLMsg *done = lib.curl_multi_info_read(multi, &count);
        if (done != NULL)
            return conclude(exchange, done->data.result, error);

        gint64 now = g_get_monotonic_time();
        exchange->response->is_final = now > MIN(deadline, exchange->last_heard + patience);
        if (exchange->response->is_final)
            return smew_fail(error, SMEW_ERROR_MODEL,
                             "The model %s %ld s. If it is only slow, raise model_timeout_s.",
                             now > deadline ? "had not finished after" : "sent nothing for",
                             request->timeout_s * (now > deadline ? TIMEOUTS_PER_EXCHANGE : 1));
        smew_task_progress(request->task, "Waiting for the model", -1);
        lib.curl_multi_poll(multi, &cancelled, cancelled.fd >= 0, 250, NULL);
    }
    exchange->response->is_final = TRUE;
    return FALSE;
}

gboolean smew_client_send(SmewClient *client, const SmewClientRequest *request,
                          SmewClientResponse *response, GError **error)
{
    response->headers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    response->body = g_string_new(NULL);
    /* Small servers leave "Expect: 100-continue" unanswered, which costs a second. */
    struct curl_slist *headers = lib.curl_slist_append(NULL, "Expect:");
    for (const char *const *header = request->headers; *header; header++)
        headers = lib.curl_slist_append(headers, *header);

    Exchange exchange = {.request = request,
                         .response = response,
                         .easy = lib.curl_easy_init(),
                         .last_heard = g_get_monotonic_time()};
    configure(&exchange, headers);
    lib.curl_multi_add_handle(client->multi, exchange.easy);
    gboolean done = drive(client->multi, &exchange, error);
    lib.curl_multi_remove_handle(client->multi, exchange.easy);
    lib.curl_easy_cleanup(exchange.easy);
    lib.curl_slist_free_all(headers);
    g_clear_error(&exchange.refusal);
    return done;
}

/* A header that is one number, times `scale`; negative otherwise. */
static gint64 number_in(const char *text, double scale)
{
    char *end = NULL;
    double value = text && g_ascii_isdigit(*text) ? g_ascii_strtod(text, &end) : -1;
    return end != NULL && *end == '\0' ? (gint64)MIN(value * scale, G_MAXINT32) : -1;
}

gint64 smew_client_retry_after(const SmewClientResponse *response)
{
    const char *after = g_hash_table_lookup(response->headers, "retry-after");
    gint64 wait_ms = number_in(g_hash_table_lookup(response->headers, "retry-after-ms"), 1);
    if (wait_ms < 0)
        wait_ms = number_in(after, 1000);
    time_t date = wait_ms < 0 && after != NULL ? lib.curl_getdate(after, NULL) : -1;
    return date < 0 ? wait_ms : MAX(0, (gint64)date * 1000 - g_get_real_time() / 1000);
}
