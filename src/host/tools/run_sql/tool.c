/* tool.c: run_sql. Each call names its own files, and leaves nothing behind but what it writes. */
#include "host/tools/run_sql/kinds.h"

#include "base/text.h"
#include "host/catalog/reading.h"
#include "protocol/documents.h"

enum { CEILING_BYTES = 8000000, KIND_BYTES = 20, CUT_NOTES_BYTES = 260, NAME_BYTES = 128 };

/* The identifier for a name that the caller chose, owned. `taken` holds those before it. */
static char *claim(GHashTable *taken, const char *what, const char *given, GError **error)
{
    g_autofree char *name = smew_text_identifier(given);
    if (*name == '\0')
        return smew_fail_null(error, SMEW_ERROR_INPUT, "An %s needs a letter or a digit.", what);
    if (!g_hash_table_add(taken, g_strdup(name)))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "The %s %.80s is taken. Choose another.",
                              what, name);
    return g_steal_pointer(&name);
}

static gboolean add_file(SmewCall *call, SmewTables *tables, json_object *file, const char *name,
                         GError **error)
{
    g_autoptr(json_object) options = smew_catalog_options(call->catalog);
    g_autoptr(json_object) own = smew_reading_from_json(smew_json_get(file, "options"), error);
    if (own == NULL)
        return FALSE;
    smew_reading_overlay(options, own);
    const char *part = smew_json_text(file, "table");
    return smew_tables_add_one(tables, smew_json_text(file, "path"), part && *part ? part : NULL,
                               name, options, error);
}

static gboolean add_tables(SmewCall *call, SmewTables *tables, json_object *arguments,
                           GError **error)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) aliases = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(names, g_strdup("data"));
    if (!add_file(call, tables, arguments, "data", error))
        return FALSE;
    SMEW_JSON_EACH (extra, smew_json_get(arguments, "extra_tables")) {
        g_autofree char *name =
            claim(names, "extra table's name", smew_json_text(extra, "name"), error);
        if (name == NULL || !add_file(call, tables, extra, name, error))
            return FALSE;
    }
    SMEW_JSON_EACH (database, smew_json_get(arguments, "attach")) {
        g_autofree char *alias = claim(aliases, "alias", smew_json_text(database, "alias"), error);
        if (alias == NULL ||
            !smew_tables_attach(tables, alias, smew_json_text(database, "path"), error))
            return FALSE;
    }
    return TRUE;
}

static SmewLimits limits_of(const SmewCall *call, json_object *limit)
{
    gint64 budget = smew_call_budget(call);
    return (SmewLimits){.rows =
                            limit ? json_object_get_int64(limit) : call->access.settings->row_cap,
                        .bytes = limit || budget == 0 ? CEILING_BYTES : budget,
                        .counted = TRUE};
}

static json_object *answer(SmewQuery *query, SmewLimits limits, GError **error)
{
    limits.bytes -= KIND_BYTES;
    json_object *reply = smew_query_answer(query, &limits, error);
    if (reply != NULL)
        smew_json_set_text(reply, "kind", "select");
    return reply;
}

static json_object *change(SmewQuery *query, SmewLimits limits, GError **error)
{
    g_auto(SmewChanged) done = {0};
    if (!smew_query_job(query, smew_job_change(&(SmewSql){query->sql}, &done), NULL, error))
        return NULL;
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *notes = smew_notes_of(reply);
    smew_notes_add(notes, "what_if", "Only a copy was changed, and it is gone.");
    smew_notes_merge(notes, smew_session_notes(query->session));
    smew_notes_fit(notes, limits.bytes / 4);
    smew_json_set_text(reply, "kind", "mutation");
    smew_json_set_int(reply, "affected", done.affected);
    if (done.created != NULL) {
        g_autofree char *name = smew_text_shorten(done.created, NAME_BYTES);
        smew_json_set_text(reply, "created", name);
    }
    limits.bytes = MAX(1, limits.bytes - smew_json_size(reply) - CUT_NOTES_BYTES);
    json_object *result = smew_session_rows(query->session, done.select ? done.select : "FROM data",
                                            &limits, notes, error);
    return smew_json_set(reply, "result", result) ? g_steal_pointer(&reply) : NULL;
}

static json_object *run(SmewCall *call, json_object *arguments, GError **error)
{
    const char *sql = smew_json_text(arguments, "query");
    json_object *write_to = smew_json_get(arguments, "write_to");
    gboolean explains = smew_json_bool(arguments, "explain");
    if (explains && write_to != NULL)
        return smew_fail_null(
            error, SMEW_ERROR_INPUT,
            "explain runs nothing, so it cannot go with write_to. Leave out one.");
    g_autoptr(SmewTables) tables = smew_tables_new(&call->access);
    if (!add_tables(call, tables, arguments, error))
        return NULL;
    if (write_to != NULL)
        return smew_run_sql_write(call, tables, sql, write_to, error);

    g_autoptr(SmewQuery) query =
        smew_query_open(call, tables, sql, SMEW_POLICY_WHAT_IF, NULL, error);
    if (query == NULL)
        return NULL;
    SmewLimits limits = limits_of(call, smew_json_get(arguments, "limit"));
    if (explains)
        return smew_run_sql_explain(query, limits.bytes, error);
    return query->statement == SMEW_STATEMENT_CHANGE ? change(query, limits, error)
                                                     : answer(query, limits, error);
}

static const SmewShape extra_table[] = {
    {SMEW_FIELD("name", TEXT), .required = TRUE},
    {SMEW_FIELD("path", TEXT), .required = TRUE},
    {SMEW_FIELD("table", TEXT)},
    {SMEW_FIELD("options", OBJECT)},
    {0},
};

static const SmewShape attached[] = {
    {SMEW_FIELD("alias", TEXT), .required = TRUE},
    {SMEW_FIELD("path", TEXT), .required = TRUE},
    {0},
};

static const SmewShape write_target[] = {
    {SMEW_FIELD("path", TEXT), .required = TRUE, .help = "A .duckdb file, or else SQLite."},
    {SMEW_FIELD("table", TEXT), .required = TRUE},
    {SMEW_FIELD("schema", TEXT)},
    {SMEW_FIELD("mode", TEXT), .choices = smew_store_modes},
    {SMEW_FIELD("create_schema_if_missing", BOOL)},
    {0},
};

static const SmewShape params[] = {
    {SMEW_FIELD("path", TEXT), .required = TRUE, .help = "The table `data`."},
    {SMEW_FIELD("query", TEXT), .required = TRUE},
    {SMEW_FIELD("limit", INT), .help = "Most rows; 0 for all."},
    {SMEW_FIELD("table", TEXT), .help = "Its sheet or inner table."},
    {SMEW_FIELD("options", OBJECT)},
    {SMEW_FIELD("unlimited", BOOL)},
    {SMEW_OBJECTS("extra_tables", extra_table)},
    {SMEW_OBJECTS("attach", attached)},
    {SMEW_FIELD("write_to", OBJECT), .members = write_target},
    {SMEW_FIELD("explain", BOOL)},
    {0},
};

const SmewTool smew_tool_run_sql = {
    .name = "run_sql",
    .title = "Run SQL on files",
    .help =
        "Runs one statement on files by path. Changes apply to copies; only write_to stores rows.",
    .effect = SMEW_EFFECT_REPLACES,
    .lifts_budget = "limit",
    .params = params,
    .output = SMEW_FIELDS(
        {SMEW_FIELD("kind", TEXT),
         .choices = (const char *const[]){"select", "mutation", "write_back", "explain", NULL}},
        {SMEW_FIELD("result", OBJECT), .members = smew_shape_table}, {SMEW_FIELD("affected", INT)},
        {SMEW_FIELD("created", TEXT)}, {SMEW_FIELD("rows_written", INT)},
        {SMEW_FIELD("created_schema", BOOL)}, {SMEW_FIELD("target", TEXT)},
        {SMEW_OBJECTS("steps", NULL)}, {SMEW_FIELD("plain", TEXT)},
        {SMEW_FIELD("server_text", TEXT)}),
    .run = run,
};
