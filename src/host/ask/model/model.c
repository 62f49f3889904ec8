#include "host/ask/model/model.h"
#include "base/text.h"
#include "host/ask/model/client.h"
#include "host/ask/model/endpoint.h"
#include "host/ask/model/refusal.h"

#include <poll.h>

enum {
    MAX_RETRIES = 2,
    MAX_ADAPTATIONS = 6,
    FIRST_WAIT_MS = 500,
    LONGEST_WAIT_MS = 60000,
    REACH_TIMEOUT_S = 10
};

struct SmewModel {
    const SmewSettings *settings;
    SmewTask *task;
    SmewEndpoint *endpoint;
    SmewClient *client;
    json_object *habits; /* what the provider has learnt from this server's refusals */
    int adaptations;
    gint64 input_tokens, output_tokens;
};

/* What to do after a failed attempt. */
typedef struct {
    enum { GIVE_UP, WAIT_AND_RETRY, SEND_ADAPTED } kind;
    gint64 wait_ms; /* negative when the provider named none */
} Next;

SmewModel *smew_model_open(const SmewSettings *settings, SmewTask *task, GError **error)
{
    g_autoptr(SmewModel) model = g_new(SmewModel, 1);
    *model = (SmewModel){.settings = settings, .task = task, .habits = json_object_new_object()};
    model->endpoint = smew_endpoint_new(settings, error);
    model->client = model->endpoint ? smew_client_new(error) : NULL;
    return model->client ? g_steal_pointer(&model) : NULL;
}

void smew_model_free(SmewModel *model)
{
    if (model == NULL)
        return;
    smew_client_free(model->client);
    smew_endpoint_free(model->endpoint);
    json_object_put(model->habits);
    g_free(model);
}

static SmewClientRequest request_to(const SmewModel *model, const char *url)
{
    return (SmewClientRequest){.url = url,
                               .is_local = model->endpoint->is_local,
                               .headers = (const char *const *)model->endpoint->headers,
                               .timeout_s = model->settings->model_timeout_s,
                               .task = model->task};
}

static json_object *json_of(const SmewClientResponse *response)
{
    return smew_json_parse(response->body->str, response->body->len, 32, NULL);
}

/* A body that is not JSON is a reason too, unless it is a web page. */
static char *complaint_of(const SmewClientResponse *response)
{
    g_autoptr(json_object) body = json_of(response);
    if (body != NULL)
        return smew_refusal_reason(body);
    g_autofree char *text = g_strstrip(g_utf8_make_valid(response->body->str, -1));
    return *text && *text != '<' ? g_steal_pointer(&text) : NULL;
}

static void fail_with_status(const SmewModel *model, const SmewClientResponse *response,
                             GError **error)
{
    const SmewEndpoint *endpoint = model->endpoint;
    long status = response->status;
    g_autofree char *complaint = complaint_of(response);
    /* A refusal of the key may quote a part of it, which censoring would miss. */
    if (status == 401)
        smew_fail(error, SMEW_ERROR_MODEL, "%s %s (HTTP 401). Check %s.", endpoint->place,
                  endpoint->key ? "did not accept the key" : "wants a key",
                  endpoint->provider->key_variable);
    else
        smew_fail(error, SMEW_ERROR_MODEL, "%s answered HTTP %ld%s%s%s", endpoint->place, status,
                  complaint ? ": " : ".", complaint ? complaint : "",
                  status == 404 || status / 100 == 3 ? " Check model and model_url." : "");
}

/* The rules of the providers' own clients, less two refusals that never pass. */
static gboolean may_pass(const SmewClientResponse *response)
{
    const char *advice = g_hash_table_lookup(response->headers, "x-should-retry");
    if (advice != NULL)
        return g_str_equal(advice, "true");
    if (strstr(response->body->str, "insufficient_quota") || strstr(response->body->str, "--jinja"))
        return FALSE;
    long status = response->status;
    return status == 408 || status == 409 || status == 429 || status >= 500;
}

static Next after_refusal(SmewModel *model, json_object *body, const SmewClientResponse *response)
{
    const SmewProvider *provider = model->endpoint->provider;
    g_autoptr(json_object) answer = json_of(response);
    gboolean is_malformed = response->status == 400 || response->status == 422;
    if (is_malformed && model->adaptations < MAX_ADAPTATIONS &&
        provider->adapt(model->habits, body, answer)) {
        model->adaptations++;
        return (Next){.kind = SEND_ADAPTED};
    }
    return (Next){may_pass(response) ? WAIT_AND_RETRY : GIVE_UP, smew_client_retry_after(response)};
}

static gboolean feed(const char *bytes, size_t length, gpointer stream, GError **error)
{
    return smew_stream_feed(stream, bytes, length, error);
}

static json_object *attempt(SmewModel *model, json_object *body, const SmewModelListener *listener,
                            Next *next, GError **error)
{
    g_autoptr(SmewStream) stream =
        smew_stream_new(model->endpoint->provider, listener->on_words, listener->data);
    SmewClientRequest request = request_to(model, model->endpoint->chat_url);
    request.body = smew_json_print(body);
    request.on_body = feed;
    request.data = stream;

    g_auto(SmewClientResponse) response = {0};
    gboolean arrived = smew_client_send(model->client, &request, &response, error);
    if (arrived && response.status / 100 != 2) {
        fail_with_status(model, &response, error);
        *next = after_refusal(model, body, &response);
        return NULL;
    }
    json_object *message = arrived ? smew_stream_finish(stream, error) : NULL;
    model->input_tokens += smew_stream_draft(stream)->input_tokens;
    model->output_tokens += smew_stream_draft(stream)->output_tokens;
    gboolean retry = !response.is_final && smew_stream_may_retry(stream);
    *next = (Next){retry ? WAIT_AND_RETRY : GIVE_UP, -1};
    return message;
}

static gboolean pause_for(const SmewModel *model, gint64 wait_ms, GError **error)
{
    gint64 end = g_get_monotonic_time() + wait_ms * 1000;
    struct pollfd cancelled = {.fd = smew_task_fd(model->task), .events = POLLIN};
    while (smew_task_check(model->task, error)) {
        gint64 left_us = end - g_get_monotonic_time();
        if (left_us <= 0)
            return TRUE;
        smew_task_progress(model->task, "Waiting for the model", -1);
        poll(&cancelled, 1, (int)MIN(left_us / 1000 + 1, 250));
    }
    return FALSE;
}

/* Waits before retry number `retry` (from 0), or fails with `why` and what became of it. */
static gboolean back_off(const SmewModel *model, const Next *next, int retry, const GError *why,
                         const SmewModelListener *listener, GError **error)
{
    g_autofree char *cause = smew_endpoint_censor(model->endpoint, why->message);
    if (next->kind == GIVE_UP)
        return smew_fail(error, why->code, "%s", cause);
    if (next->wait_ms > LONGEST_WAIT_MS)
        return smew_fail(error, why->code, "%s (It asks for a wait of %ld s. Ask again then.)",
                         cause, next->wait_ms / 1000);
    if (retry == MAX_RETRIES)
        return smew_fail(error, why->code, "%s (Tried %d times.)", cause, MAX_RETRIES + 1);

    gint64 wait_ms = next->wait_ms;
    if (wait_ms < 0)
        wait_ms = (gint64)((FIRST_WAIT_MS << retry) * g_random_double_range(0.75, 1));
    g_autofree char *notice =
        g_strdup_printf("%s (Trying again in %ld s.)", cause, (wait_ms + 999) / 1000);
    if (listener->on_waiting != NULL)
        listener->on_waiting(notice, listener->data);
    return pause_for(model, wait_ms, error);
}

static void add_to_seal(GChecksum *seal, const char *text)
{
    g_checksum_update(seal, (const guchar *)(text ? text : ""),
                      text ? (gssize)strlen(text) + 1 : 1);
}

static char *read_seal(const GChecksum *seal)
{
    g_autoptr(GChecksum) copy = g_checksum_copy(seal);
    return g_strdup(g_checksum_get_string(copy));
}

/* Drops the `blocks` that were made by another model or, where the provider binds them, after
 * another prompt. Gives the seal of the next message. */
static char *check_seals(const SmewModel *model, const SmewPrompt *prompt)
{
    const SmewProvider *provider = model->endpoint->provider;
    g_autoptr(GChecksum) seal = g_checksum_new(G_CHECKSUM_SHA256);
    add_to_seal(seal, provider->name);
    add_to_seal(seal, model->settings->model);
    if (provider->binds_blocks) {
        add_to_seal(seal, prompt->instructions);
        add_to_seal(seal, smew_json_print(prompt->tools));
    }
    SMEW_JSON_EACH (message, prompt->messages) {
        g_autofree char *expected = read_seal(seal);
        if (!smew_json_is(message, "seal", expected))
            json_object_object_del(message, "blocks");
        if (provider->binds_blocks)
            add_to_seal(seal, smew_json_print(message));
    }
    return read_seal(seal);
}

json_object *smew_model_step(SmewModel *model, const SmewPrompt *prompt,
                             const SmewModelListener *listener, GError **error)
{
    const SmewProvider *provider = model->endpoint->provider;
    g_autofree char *seal = check_seals(model, prompt);
    for (int retries = 0;;) {
        g_autoptr(json_object) body =
            provider->request(model->settings->model, prompt, model->habits);
        g_autoptr(GError) why = NULL;
        Next next;
        json_object *message = attempt(model, body, listener, &next, &why);
        if (message != NULL) {
            smew_json_set_text(message, "seal", seal);
            return message;
        }
        if (next.kind != SEND_ADAPTED && !back_off(model, &next, retries++, why, listener, error))
            return NULL;
    }
}

json_object *smew_model_usage(const SmewModel *model)
{
    json_object *usage = json_object_new_object();
    smew_json_set_int(usage, "input_tokens", model ? model->input_tokens : 0);
    smew_json_set_int(usage, "output_tokens", model ? model->output_tokens : 0);
    return usage;
}

/* A list may leave out aliases, so a missing name is only a remark. */
static char *describe_list(const SmewModel *model, const SmewClientResponse *response)
{
    const char *wanted = model->settings->model;
    g_autoptr(json_object) body = json_of(response);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    SMEW_JSON_EACH (entry, smew_json_get(body, "data"))
        if (smew_json_text(entry, "id") != NULL)
            g_ptr_array_add(names, (gpointer)smew_json_text(entry, "id"));
    if (g_ptr_array_find_with_equal_func(names, wanted, g_str_equal, NULL))
        return g_strdup_printf("%s answers, and lists %s", model->endpoint->place, wanted);
    g_autoptr(GPtrArray) nearest = smew_text_nearest(wanted, names, 3);
    g_autofree char *list = smew_text_list(nearest, nearest->len);
    return g_strdup_printf("%s answers, but does not list %s%s%s", model->endpoint->place, wanted,
                           *list ? "; the nearest are " : "", list);
}

char *smew_model_reach(SmewModel *model, GError **error)
{
    SmewClientRequest request = request_to(model, model->endpoint->models_url);
    request.timeout_s = MIN(request.timeout_s, REACH_TIMEOUT_S);
    g_auto(SmewClientResponse) response = {0};
    g_autoptr(GError) why = NULL;
    if (smew_client_send(model->client, &request, &response, &why) && response.status / 100 != 2)
        fail_with_status(model, &response, &why);
    g_autofree char *line = why ? g_strdup(why->message) : describe_list(model, &response);
    g_autofree char *shown = smew_endpoint_censor(model->endpoint, line);
    return why ? smew_fail_null(error, why->code, "%s", shown) : g_steal_pointer(&shown);
}
