/* postgresql.c: PostgreSQL, through libpq.
 *
 * Each job is one READ ONLY transaction, which is rolled back. Its settings are local to it, so
 * they hold behind a pooler. Someone's SQL goes by the extended protocol, which takes no second
 * statement. */
#include "base/text.h"
#include "os/library.h"
#include "remote-worker/allowed.h"
#include "remote-worker/engines/postgresql_values.h"
#include "sandbox/job.h"
#include <libpq-fe.h>
#include <poll.h>

// clang-format off
#define EACH_FUNCTION(X) \
    X(PQcancel) X(PQclear) X(PQconnectdbParams) X(PQconsumeInput) X(PQerrorMessage) X(PQexec) \
    X(PQfinish) X(PQfmod) X(PQfname) X(PQfreeCancel) X(PQftable) X(PQftype) X(PQgetCancel) \
    X(PQgetResult) X(PQgetisnull) X(PQgetvalue) X(PQisBusy) X(PQnfields) X(PQntuples) \
    X(PQparameterStatus) X(PQresultErrorField) X(PQresultStatus) X(PQsendQueryParams) \
    X(PQsetSingleRowMode) X(PQsocket) X(PQsslInUse) X(PQstatus)
// clang-format on

static struct {
    EACH_FUNCTION(SMEW_LIBRARY_MEMBER)
} pq;

enum { JSON_DEPTH = 8, MAX_CONTEXT_BYTES = 40 };

static const SmewLogin *login;
static PGconn *connection;
static json_object *elements;   /* the type of each array type's elements, by its number */
static gboolean server_watches; /* it ends a query whose client has gone, from release 14 */

#define WATCH_CLIENT "SET LOCAL client_connection_check_interval = 500;"
#define CATALOG_ONLY "SET LOCAL search_path = pg_catalog;"
#define FROM_FIRST_ROW "SET LOCAL synchronize_seqscans = off;"
#define AS_CURSOR "DECLARE smew NO SCROLL CURSOR FOR "

static const char functions[] =
    " acosh age array_append array_cat array_dims array_fill array_length array_lower array_ndims "
    "array_position array_positions array_prepend array_remove array_replace array_to_json "
    "array_to_string array_upper ascii asinh atanh bit bit_and bit_count bit_length bit_or bit_xor "
    "bitstring blob bpchar btrim bytea char_length character_length cidr clock_timestamp "
    "convert_from convert_to cot date_bin date_part daterange decode div encode factorial float4 "
    "float8 gcd gen_random_uuid generate_series generate_subscripts get_bit get_byte host ilike "
    "inet initcap int2 int4 int4range int8 int8range isempty isfinite json_agg "
    "json_array_elements json_array_elements_text json_build_array json_build_object json_each "
    "json_each_text json_extract_path json_extract_path_text json_object json_object_agg "
    "json_object_keys json_strip_nulls json_typeof jsonb jsonb_agg jsonb_array_elements "
    "jsonb_array_elements_text jsonb_array_length jsonb_build_array jsonb_build_object jsonb_each "
    "jsonb_each_text jsonb_exists jsonb_exists_all jsonb_exists_any jsonb_extract_path "
    "jsonb_extract_path_text jsonb_insert jsonb_object jsonb_object_agg jsonb_object_keys "
    "jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array "
    "jsonb_path_query_first jsonb_pretty jsonb_set jsonb_strip_nulls jsonb_typeof jsonpath "
    "justify_days justify_hours justify_interval lcm left lower_inc lower_inf make_date "
    "make_interval make_time make_timestamp make_timestamptz masklen min_scale mode money network "
    "num_nonnulls num_nulls numrange octet_length overlay percentile_cont percentile_disc "
    "pg_typeof phraseto_tsquery plainto_tsquery quote_ident quote_literal range_agg regexp_instr "
    "regexp_match regexp_matches regexp_split_to_array regexp_split_to_table regexp_substr "
    "regr_avgx regr_avgy regr_count regr_r2 regr_sxx regr_sxy regr_syy repeatable right "
    "row_to_json scale statement_timestamp string_agg string_to_array string_to_table text "
    "timestamptz timetz timezone to_json to_jsonb to_number to_tsquery to_tsvector "
    "transaction_timestamp trim_scale trunc ts_headline ts_rank tsquery tsrange tstzrange tsvector "
    "upper_inc upper_inf websearch_to_tsquery ";

static const char elements_sql[] =
    "SELECT json_object_agg(a.oid, CASE e.typtype WHEN 'd' THEN e.typbasetype ELSE e.oid "
    "END::int8) FROM pg_catalog.pg_type e JOIN pg_catalog.pg_type a ON a.oid = e.typarray "
    "WHERE e.typrelid = 0 AND e.typdelim = ','";

/* A table that was never analysed has -1 `reltuples`, and perhaps a count in the statistics. */
static const char list_sql[] =
    "WITH own AS (SELECT c.oid, c.relname, c.relkind, c.relispartition, c.relnamespace, n.nspname, "
    "  nullif(greatest(c.reltuples::int8, nullif(pg_stat_get_live_tuples(c.oid), 0)), -1) AS rows "
    "  FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
    "  WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' "
    "  AND n.nspname <> 'information_schema' AND NOT EXISTS (SELECT FROM pg_catalog.pg_depend d "
    "    WHERE d.classid = 'pg_catalog.pg_class'::regclass AND d.objid = c.oid "
    "    AND d.deptype = 'e')), "
    "shared AS (SELECT a, array_agg(DISTINCT b::int8) AS shares FROM ("
    "  SELECT r.ev_class, d.refobjid FROM pg_catalog.pg_rewrite r JOIN pg_catalog.pg_depend d "
    "    ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid "
    "    AND d.refclassid = 'pg_catalog.pg_class'::regclass WHERE r.ev_class >= 16384 "
    "  UNION ALL SELECT inhparent, inhrelid FROM pg_catalog.pg_inherits "
    "  UNION ALL SELECT inhrelid, inhparent FROM pg_catalog.pg_inherits) AS s(a, b) GROUP BY a) "
    "SELECT json_strip_nulls(coalesce(json_agg(json_build_object('schema', nspname, "
    "  'name', relname, 'id', oid::int8, 'shares', shares, 'is_main', nspname = 'public', "
    "  'may_read', has_schema_privilege(relnamespace, 'USAGE') "
    "    AND has_any_column_privilege(oid, 'SELECT'), "
    "  'is_listed', NOT relispartition, 'rows', rows) "
    "  ORDER BY nspname <> 'public', nspname, relname), '[]')) "
    "FROM own LEFT JOIN shared ON a = oid";

static const char describe_sql[] =
    "SELECT json_strip_nulls(json_agg(json_build_object("
    "'description', obj_description(t.id, 'pg_class'), "
    "'columns', (SELECT json_agg(json_build_object('name', a.attname, "
    "    'declared', format_type(a.atttypid, a.atttypmod), "
    "    'comment', col_description(t.id, a.attnum), "
    "    'oid', CASE y.typtype WHEN 'd' THEN y.typbasetype ELSE y.oid END::int8, "
    "    'modifier', greatest(a.atttypmod, y.typtypmod), "
    "    'values', (SELECT json_agg(enumlabel) FROM pg_catalog.pg_enum WHERE enumtypid = y.oid "
    "      HAVING count(*) <= 24)) ORDER BY a.attnum) "
    "  FROM pg_catalog.pg_attribute a JOIN pg_catalog.pg_type y ON y.oid = a.atttypid "
    "  WHERE a.attrelid = t.id AND a.attnum > 0 AND NOT a.attisdropped "
    "  AND has_column_privilege(t.id, a.attnum, 'SELECT')), "
    "'primary_key', (SELECT json_agg(a.attname ORDER BY array_position(k.conkey, a.attnum)) "
    "  FROM pg_catalog.pg_constraint k JOIN pg_catalog.pg_attribute a ON a.attrelid = k.conrelid "
    "  AND a.attnum = ANY (k.conkey) WHERE k.conrelid = t.id AND k.contype = 'p'), "
    "'references', (SELECT json_agg(json_build_object('column', a.attname, 'schema', n.nspname, "
    "    'table', c.relname, 'to_column', b.attname)) "
    "  FROM pg_catalog.pg_constraint k CROSS JOIN unnest(k.conkey, k.confkey) AS u(own, other) "
    "  JOIN pg_catalog.pg_attribute a ON (a.attrelid, a.attnum) = (k.conrelid, u.own) "
    "  JOIN pg_catalog.pg_attribute b ON (b.attrelid, b.attnum) = (k.confrelid, u.other) "
    "  JOIN pg_catalog.pg_class c ON c.oid = k.confrelid AND NOT c.relispartition "
    "  JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
    "  WHERE k.conrelid = t.id AND k.contype = 'f')) ORDER BY t.place)) "
    "FROM (SELECT value::oid AS id, ordinality AS place "
    "  FROM json_array_elements_text($1::json) WITH ORDINALITY) AS t";

/* A name on the list may also be a function of the database's own, and t.f calls f(t). Either is
 * harmless only if it is immutable. t.f may also cast to the type f, and so look up any name. */
static const char impostors_sql[] =
    "SELECT coalesce(json_agg(name), '[]') FROM (SELECT typname FROM pg_catalog.pg_type "
    "WHERE typname = ANY (ARRAY(SELECT json_array_elements_text($2::json)::name)) "
    "AND (typelem <> 0 AND typname ~ '^_' OR oid < 16384 AND typname ~ '^reg') "
    "UNION ALL SELECT p.proname FROM pg_catalog.pg_proc p "
    "WHERE p.proname = ANY (ARRAY(SELECT json_array_elements_text($1::json)::name UNION ALL "
    "  SELECT json_array_elements_text($2::json)::name)) AND p.provolatile <> 'i' "
    "AND pg_catalog.pg_function_is_visible(p.oid) "
    "AND CASE WHEN $1::jsonb @> to_jsonb(p.proname::text) "
    "  THEN p.pronamespace <> 'pg_catalog'::regnamespace "
    "  ELSE p.pronargs > 0 AND p.pronargs - p.pronargdefaults <= 1 END) AS found(name)";

static gboolean fail_lost(const char *doing, GError **error)
{
    g_auto(GStrv) lines = g_regex_split_simple("\\s*\\n\\s*", pq.PQerrorMessage(connection), 0, 0);
    g_autofree char *message = g_strjoinv(" ", lines);
    pq.PQfinish(g_steal_pointer(&connection));
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s: %s", doing, g_strchomp(message));
}

static gboolean fail_with(const PGresult *result, const char *sql, GError **error)
{
    const char *state = pq.PQresultErrorField(result, PG_DIAG_SQLSTATE);
    if (state == NULL || g_str_has_prefix(state, "08") || g_str_has_prefix(state, "57P"))
        return fail_lost("The connection was lost, so there is no answer", error);
    g_autoptr(GString) message = g_string_new("PostgreSQL: ");
    g_string_append(message, pq.PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY));
    const char *position = pq.PQresultErrorField(result, PG_DIAG_STATEMENT_POSITION);
    glong before = position ? strtol(position, NULL, 10) - 1 : -1;
    if (before >= 0 && before < g_utf8_strlen(sql, -1)) {
        g_autofree char *near =
            smew_text_shorten(g_utf8_offset_to_pointer(sql, before), MAX_CONTEXT_BYTES);
        g_string_append_printf(message, "\nAt: %s", g_strdelimit(near, "\r\n", ' '));
    }
    if (pq.PQresultErrorField(result, PG_DIAG_MESSAGE_HINT) != NULL)
        g_string_append_printf(message, "\n%s",
                               pq.PQresultErrorField(result, PG_DIAG_MESSAGE_HINT));
    if (g_str_equal(state, "42601"))
        g_string_append(message, "\nThis query runs on the server, so it takes that dialect.");
    return smew_fail(error,
                     g_str_equal(state, "57014")   ? SMEW_ERROR_QUERY_TIMEOUT
                     : g_str_equal(state, "25006") ? SMEW_ERROR_QUERY_REFUSED
                                                   : SMEW_ERROR_QUERY_FAILED,
                     "%s", message->str);
}

static gboolean execute(const char *sql)
{
    PGresult *result = pq.PQexec(connection, sql);
    gboolean done = pq.PQresultStatus(result) == PGRES_COMMAND_OK;
    pq.PQclear(result);
    return done;
}

static void cancel(void)
{
    char reason[256];
    PGcancel *handle = pq.PQgetCancel(connection);
    pq.PQcancel(handle, reason, sizeof reason);
    pq.PQfreeCancel(handle);
}

/* FALSE when the host gives up, or the outlet has had enough. */
static gboolean await_result(SmewOutlet *outlet)
{
    struct pollfd watched[] = {{smew_job_stop_fd(), POLLIN, 0},
                               {pq.PQsocket(connection), POLLIN, 0}};
    while (pq.PQisBusy(connection)) {
        int patience = smew_outlet_patience_ms(outlet);
        if (patience == 0 || (poll(watched, 2, patience) > 0 && watched[0].revents))
            return FALSE;
        if (!pq.PQconsumeInput(connection))
            break;
    }
    return TRUE;
}

typedef void (*ResultFunc)(const PGresult *result, gpointer data);

/* Runs one statement, and hands `take` a result for each row, then one with none. */
static gboolean run(const char *sql, const char *const *parameters, SmewOutlet *outlet,
                    ResultFunc take, gpointer data, GError **error)
{
    int count = parameters ? (int)g_strv_length((GStrv)parameters) : 0;
    if (!pq.PQsendQueryParams(connection, sql, count, NULL, parameters, NULL, NULL, 0))
        return fail_lost("The connection was lost", error);
    pq.PQsetSingleRowMode(connection);
    gboolean goes_on = TRUE, is_sound = TRUE;
    for (PGresult *result;
         connection && (goes_on = await_result(outlet)) && (result = pq.PQgetResult(connection));
         pq.PQclear(result)) {
        if (is_sound && pq.PQresultStatus(result) == PGRES_FATAL_ERROR)
            is_sound = fail_with(result, sql, error);
        else if (is_sound && take != NULL)
            take(result, data);
    }
    if (goes_on)
        return is_sound;
    cancel();
    for (PGresult *result; (result = pq.PQgetResult(connection)) != NULL;)
        pq.PQclear(result);
    return is_sound &&
           ((outlet && outlet->was_left) || smew_fail(error, SMEW_ERROR_CANCELLED, "Stopped."));
}

static void take_json(const PGresult *result, gpointer json)
{
    if (pq.PQntuples(result) == 1 && pq.PQnfields(result) == 1 && *(json_object **)json == NULL)
        *(json_object **)json = smew_json_parse(pq.PQgetvalue(result, 0, 0), -1, JSON_DEPTH, NULL);
}

/* The one value of smew's own query. */
static json_object *select_json(const char *sql, const char *const *parameters, GError **error)
{
    g_autoptr(json_object) json = NULL;
    if (!run(sql, parameters, NULL, take_json, &json, error))
        return NULL;
    return json ? g_steal_pointer(&json)
                : smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE,
                                 "Its catalog is not PostgreSQL's.");
}

static gboolean connect_anew(GError **error)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new(), values = g_ptr_array_new();
    g_autofree char *port = g_strdup_printf("%ld", login->port);
    /* Of two values for one key, the later holds. */
    const char *const given[][2] = {{"connect_timeout", G_STRINGIFY(SMEW_CONNECT_SECONDS)},
                                    {"application_name", "smew"},
                                    {"gssencmode", "disable"},
                                    {"host", login->host},
                                    {"port", port},
                                    {"user", login->user},
                                    {"password", login->password},
                                    {"dbname", login->database}};
    for (size_t i = 0; i < G_N_ELEMENTS(given); i++) {
        g_ptr_array_add(keys, (gpointer)given[i][0]);
        g_ptr_array_add(values, (gpointer)given[i][1]);
    }
    json_object_object_foreach (login->options, key, value) {
        g_ptr_array_add(keys, key);
        g_ptr_array_add(values, (gpointer)json_object_get_string(value));
    }
    g_ptr_array_add(keys, NULL);
    pq.PQfinish(connection);
    connection = pq.PQconnectdbParams((const char **)keys->pdata, (const char **)values->pdata, 0);
    if (pq.PQstatus(connection) != CONNECTION_OK)
        return fail_lost("No connection was made", error);
    server_watches = execute(WATCH_CLIENT); /* outside a transaction, this only tries it */
    return TRUE;
}

/* A connection that rested may have been closed, so it gets a second try. `settings` is SQL. */
static gboolean begin(gint64 milliseconds, const char *settings, GError **error)
{
    g_autofree char *zone = smew_sql_text(login->timezone);
    for (int try = connection == NULL; try < 2; try++) {
        if (try == 1 && !connect_anew(error))
            return FALSE;
        g_autofree char *sql = g_strdup_printf(
            "BEGIN READ ONLY; SET LOCAL client_encoding = 'UTF8'; "
            "SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; "
            "SET LOCAL IntervalStyle = iso_8601; SET LOCAL bytea_output = hex; "
            "SET LOCAL extra_float_digits = 3; SET LOCAL TimeZone = %s; %s%s"
            /* A limit that the server's owner set may only be lowered. */
            "SELECT pg_catalog.set_config('statement_timeout', '%ld', true) WHERE %ld > 0 AND "
            "pg_catalog.current_setting('statement_timeout')::interval NOT BETWEEN '1 ms' AND "
            "'%ld ms'; SET LOCAL client_min_messages = error",
            zone, server_watches ? WATCH_CLIENT : "", settings, MIN(milliseconds, G_MAXINT32),
            milliseconds, milliseconds);
        if (execute(sql))
            return TRUE;
    }
    return fail_lost("No read-only transaction could begin", error);
}

/* Gives `outcome`. */
static json_object *end(json_object *outcome)
{
    if (connection != NULL && !execute("ROLLBACK"))
        pq.PQfinish(g_steal_pointer(&connection));
    return outcome;
}

static gboolean log_in(const SmewLogin *given, SmewServer *server, GError **error)
{
    login = given;
    if (!smew_library_load("libpq.so.5", EACH_FUNCTION(SMEW_LIBRARY_NAME), &pq, error)) {
        g_prefix_error(error, "PostgreSQL needs libpq, which is Debian's package libpq5: ");
        return FALSE;
    }
    if (!begin(0, CATALOG_ONLY, error))
        return FALSE;
    server->version = g_strconcat("", pq.PQparameterStatus(connection, "server_version"), NULL);
    server->is_encrypted = pq.PQsslInUse(connection);
    return (elements = end(select_json(elements_sql, NULL, error))) != NULL;
}

static json_object *list(GError **error)
{
    return begin(0, CATALOG_ONLY, error) ? end(select_json(list_sql, NULL, error)) : NULL;
}

static SmewPgColumn column_of(gint64 oid, gint64 modifier)
{
    g_autofree char *key = g_strdup_printf("%ld", oid);
    return (SmewPgColumn){.oid = (guint)smew_json_int(elements, key, oid),
                          .modifier = (int)modifier,
                          .is_array = smew_json_get(elements, key) != NULL};
}

static void set_type(json_object *column, const SmewPgColumn *seen)
{
    g_autofree char *type = smew_pg_type(seen);
    smew_json_set_text(column, "type", type);
}

static json_object *describe(const SmewDescribeJob *job, GError **error)
{
    g_autoptr(json_object) ids = json_object_new_array();
    SMEW_JSON_EACH (table, job->tables)
        smew_json_push(ids, json_object_get(smew_json_get(table, "id")));
    const char *const parameters[] = {smew_json_print(ids), NULL};
    json_object *all =
        begin(0, CATALOG_ONLY, error) ? end(select_json(describe_sql, parameters, error)) : NULL;
    SMEW_JSON_EACH (facts, all) {
        SMEW_JSON_EACH (column, smew_json_get(facts, "columns")) {
            if (smew_json_get(column, "oid") == NULL)
                continue;
            const SmewPgColumn unseen =
                column_of(smew_json_int(column, "oid", 0), smew_json_int(column, "modifier", -1));
            set_type(column, &unseen);
            json_object_object_del(column, "oid");
            json_object_object_del(column, "modifier");
        }
    }
    return all;
}

static gboolean check_names(const SmewRendered *query, GError **error)
{
    g_autoptr(json_object) allowed = json_object_new_array(), others = json_object_new_array();
    SMEW_JSON_EACH (call, query->calls)
        smew_json_push(allowed, json_object_get(call));
    SMEW_JSON_EACH (field, query->fields)
        smew_json_push(smew_allowed_has(&smew_client_postgresql, json_object_get_string(field))
                           ? allowed
                           : others,
                       json_object_get(field));
    if (smew_json_length(allowed) + smew_json_length(others) == 0)
        return TRUE;
    const char *const parameters[] = {smew_json_print(allowed), smew_json_print(others), NULL};
    g_autoptr(json_object) found = select_json(impostors_sql, parameters, error);
    if (smew_json_length(found) > 0)
        return smew_fail(error, SMEW_ERROR_QUERY_REFUSED,
                         "On this server, %s may call a function that is not allowed. If it is a "
                         "column, name it without its table.",
                         smew_json_text_at(found, 0));
    return found != NULL;
}

typedef struct {
    SmewOutlet *outlet;
    json_object *columns;
    GArray *seen; /* an SmewPgColumn for each */
    GString *cell;
} Reading;

static void take_row(const PGresult *result, gpointer data)
{
    Reading *reading = data;
    for (int i = (int)reading->seen->len; i < pq.PQnfields(result); i++) {
        SmewPgColumn column = column_of(pq.PQftype(result, i), pq.PQfmod(result, i));
        column.is_computed = pq.PQftable(result, i) == InvalidOid;
        column.trims = reading->outlet->job->is_input;
        g_array_append_val(reading->seen, column);
        smew_json_set_text(smew_json_push(reading->columns, json_object_new_object()), "name",
                           pq.PQfname(result, i));
    }
    if (pq.PQntuples(result) == 0 || !smew_outlet_takes_row(reading->outlet))
        return;
    for (int i = 0; i < pq.PQnfields(result); i++) {
        GString *cell = pq.PQgetisnull(result, 0, i) ? NULL : g_string_truncate(reading->cell, 0);
        if (cell != NULL)
            smew_pg_spell(&g_array_index(reading->seen, SmewPgColumn, i),
                          pq.PQgetvalue(result, 0, i), cell);
        smew_outlet_put(reading->outlet, cell);
    }
}

/* Only a plain query can be declared as a cursor. The rows are not read from it, as a cursor gets
 * no parallel plan. */
static json_object *fetch(const SmewFetchJob *job, SmewOutlet *outlet, GError **error)
{
    g_autoptr(json_object) columns = json_object_new_array();
    g_autoptr(GArray) seen = g_array_new(FALSE, FALSE, sizeof(SmewPgColumn));
    g_autoptr(GString) cell = g_string_new(NULL);
    g_autofree char *declare = g_strconcat(AS_CURSOR, job->query.sql, NULL);
    g_autofree char *sql = g_strconcat(job->explains ? "EXPLAIN " : "", job->query.sql, NULL);
    if (!begin(job->milliseconds, job->is_input ? FROM_FIRST_ROW : "", error) ||
        !check_names(&job->query, error) || !run(declare, NULL, NULL, NULL, NULL, error) ||
        !run(sql, NULL, outlet, take_row, &(Reading){outlet, columns, seen, cell}, error))
        return end(NULL);
    SMEW_JSON_EACH (column, columns)
        set_type(column, &g_array_index(seen, SmewPgColumn, column_index));
    return end(g_steal_pointer(&columns));
}

const SmewClient smew_client_postgresql = {
    "postgresql", "PostgreSQL", functions, log_in, list, describe, fetch,
};
