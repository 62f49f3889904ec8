#include "host/ask/model/endpoint.h"
#include "base/text.h"

/* A shorter key is a placeholder, as Ollama's is, and hiding it would garble the words. */
enum { SHORTEST_SECRET = 8, MAX_MESSAGE_BYTES = 800 };

static const SmewProvider *find_provider(const SmewSettings *settings, GError **error)
{
    if (settings->model_provider == NULL)
        return smew_fail_null(
            error, SMEW_ERROR_SERVICE_MISSING,
            "No model is set, so nothing was sent. In %s, or with --set KEY=VALUE, set "
            "model_provider (openai or anthropic) and model, and put the key in OPENAI_API_KEY or "
            "ANTHROPIC_API_KEY. A local model needs no key: for Ollama, set model_provider=openai "
            "and model_url=http://localhost:11434/v1.",
            settings->config_file);
    /* OpenAI's own models take tools only there, while most other servers have only chat. */
    if (g_ascii_strcasecmp(settings->model_provider, "openai") == 0 && settings->model_url == NULL)
        return &smew_provider_responses;
    for (const SmewProvider *const *provider = smew_providers; *provider; provider++)
        if (g_ascii_strcasecmp((*provider)->name, settings->model_provider) == 0)
            return *provider;
    return smew_fail_null(
        error, SMEW_ERROR_SERVICE_MISSING,
        "model_provider is openai, openai-responses or anthropic, not \"%s\". For Ollama, "
        "llama.cpp and other compatible servers, use openai with a model_url.",
        settings->model_provider);
}

static gboolean is_loopback(const char *host)
{
    return g_ascii_strcasecmp(host, "localhost") == 0 || g_str_equal(host, "::1") ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

/* People give the address with or without its version, and sometimes with the whole route. */
static char *url_of(GUri *base, const SmewProvider *provider, const char *route)
{
    g_autoptr(GString) path = g_string_new(g_uri_get_path(base));
    while (g_str_has_suffix(path->str, "/"))
        g_string_truncate(path, path->len - 1);
    if (g_str_has_suffix(path->str, provider->path))
        g_string_truncate(path, path->len - strlen(provider->path));
    else if (path->len == 0)
        g_string_append(path, "/v1");
    g_string_append(path, route);
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(base), g_uri_get_userinfo(base),
                      g_uri_get_host(base), g_uri_get_port(base), path->str, g_uri_get_query(base),
                      NULL);
}

static gboolean read_address(SmewEndpoint *endpoint, const char *address, GError **error)
{
    g_autoptr(GUri) base = g_uri_parse(address, G_URI_FLAGS_ENCODED, NULL);
    const char *scheme = base ? g_uri_get_scheme(base) : "";
    const char *host = base ? g_uri_get_host(base) : NULL;
    if (host == NULL || *host == '\0' ||
        !(g_str_equal(scheme, "http") || g_str_equal(scheme, "https")))
        return smew_fail(error, SMEW_ERROR_SERVICE_MISSING,
                         "model_url must be an http or https address, such as "
                         "http://localhost:11434/v1.");
    endpoint->chat_url = url_of(base, endpoint->provider, endpoint->provider->path);
    endpoint->models_url = url_of(base, endpoint->provider, "/models");
    endpoint->place =
        g_uri_join(G_URI_FLAGS_NONE, scheme, NULL, host, g_uri_get_port(base), "", NULL, NULL);
    endpoint->is_local = is_loopback(host);
    return TRUE;
}

static gboolean read_key(SmewEndpoint *endpoint, gboolean is_needed, GError **error)
{
    const char *variable = endpoint->provider->key_variable, *value = g_getenv(variable);
    g_autofree char *key = g_strstrip(g_strdup(value ? value : ""));
    for (const char *at = key; *at; at++)
        if (!g_ascii_isgraph(*at))
            return smew_fail(error, SMEW_ERROR_SERVICE_MISSING,
                             "%s holds a space or another character that no key has.", variable);
    if (*key == '\0' && is_needed)
        return smew_fail(error, SMEW_ERROR_SERVICE_MISSING,
                         "There is no key for %s, so nothing was sent. Set the environment "
                         "variable %s, or point model_url at a local server.",
                         endpoint->place, variable);
    endpoint->key = *key ? g_steal_pointer(&key) : NULL;
    return TRUE;
}

SmewEndpoint *smew_endpoint_new(const SmewSettings *settings, GError **error)
{
    g_autoptr(SmewEndpoint) endpoint = g_new0(SmewEndpoint, 1);
    const SmewProvider *provider = endpoint->provider = find_provider(settings, error);
    if (provider == NULL)
        return NULL;
    if (settings->model == NULL)
        return smew_fail_null(error, SMEW_ERROR_SERVICE_MISSING,
                              "No model is named, so nothing was sent. In %s, or with --set, set "
                              "model to the provider's name for it.",
                              settings->config_file);
    const char *address = settings->model_url ? settings->model_url : provider->default_url;
    if (!read_address(endpoint, address, error) ||
        !read_key(endpoint, settings->model_url == NULL, error))
        return NULL;

    g_autoptr(GStrvBuilder) headers = g_strv_builder_new();
    g_strv_builder_add(headers, "Content-Type: application/json");
    provider->add_headers(headers, settings, endpoint->key);
    endpoint->headers = g_strv_builder_end(headers);
    return g_steal_pointer(&endpoint);
}

void smew_endpoint_free(SmewEndpoint *endpoint)
{
    if (endpoint == NULL)
        return;
    g_free(endpoint->chat_url);
    g_free(endpoint->models_url);
    g_free(endpoint->place);
    g_free(endpoint->key);
    g_strfreev(endpoint->headers);
    g_free(endpoint);
}

char *smew_endpoint_censor(const SmewEndpoint *endpoint, const char *text)
{
    if (endpoint->key == NULL || strlen(endpoint->key) < SHORTEST_SECRET)
        return smew_text_shorten(text, MAX_MESSAGE_BYTES);
    g_auto(GStrv) pieces = g_strsplit(text, endpoint->key, -1);
    g_autofree char *hidden = g_strjoinv("[the key]", pieces);
    return smew_text_shorten(hidden, MAX_MESSAGE_BYTES);
}
