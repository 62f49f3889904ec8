/* guard.c: who may reach a route. Any page in the operator's browser can send to loopback, so:
 * Host must be a loopback name, against DNS rebinding; Origin must be the server's own or an
 * allowed one; and whatever is not built into the program needs the token. */
#include "doors/http/exchange.h"

static gboolean matches(const SmewRoute *route, const char *method, const char *path)
{
    size_t fixed = strcspn(route->path, "*");
    if (method != NULL && !g_str_equal(route->method, g_str_equal(method, "HEAD") ? "GET" : method))
        return FALSE;
    return route->path[fixed]
               ? strncmp(route->path, path, fixed) == 0 && strstr(path, "/..") == NULL
               : g_str_equal(route->path, path);
}

/* The first route for `path` that takes `method` (NULL: any), or NULL. */
static const SmewRoute *find_route(const SmewRoute *const *parts, const char *method,
                                   const char *path)
{
    for (; *parts != NULL; parts++)
        for (const SmewRoute *route = *parts; route->path != NULL; route++)
            if (matches(route, method, path))
                return route;
    return NULL;
}

static gboolean is_loopback(const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost", "[::1]"};
    for (size_t i = 0; host != NULL && i < G_N_ELEMENTS(names); i++) {
        if (g_ascii_strncasecmp(host, names[i], strlen(names[i])) != 0)
            continue;
        /* Any port, since a tunnel may have another. */
        const char *port = host + strlen(names[i]);
        return *port == '\0' || (*port == ':' && port[1 + strspn(port + 1, "0123456789")] == '\0');
    }
    return FALSE;
}

static gboolean is_allowed(const SmewSettings *settings, const char *origin)
{
    g_autofree char *with_slash = g_strconcat(origin, "/", NULL);
    for (char **allowed = settings->allowed_origins; allowed && *allowed; allowed++)
        if (g_ascii_strcasecmp(*allowed, origin) == 0 ||
            g_ascii_strcasecmp(*allowed, with_slash) == 0)
            return TRUE;
    return FALSE;
}

static gboolean check_origin(SmewExchange *exchange, const SmewRoute *route, const char *host)
{
    const char *origin = smew_http_header(exchange, "Origin");
    g_autofree char *own = g_strconcat("http://", host, NULL);
    smew_http_add_header(exchange, "Vary", "Origin");
    if (origin == NULL || g_ascii_strcasecmp(origin, own) == 0)
        return TRUE;
    if (route == NULL || !route->cross_origin)
        return smew_exchange_refuse(exchange, 403, "http/forbidden",
                                    "Only smew's own pages may call this.");
    if (!is_allowed(exchange->call->access.settings, origin))
        return smew_exchange_refuse(exchange, 403, "http/forbidden",
                                    "Pages of %s may not call smew. The operator allows them with "
                                    "the allowed_origins setting.",
                                    origin);
    smew_http_add_header(exchange, "Access-Control-Allow-Origin", origin);
    smew_http_add_header(exchange, "Access-Control-Expose-Headers", "*");
    return TRUE;
}

/* "GET, HEAD", owned by the caller. */
static char *methods_at(const SmewRoute *const *parts, const char *path)
{
    static const char *const methods[] = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"};
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        if (find_route(parts, methods[i], path) != NULL)
            g_string_append_printf(list, "%s%s", list->len ? ", " : "", methods[i]);
    return g_string_free(list, FALSE);
}

static gboolean answer_preflight(SmewExchange *exchange, const char *methods)
{
    const char *headers = smew_http_header(exchange, "Access-Control-Request-Headers");
    smew_http_add_header(exchange, "Access-Control-Allow-Methods", methods);
    if (headers != NULL)
        smew_http_add_header(exchange, "Access-Control-Allow-Headers", headers);
    smew_http_add_header(exchange, "Access-Control-Allow-Private-Network", "true");
    smew_http_add_header(exchange, "Access-Control-Max-Age", "600");
    smew_http_send(exchange, 204, NULL, "", 0);
    return FALSE;
}

static gboolean check_token(SmewExchange *exchange, const char *token)
{
    static const char scheme[] = "Bearer ";
    const char *header = smew_http_header(exchange, "Authorization");
    if (header != NULL && g_ascii_strncasecmp(header, scheme, strlen(scheme)) == 0) {
        /* Digests, so that the time taken says nothing of how much was right. */
        g_autofree char *given =
            g_compute_checksum_for_string(G_CHECKSUM_SHA256, header + strlen(scheme), -1);
        g_autofree char *wanted = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
        if (g_str_equal(given, wanted))
            return TRUE;
    }
    smew_http_add_header(exchange, "WWW-Authenticate", "Bearer");
    return smew_exchange_refuse(exchange, 401, "http/unauthorized",
                                "Send Authorization: Bearer TOKEN, with SMEW_TOKEN or the token in "
                                "the link that smew serve printed.");
}

gboolean smew_exchange_guard(SmewExchange *exchange, const SmewRoute *const *parts,
                             const char *token)
{
    const char *host = smew_http_header(exchange, "Host");
    if (!is_loopback(host))
        return smew_exchange_refuse(exchange, 403, "http/forbidden",
                                    "smew answers only as 127.0.0.1 or localhost.");

    const char *path = smew_http_path(exchange), *method = exchange->method;
    const char *coming = smew_http_header(exchange, "Access-Control-Request-Method");
    gboolean is_preflight = g_str_equal(method, "OPTIONS") && coming != NULL;
    exchange->route = find_route(parts, is_preflight ? coming : method, path);
    const SmewRoute *nearest = exchange->route ? exchange->route : find_route(parts, NULL, path);
    if (!check_origin(exchange, nearest, host))
        return FALSE;
    if (nearest == NULL)
        return smew_exchange_refuse(exchange, 404, "http/unknown", "Nothing is served here.");
    if (exchange->route != NULL && !is_preflight)
        return exchange->route->is_public || check_token(exchange, token);

    g_autofree char *methods = methods_at(parts, path);
    if (is_preflight)
        return answer_preflight(exchange, methods);
    smew_http_add_header(exchange, "Allow", methods);
    return smew_exchange_refuse(exchange, 405, "http/unknown", "This address takes %s.", methods);
}
