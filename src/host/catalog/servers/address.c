#include "host/catalog/servers/address.h"

#include "host/catalog/servers/pgpass.h"
#include "os/files.h"

enum { MAX_PORT = 65535, HTTPS_PORT = 443 };

static const SmewServerOption postgresql_options[] = {
    {"sslmode", .variable = "PGSSLMODE"},
    {"sslrootcert", "PGSSLROOTCERT", TRUE, .fallback = ".postgresql/root.crt"},
    {"sslcrl", "PGSSLCRL", TRUE, .fallback = ".postgresql/root.crl"},
    {"sslcert", "PGSSLCERT", TRUE, .fallback = ".postgresql/postgresql.crt"},
    {"sslkey", "PGSSLKEY", TRUE, .fallback = ".postgresql/postgresql.key"},
    {.name = "sslpassword"},
    {"sslsni", .variable = "PGSSLSNI"},
    {"ssl_min_protocol_version", .variable = "PGSSLMINPROTOCOLVERSION"},
    {"channel_binding", .variable = "PGCHANNELBINDING"},
    {"require_auth", .variable = "PGREQUIREAUTH"},
    {"connect_timeout", .variable = "PGCONNECT_TIMEOUT"},
    {"application_name", .variable = "PGAPPNAME"},
    {"options", .variable = "PGOPTIONS"},
    {"target_session_attrs", .variable = "PGTARGETSESSIONATTRS"},
    {0},
};

static const SmewServerOption trino_options[] = {
    {"SSL", .choices = "^(true|false)$"},
    {"SSLVerification", .choices = "^(FULL|CA|NONE)$"},
    {"SSLTrustStorePath", .is_file = TRUE},
    {0},
};

static const SmewServerEngine engines[] = {
    {"postgresql", "PostgreSQL", "postgres", 5432, FALSE, "PGHOST", "PGPORT", "PGUSER",
     "PGDATABASE", "PGPASSWORD", smew_pgpass_find, postgresql_options},
    {"trino", "Trino", NULL, 8080, TRUE, .user_variable = "TRINO_USER",
     .password_variable = "TRINO_PASSWORD", .options = trino_options},
};

static const SmewServerEngine *engine_of(const char *text)
{
    const char *scheme = strstr(text, "://") ? g_uri_peek_scheme(text) : NULL;
    for (size_t i = 0; scheme != NULL && i < G_N_ELEMENTS(engines); i++)
        if (g_str_equal(scheme, engines[i].kind) || !g_strcmp0(scheme, engines[i].other_scheme))
            return &engines[i];
    return NULL;
}

/* One with a slip in its scheme may still hold a password, which a path's error would show. */
gboolean smew_address_is(const char *text)
{
    return engine_of(text) != NULL ||
           g_regex_match_simple("^[\\w+:]+://.*(@|password=)", text, G_REGEX_RAW, 0);
}

void smew_address_free(SmewAddress *address)
{
    if (address == NULL)
        return;
    SmewLogin_clear(&address->login);
    g_free(address->shown);
    g_free(address);
}

static const char *or_else(const char *given, const char *fallback)
{
    return given != NULL && *given != '\0' ? given : fallback;
}

static const char *from_environment(const char *variable)
{
    return variable ? or_else(g_getenv(variable), NULL) : NULL;
}

/* Takes the option `name` out of `given`. Else it is `in_address`, or the variable's. Owned. */
static char *take(GHashTable *given, const char *name, const char *in_address, const char *variable)
{
    char *value = g_strdup(
        or_else(g_hash_table_lookup(given, name), or_else(in_address, from_environment(variable))));
    g_hash_table_remove(given, name);
    return value;
}

static gboolean take_options(SmewAddress *address, GHashTable *given, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const SmewServerOption *option = address->engine->options; option->name; option++) {
        g_autofree char *value = take(given, option->name, NULL, option->variable);
        g_autofree char *usual =
            option->fallback ? g_build_filename(g_get_home_dir(), option->fallback, NULL) : NULL;
        g_autofree char *file = option->is_file && value && !g_str_equal(value, "system")
                                    ? smew_files_expand(value)
                                    : NULL;
        if (value == NULL && usual != NULL && g_file_test(usual, G_FILE_TEST_EXISTS))
            file = g_steal_pointer(&usual);
        if (value && option->choices &&
            !g_regex_match_simple(option->choices, value, G_REGEX_CASELESS, 0))
            return smew_fail(error, SMEW_ERROR_INPUT, "The option %s must be %.*s.", option->name,
                             (int)strlen(option->choices) - 4, option->choices + 2);
        if (file != NULL || value != NULL)
            smew_json_set_text(address->login.options, option->name, file ? file : value);
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", option->name);
    }
    return g_hash_table_size(given) == 0 ||
           smew_fail(error, SMEW_ERROR_INPUT,
                     "An address for %s has an unknown option. The options are: %s.",
                     address->engine->title, known->str);
}

static gboolean is_plain(const char *text)
{
    return text == NULL || g_regex_match_simple("^\\P{Cc}+\\z", text, 0, 0);
}

static gboolean take_parts(SmewAddress *address, GUri *uri, GHashTable *given)
{
    const SmewServerEngine *engine = address->engine;
    SmewLogin *login = &address->login;
    g_auto(GStrv) path = g_strsplit(or_else(g_uri_get_path(uri), "/"), "/", -1);
    guint count = g_strv_length(path);
    count -= count > 2 && *path[count - 1] == '\0';
    g_autofree char *database = g_uri_unescape_string(path[1], NULL);
    g_autofree char *host = take(given, "host", g_uri_get_host(uri), engine->host_variable);
    g_autofree char *user = take(given, "user", g_uri_get_user(uri), engine->user_variable);
    g_autofree char *own_port =
        g_uri_get_port(uri) < 0 ? NULL : g_strdup_printf("%d", g_uri_get_port(uri));
    g_autofree char *port = take(given, "port", own_port, engine->port_variable);
    g_autofree char *named = take(given, "dbname", database, engine->database_variable);
    const char *ssl = g_hash_table_lookup(given, "SSL");

    login->host =
        g_strdup(or_else(host, engine->host_variable ? SMEW_POSTGRESQL_SOCKETS : "localhost"));
    login->port = ssl && g_ascii_strcasecmp(ssl, "true") == 0 ? HTTPS_PORT : engine->port;
    login->user = g_strdup(user ? user : g_get_user_name());
    login->password = take(given, "password", g_uri_get_password(uri), engine->password_variable);
    login->database = g_strdup(or_else(named, engine->takes_schema ? NULL : login->user));
    login->schema = count > 2 ? g_uri_unescape_string(path[2], NULL) : NULL;
    /* An @ further on is the end of a password that has a / or a # in it. */
    return count <= 2U + engine->takes_schema && login->database != NULL &&
           strchr(g_uri_get_path(uri), '@') == NULL && g_uri_get_fragment(uri) == NULL &&
           strpbrk(login->host, "@,") == NULL && is_plain(login->host) && is_plain(login->user) &&
           is_plain(login->database) && is_plain(login->schema) &&
           (!port || g_ascii_string_to_signed(port, 10, 1, MAX_PORT, &login->port, NULL));
}

static char *show(const SmewLogin *login)
{
    g_autofree char *path = g_strjoin("/", "", login->database, login->schema, NULL);
    return g_uri_join_with_user(G_URI_FLAGS_NON_DNS, login->engine, login->user, NULL, NULL,
                                login->host, (int)login->port, path, NULL, NULL);
}

SmewAddress *smew_address_parse(const char *text, GError **error)
{
    g_autoptr(SmewAddress) address = g_new0(SmewAddress, 1);
    g_autoptr(GUri) uri = g_uri_parse(text,
                                      G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_NON_DNS |
                                          G_URI_FLAGS_ENCODED_PATH | G_URI_FLAGS_ENCODED_QUERY,
                                      NULL);
    g_autoptr(GHashTable) given = uri ? g_uri_parse_params(or_else(g_uri_get_query(uri), ""), -1,
                                                           "&", G_URI_PARAMS_CASE_INSENSITIVE, NULL)
                                      : NULL;
    address->engine = engine_of(text);
    if (address->engine == NULL || given == NULL || !take_parts(address, uri, given))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "An address is postgresql://user@host:port/database or "
                              "trino://user@host:port/catalog[/schema], with one host. Write any "
                              "@ / ? # or %% inside a part as %%40 %%2F %%3F %%23 or %%25.");
    address->login.engine = g_strdup(address->engine->kind);
    address->login.options = json_object_new_object();
    address->shown = show(&address->login);
    return take_options(address, given, error) ? g_steal_pointer(&address) : NULL;
}
