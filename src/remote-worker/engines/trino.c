/* trino.c: Trino, through libcurl: POST /v1/statement, then GET each nextUri, or DELETE it to stop.
 *
 * No header of a reply is read, so nothing that a statement sets reaches the next. No catalog or
 * schema is sent, so only a table's full name means anything. */
#include "base/text.h"
#include "base/words.h"
#include "os/library.h"
#include "os/trust.h"
#include "remote-worker/client.h"
#include "remote-worker/engines/trino_values.h"
#include "sandbox/job.h"
#include <arpa/inet.h>
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <poll.h>
#undef curl_easy_setopt
#undef curl_easy_getinfo

// clang-format off
#define EACH_FUNCTION(X) \
    X(curl_easy_getinfo) X(curl_easy_init) X(curl_easy_setopt) X(curl_easy_strerror) \
    X(curl_multi_add_handle) X(curl_multi_info_read) X(curl_multi_init) X(curl_multi_perform) \
    X(curl_multi_poll) X(curl_multi_remove_handle) X(curl_slist_append) X(curl_slist_free_all)
// clang-format on

static struct {
    EACH_FUNCTION(SMEW_LIBRARY_MEMBER)
} curl;

#define SET(option, value) curl.curl_easy_setopt(easy, CURLOPT_##option, value)

enum { MAX_PAGE_BYTES = 128 << 20, JSON_DEPTH = 200, HTTPS_PORT = 443 };
enum { BUSY_TRIES = 30, BUSY_WAIT_MS = 100, DELETE_MS = 1200, TABLES_BY_NAME = 200 };

static const SmewLogin *login;
static char *origin; /* scheme://host:port */
static CURLM *multi;
static CURL *easy;
static char failure[CURL_ERROR_SIZE];

static const char functions[] =
    " all_match any_match any_value approx_distinct approx_most_frequent approx_percentile "
    "arbitrary array_distinct array_except array_histogram array_intersect array_join array_max "
    "array_min array_position array_remove array_sort array_union arrays_overlap at_timezone "
    "bit_count bitwise_and bitwise_and_agg bitwise_not bitwise_or bitwise_or_agg bitwise_xor blob "
    "checksum codepoint combinations contains contains_sequence cosine_similarity count_if crc32 "
    "current_timezone date_add date_diff date_format date_parse day day_of_month day_of_week "
    "day_of_year dow doy e element_at flatten format_datetime format_number from_base from_base64 "
    "from_hex from_iso8601_date from_iso8601_timestamp from_unixtime from_utf8 geometric_mean "
    "hamming_distance histogram hour human_readable_seconds if infinity ipaddress is_finite "
    "is_infinite is_json_scalar is_nan json_array_contains json_array_get json_extract "
    "json_extract_scalar json_format json_parse json_query json_size json_value kurtosis "
    "last_day_of_month levenshtein_distance listagg log2 map map_agg map_concat map_entries "
    "map_filter map_from_entries map_keys map_union map_values map_zip_with max_by millisecond "
    "min_by minute month multimap_agg nan ngrams none_match numeric_histogram parse_datetime "
    "parse_duration quarter rand reduce reduce_agg regexp_extract regexp_extract_all "
    "regexp_position regexp_split second sequence sha1 shuffle skewness slice soundex split "
    "split_to_map timezone_hour timezone_minute tinyint to_base to_base64 to_iso8601 "
    "to_milliseconds to_unixtime to_utf8 transform transform_keys transform_values truncate try "
    "try_cast typeof url_decode url_encode url_extract_fragment url_extract_host "
    "url_extract_parameter url_extract_path url_extract_port url_extract_protocol "
    "url_extract_query varbinary week week_of_year with_timezone word_stem xxhash64 year "
    "year_of_week yow zip zip_with ";

static size_t on_bytes(const char *bytes, size_t size, size_t count, void *body)
{
    return g_string_append_len(body, bytes, (gssize)(size * count))->len > MAX_PAGE_BYTES
               ? 0
               : size * count;
}

/* CURLE_ABORTED_BY_CALLBACK when the host gives up, or the outlet has had enough. */
static CURLcode transfer(gboolean may_stop, SmewOutlet *outlet)
{
    struct curl_waitfd host = {smew_job_stop_fd(), CURL_WAIT_POLLIN, 0};
    int running = 0;
    *failure = '\0';
    curl.curl_multi_add_handle(multi, easy);
    while (curl.curl_multi_perform(multi, &running) == CURLM_OK && running > 0) {
        int patience = smew_outlet_patience_ms(outlet);
        curl.curl_multi_poll(multi, &host, may_stop, patience < 0 ? 1000 : patience, NULL);
        if (patience == 0 || host.revents != 0)
            break;
    }
    const CURLMsg *done = curl.curl_multi_info_read(multi, &running);
    CURLcode code = done ? done->data.result : CURLE_ABORTED_BY_CALLBACK;
    curl.curl_multi_remove_handle(multi, easy);
    return code;
}

static gboolean is_busy(long status)
{
    return status == 429 || (status >= 502 && status <= 504);
}

/* Gives the reply's JSON, owned. `sql` makes it a POST. */
static json_object *request(const char *method, const char *path, const char *sql,
                            SmewOutlet *outlet, GError **error)
{
    g_autofree char *url = g_strconcat(origin, path, NULL);
    g_autoptr(GString) body = g_string_new(NULL);
    gboolean is_delete = g_str_equal(method, "DELETE");
    SET(URL, url);
    SET(HTTPGET, 1L);
    if (sql != NULL)
        SET(POSTFIELDS, sql);
    SET(CUSTOMREQUEST, method);
    SET(TIMEOUT_MS, is_delete ? (long)DELETE_MS : 0L);
    SET(WRITEDATA, body);
    long status = 0;
    for (int try = 0; try == 0 || (try < BUSY_TRIES && is_busy(status) && !is_delete); try++) {
        poll(&(struct pollfd){smew_job_stop_fd(), POLLIN, 0}, 1, try > 0 ? BUSY_WAIT_MS : 0);
        g_string_truncate(body, 0);
        CURLcode code = transfer(!is_delete, outlet);
        if (code != CURLE_OK)
            return smew_fail_null(error,
                                  code == CURLE_ABORTED_BY_CALLBACK ? SMEW_ERROR_CANCELLED
                                                                    : SMEW_ERROR_SOURCE_UNREADABLE,
                                  "The connection failed, so there is no answer: %s.",
                                  *failure ? failure : curl.curl_easy_strerror(code));
        curl.curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    }
    json_object *page =
        status == 200 ? smew_json_parse(body->str, (gssize)body->len, JSON_DEPTH, NULL) : NULL;
    if (page != NULL)
        return page;
    if (status == 401 || status == 403)
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "It refused the login of %s (HTTP %ld). The password comes from "
                              "TRINO_PASSWORD, and most servers take one only with ?SSL=true.",
                              login->user, status);
    /* The body is not quoted: a proxy's page may repeat the request's headers. */
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                          "It sent something else than Trino's reply (HTTP %ld).", status);
}

/* Where to ask next, owned. Only a path is taken from the server, so the password stays with it. */
static char *path_of(const char *next, GError **error)
{
    g_autoptr(GUri) uri = g_uri_parse(next, G_URI_FLAGS_ENCODED, NULL);
    gboolean is_https = g_str_has_prefix(origin, "https:");
    int port = uri && g_uri_get_port(uri) > 0 ? g_uri_get_port(uri) : is_https ? HTTPS_PORT : 80;
    if (uri == NULL || !g_str_equal(g_uri_get_scheme(uri), is_https ? "https" : "http") ||
        g_uri_get_host(uri) == NULL || g_ascii_strcasecmp(g_uri_get_host(uri), login->host) != 0 ||
        port != login->port || *g_uri_get_path(uri) != '/')
        return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                              "It named another address for the rest of the answer, which is not "
                              "followed. Behind a proxy, it needs http-server.process-forwarded.");
    return g_strconcat(g_uri_get_path(uri), g_uri_get_query(uri) ? "?" : NULL, g_uri_get_query(uri),
                       NULL);
}

static gboolean check_page(json_object *page, GError **error)
{
    json_object *problem = smew_json_get(page, "error");
    const char *message = smew_json_text(problem, "message");
    if (problem != NULL)
        return smew_fail(error,
                         smew_json_is(problem, "errorName", "EXCEEDED_TIME_LIMIT")
                             ? SMEW_ERROR_QUERY_TIMEOUT
                             : SMEW_ERROR_QUERY_FAILED,
                         "Trino: %s", message ? message : "the query failed.");
    return smew_json_text(page, "nextUri") != NULL ||
           smew_json_is(smew_json_get(page, "stats"), "state", "FINISHED") ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "The answer ended before the query had finished, so there is none.");
}

static void set_headers(gint64 milliseconds)
{
    static struct curl_slist *headers;
    g_autofree char *all =
        g_strdup_printf("X-Trino-User: %s\nX-Trino-Source: smew\nX-Trino-Time-Zone: %s\n"
                        "X-Trino-Client-Capabilities: PARAMETRIC_DATETIME\n"
                        "Content-Type: text/plain; charset=utf-8\nExpect:\n"
                        "X-Trino-Session: query_max_run_time=%ldms",
                        login->user, login->timezone, milliseconds);
    g_auto(GStrv) lines = g_strsplit(all, "\n", -1);
    curl.curl_slist_free_all(g_steal_pointer(&headers));
    for (guint i = 0; i < g_strv_length(lines) - (milliseconds == 0); i++)
        headers = curl.curl_slist_append(headers, lines[i]);
    SET(HTTPHEADER, headers);
}

typedef gboolean (*PageFunc)(json_object *page, gpointer data, GError **error);

static gboolean run(const char *sql, gint64 milliseconds, SmewOutlet *outlet, PageFunc take,
                    gpointer data, GError **error)
{
    g_autofree char *next = NULL;
    g_autoptr(GError) why = NULL;
    set_headers(milliseconds);
    while (smew_outlet_patience_ms(outlet) != 0) {
        g_autoptr(json_object) page = next ? request("GET", next, NULL, outlet, &why)
                                           : request("POST", "/v1/statement", sql, outlet, &why);
        if (page == NULL || !check_page(page, &why) || !take(page, data, &why))
            break;
        if (smew_json_text(page, "nextUri") == NULL)
            return TRUE;
        char *path = path_of(smew_json_text(page, "nextUri"), &why);
        if (path == NULL)
            break;
        g_free(next);
        next = path;
    }
    if (next != NULL)
        json_object_put(request("DELETE", next, NULL, NULL, NULL));
    if (outlet != NULL && outlet->was_left && (why == NULL || why->code == SMEW_ERROR_CANCELLED))
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&why));
    return FALSE;
}

static gboolean gather(json_object *page, gpointer rows, G_GNUC_UNUSED GError **error)
{
    SMEW_JSON_EACH (row, smew_json_get(page, "data"))
        smew_json_push(rows, json_object_get(row));
    return TRUE;
}

/* Every row of smew's own query, owned. */
G_GNUC_PRINTF(2, 3) static json_object *select_rows(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(json_object) rows = json_object_new_array();
    return run(sql, 0, NULL, gather, rows, error) ? g_steal_pointer(&rows) : NULL;
}

static gboolean is_loopback(const char *host)
{
    struct in_addr address;
    return g_str_equal(host, "localhost") || g_str_equal(host, "::1") ||
           (inet_pton(AF_INET, host, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

static gboolean is_set_to(const char *option, const char *value)
{
    const char *text = smew_json_text(login->options, option);
    return text != NULL && g_ascii_strcasecmp(text, value) == 0;
}

/* The options are those of Trino's JDBC driver. */
static gboolean prepare(gboolean is_encrypted, GError **error)
{
    if (!smew_library_load("libcurl.so.4", EACH_FUNCTION(SMEW_LIBRARY_NAME), &curl, error)) {
        g_prefix_error(error, "Trino needs libcurl, which is Debian's package libcurl4: ");
        return FALSE;
    }
    origin = g_uri_join(0, is_encrypted ? "https" : "http", NULL, login->host, (int)login->port, "",
                        NULL, NULL);
    easy = curl.curl_easy_init();
    multi = curl.curl_multi_init();
    SET(NOSIGNAL, 1L);
    SET(ERRORBUFFER, failure);
    SET(WRITEFUNCTION, on_bytes);
    SET(ACCEPT_ENCODING, is_loopback(login->host) ? NULL : "gzip");
    SET(CONNECTTIMEOUT, (long)SMEW_CONNECT_SECONDS);
    SET(TCP_KEEPALIVE, 1L);
    SET(USERAGENT, "smew/" SMEW_VERSION);
    SET(SSL_VERIFYPEER, (long)!is_set_to("SSLVerification", "NONE"));
    SET(SSL_VERIFYHOST,
        is_set_to("SSLVerification", "NONE") || is_set_to("SSLVerification", "CA") ? 0L : 2L);
    g_autofree char *system = smew_trust_file();
    const char *own = smew_json_text(login->options, "SSLTrustStorePath");
    SET(CAINFO, own ? own : system);
    SET(CAPATH, NULL);
    if (login->password != NULL) {
        SET(USERNAME, login->user);
        SET(PASSWORD, login->password);
    }
    return TRUE;
}

static gboolean log_in(const SmewLogin *given, SmewServer *server, GError **error)
{
    login = given;
    server->is_encrypted =
        is_set_to("SSL", "true") || (login->port == HTTPS_PORT && !is_set_to("SSL", "false"));
    if (login->password != NULL && !server->is_encrypted && !is_loopback(login->host))
        return smew_fail(error, SMEW_ERROR_SOURCE_REFUSED,
                         "A password is not sent in clear to another machine. Add ?SSL=true to the "
                         "address, or unset TRINO_PASSWORD.");
    if (!prepare(server->is_encrypted, error))
        return FALSE;
    set_headers(0);
    g_autoptr(json_object) about = request("GET", "/v1/info", NULL, NULL, error);
    server->version =
        g_strconcat("", smew_json_text(smew_json_get(about, "nodeVersion"), "version"), NULL);
    return about != NULL;
}

/* A FROM and WHERE for the address's rows in one of the catalog's own tables. Owned. */
static char *catalog_rows(const char *table)
{
    g_autofree char *catalog = smew_sql_name(login->database);
    g_autofree char *schema = smew_sql_text(login->schema ? login->schema : "information_schema");
    return g_strdup_printf("FROM %s.information_schema.%s WHERE table_schema %s lower(%s)", catalog,
                           table, login->schema ? "=" : "<>", schema);
}

/* Rows begin with a schema and a table. */
static json_object *find(json_object *by_name, json_object *row)
{
    return smew_json_text_at(row, 0) && smew_json_text_at(row, 1)
               ? smew_json_get(smew_json_get(by_name, smew_json_text_at(row, 0)),
                               smew_json_text_at(row, 1))
               : NULL;
}

static void index_by_name(json_object *by_name, json_object *table, json_object *value)
{
    const char *schema = smew_json_text(table, "schema");
    if (smew_json_get(by_name, schema) == NULL)
        smew_json_set(by_name, schema, json_object_new_object());
    smew_json_set(smew_json_get(by_name, schema), smew_json_text(table, "name"),
                  json_object_get(value));
}

/* Trino keeps no list of what a view reads, so any table that its text names counts. */
static gboolean add_shares(json_object *by_name, GError **error)
{
    g_autofree char *from = catalog_rows("views");
    g_autoptr(json_object) rows =
        select_rows(error, "SELECT table_schema, table_name, view_definition %s", from);
    SMEW_JSON_EACH (row, rows) {
        if (find(by_name, row) == NULL || smew_json_text_at(row, 2) == NULL)
            continue;
        json_object *shares = smew_json_set(find(by_name, row), "shares", json_object_new_array());
        g_autofree char *text = g_utf8_strdown(smew_json_text_at(row, 2), -1);
        g_autoptr(GArray) words = smew_words_cut(text);
        for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; word++) {
            g_autofree char *name = smew_word_name(word);
            json_object_object_foreach (by_name, schema, tables)
                if (schema != NULL && name != NULL && smew_json_get(tables, name) != NULL)
                    smew_json_push(
                        shares, json_object_get(smew_json_get(smew_json_get(tables, name), "id")));
        }
    }
    return rows != NULL;
}

static json_object *list(GError **error)
{
    g_autofree char *from = catalog_rows("tables");
    g_autoptr(json_object) rows =
        select_rows(error, "SELECT table_schema, table_name, table_type %s ORDER BY 1, 2", from);
    g_autoptr(json_object) tables = json_object_new_array(), by_name = json_object_new_object();
    gboolean has_views = FALSE;
    SMEW_JSON_EACH (row, rows) {
        if (smew_json_text_at(row, 0) == NULL || smew_json_text_at(row, 1) == NULL)
            continue;
        json_object *table = smew_json_push(tables, json_object_new_object());
        smew_json_set_text(table, "schema", smew_json_text_at(row, 0));
        smew_json_set_text(table, "name", smew_json_text_at(row, 1));
        smew_json_set_int(table, "id", (gint64)row_index);
        smew_json_set_bool(table, "is_main",
                           login->schema != NULL || smew_json_is(table, "schema", "default"));
        smew_json_set_bool(table, "may_read", TRUE);
        smew_json_set_bool(table, "is_listed", TRUE);
        index_by_name(by_name, table, table);
        has_views |= g_strcmp0(smew_json_text_at(row, 2), "VIEW") == 0;
    }
    return rows && (!has_views || add_shares(by_name, error)) ? g_steal_pointer(&tables) : NULL;
}

static void append_among(GString *sql, const char *column, json_object *tables, const char *key)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    g_string_append_printf(sql, " AND %s IN (", column);
    SMEW_JSON_EACH (table, tables) {
        g_autofree char *text = smew_sql_text(smew_json_text(table, key));
        if (g_hash_table_add(listed, (gpointer)smew_json_text(table, key)))
            g_string_append_printf(sql, "%s%s", table_index > 0 ? ", " : "", text);
    }
    g_string_append_c(sql, ')');
}

/* More of a WHERE, which spares the server the rest of a warehouse. Owned. */
static char *only(json_object *tables, const char *schema_column)
{
    GString *sql = g_string_new(NULL);
    append_among(sql, schema_column, tables, "schema");
    if (smew_json_length(tables) <= TABLES_BY_NAME)
        append_among(sql, "table_name", tables, "name");
    return g_string_free(sql, FALSE);
}

static void add_column(json_object *facts, json_object *row)
{
    json_object *column = smew_json_push(smew_json_get(facts, "columns"), json_object_new_object());
    g_autoptr(SmewTrinoType) type = smew_trino_type_new(smew_json_text_at(row, 3), FALSE);
    smew_json_set_text(column, "name", smew_json_text_at(row, 2));
    smew_json_set_text(column, "type", smew_trino_type_name(type));
    smew_json_set_text(column, "declared", smew_json_text_at(row, 3));
    if (smew_json_text_at(row, 4) != NULL)
        smew_json_set_text(column, "comment", smew_json_text_at(row, 4));
}

/* The last row of SHOW STATS is about the whole table, and has its rows in the fifth column. */
static void add_estimate(json_object *facts, json_object *table)
{
    g_autofree char *catalog = smew_sql_name(login->database);
    g_autofree char *schema = smew_sql_name(smew_json_text(table, "schema"));
    g_autofree char *name = smew_sql_name(smew_json_text(table, "name"));
    g_autoptr(json_object) rows =
        select_rows(NULL, "SHOW STATS FOR %s.%s.%s", catalog, schema, name);
    json_object *count = smew_json_at(smew_json_at(rows, smew_json_length(rows) - 1), 4);
    if (count != NULL)
        smew_json_set_int(facts, "row_count", MAX(json_object_get_int64(count), 0));
}

static json_object *describe(const SmewDescribeJob *job, GError **error)
{
    g_autoptr(json_object) all = json_object_new_array(), by_name = json_object_new_object();
    SMEW_JSON_EACH (table, job->tables) {
        json_object *facts = smew_json_push(all, json_object_new_object());
        smew_json_set(facts, "columns", json_object_new_array());
        index_by_name(by_name, table, facts);
    }
    g_autofree char *from = catalog_rows("columns"), *catalog = smew_sql_text(login->database);
    g_autofree char *columns = only(job->tables, "table_schema");
    g_autofree char *tables = only(job->tables, "schema_name");
    g_autoptr(json_object) rows =
        job->only_rows
            ? json_object_new_array()
            : select_rows(
                  error,
                  "SELECT table_schema, table_name, column_name, data_type, comment, "
                  "ordinal_position %s%s "
                  "UNION ALL SELECT schema_name, table_name, NULL, NULL, comment, 0 FROM "
                  "system.metadata.table_comments WHERE catalog_name = lower(%s)%s ORDER BY 6",
                  from, columns, catalog, tables);
    SMEW_JSON_EACH (row, rows) {
        json_object *facts = find(by_name, row);
        if (facts != NULL && smew_json_text_at(row, 2) && smew_json_text_at(row, 3))
            add_column(facts, row);
        else if (facts != NULL && smew_json_text_at(row, 4) != NULL)
            smew_json_set_text(facts, "description", smew_json_text_at(row, 4));
    }
    gint64 until = g_get_monotonic_time() + job->estimate_ms * 1000;
    for (size_t i = 0; rows && i < smew_json_length(all) && g_get_monotonic_time() < until; i++)
        add_estimate(smew_json_at(all, i), smew_json_at(job->tables, i));
    return rows ? g_steal_pointer(&all) : NULL;
}

typedef struct {
    SmewOutlet *outlet;
    json_object *columns;
    GPtrArray *types; /* an SmewTrinoType for each */
} Reading;

static gboolean take_rows(json_object *page, gpointer data, GError **error)
{
    const Reading *reading = data;
    json_object *columns = reading->types->len == 0 ? smew_json_get(page, "columns") : NULL;
    SMEW_JSON_EACH (given, columns) {
        const char *name = smew_json_text(given, "type");
        SmewTrinoType *type = smew_trino_type_new(name ? name : "", reading->outlet->job->is_input);
        json_object *column = smew_json_push(reading->columns, json_object_new_object());
        smew_json_set_text(column, "name", smew_json_text(given, "name"));
        smew_json_set_text(column, "type", smew_trino_type_name(type));
        g_ptr_array_add(reading->types, type);
    }
    g_autoptr(GString) cell = g_string_new(NULL);
    SMEW_JSON_EACH (row, smew_json_get(page, "data")) {
        if (smew_json_length(row) != reading->types->len)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "A row does not fit its columns.");
        if (!smew_outlet_takes_row(reading->outlet))
            continue;
        SMEW_JSON_EACH (value, row) {
            if (value != NULL)
                smew_trino_spell(reading->types->pdata[value_index], value,
                                 g_string_truncate(cell, 0));
            smew_outlet_put(reading->outlet, value ? cell : NULL);
        }
    }
    return TRUE;
}

static json_object *fetch(const SmewFetchJob *job, SmewOutlet *outlet, GError **error)
{
    g_autoptr(json_object) columns = json_object_new_array();
    g_autoptr(GPtrArray) types =
        g_ptr_array_new_with_free_func((GDestroyNotify)smew_trino_type_free);
    g_autofree char *sql = g_strconcat(job->explains ? "EXPLAIN " : "", job->query.sql, NULL);
    return run(sql, job->milliseconds, outlet, take_rows, &(Reading){outlet, columns, types}, error)
               ? g_steal_pointer(&columns)
               : NULL;
}

const SmewClient smew_client_trino = {"trino", "Trino", functions, log_in, list, describe, fetch};
