#include "sql-worker/duckdb/db.h"

#include "base/text.h"
#include "sql-worker/duckdb/amounts.h"
#include "sql-worker/duckdb/grammar.h"
#include "sql-worker/duckdb/rows.h"

enum { MAX_VALUE_DEPTH = 200 };

/* The engine's share of the default memory_mb. Changing the limit takes over a millisecond. */
#define USUAL_LIMIT_MB 728

static duckdb_database database;

gboolean smew_db_open(GError **error)
{
    static const char *const options[][2] = {
        /* No thread may run yet: workers are forks of this process. */
        {"threads", "1"},
        {"async_threads", "0"},
        {"autoinstall_known_extensions", "false"},
        {"autoload_known_extensions", "false"},
        {"allow_community_extensions", "false"},
        {"allow_persistent_secrets", "false"},
        {"temp_directory", ""},
        {"memory_limit", G_STRINGIFY(USUAL_LIMIT_MB) "MiB"},
        {"enable_external_file_cache", "false"},
        /* SQL means what it meant before DuckDB 2.0, which is how models write it. */
        {"lambda_syntax", "ENABLE_SINGLE_ARROW"},
        {"error_on_division_by_zero", "false"},
        {"regex_match_operator_semantics", "full"},
        {"legacy_disable_null_type", "true"},
    };
    GThread *grammar = smew_grammar_compile();
    duckdb_config config = NULL;
    duckdb_create_config(&config);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++)
        duckdb_set_config(config, options[i][0], options[i][1]);
    char *message = NULL;
    gboolean opened = duckdb_open_ext(NULL, &database, config, &message) == DuckDBSuccess ||
                      smew_db_fail(message, error);
    g_thread_join(grammar);
    duckdb_free(message);
    duckdb_destroy_config(&config);
    g_auto(SmewDb) db = opened ? smew_db_connect() : NULL;
    if (opened)
        smew_amounts_register(db);
    return opened;
}

gboolean smew_db_limit_memory(SmewDb db, gint64 megabytes, GError **error)
{
    return megabytes == USUAL_LIMIT_MB ||
           smew_db_run(db, error, "SET memory_limit = '%ldMiB'", megabytes);
}

SmewDb smew_db_connect(void)
{
    SmewDb db = NULL;
    if (duckdb_connect(database, &db) != DuckDBSuccess)
        g_error("the engine gave no connection");
    return db;
}

void smew_db_disconnect(SmewDb db)
{
    duckdb_disconnect(&db);
}

#define COMMIT_FAILED "(TransactionContext Error: )?Failed to commit: "

/* The first that matches. */
static const struct {
    SmewErrorCode code;
    const char *pattern;
} causes[] = {
    {SMEW_ERROR_QUERY_MEMORY, "Out of Memory Error|(Invalid Error: )?std::bad_alloc"},
    {SMEW_ERROR_QUERY_MEMORY, COMMIT_FAILED "(could not allocate|std::bad_alloc)"},
    {SMEW_ERROR_DISK_FULL, "(IO Error: |FATAL Error: |" COMMIT_FAILED
                           ").*(No space left on device|Disk quota exceeded|File too large)"},
    {SMEW_ERROR_LOCKED, "IO Error: Could not set lock"},
    {SMEW_ERROR_ENGINE_DAMAGED, "Data Corruption Error"},
    {SMEW_ERROR_ENGINE_BROKEN, "INTERNAL Error|FATAL Error"},
    {SMEW_ERROR_NO_TABLE, "Catalog Error: Table with name"},
    {SMEW_ERROR_LOCKED_DOWN, "Permission Error"},
};

/* Only the start of a message is the engine's own: the rest may quote a cell or the query. */
static gboolean starts_with(const char *message, const char *pattern)
{
    return g_regex_match_simple(pattern, message, G_REGEX_ANCHORED | G_REGEX_RAW, 0);
}

gboolean smew_db_fail(const char *message, GError **error)
{
    if (message == NULL)
        message = "The engine failed, and gave no reason.";
    /* A failure on another thread may arrive inside these words. */
    static const char wrapper[] = "Invalid Input Error: Attempting to execute an unsuccessful or "
                                  "closed pending query result\nError: ";
    if (g_str_has_prefix(message, wrapper))
        message += strlen(wrapper);
    /* The engine calls this a lack of memory too. */
    if (starts_with(message,
                    "(Out of Memory Error: |" COMMIT_FAILED ")failed to offload data block"))
        return smew_fail(error, SMEW_ERROR_QUERY_FAILED,
                         "The query is larger than memory_mb, and the disk of smew's cache folder "
                         "has no room for the rest. Free some space, or ask for less at once.");
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (starts_with(message, causes[i].pattern))
            return smew_fail(error, causes[i].code, "%s", message);
    return smew_fail(error, SMEW_ERROR_QUERY_FAILED, "%s", message);
}

gboolean smew_db_run(SmewDb db, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    duckdb_result result;
    gboolean ran = duckdb_query(db, sql, &result) == DuckDBSuccess ||
                   smew_db_fail(duckdb_result_error(&result), error);
    duckdb_destroy_result(&result);
    return ran;
}

json_object *smew_db_select(SmewDb db, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *sql = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(SmewRows) rows = smew_rows_open_few(db, sql, error);
    if (rows == NULL)
        return NULL;
    g_autoptr(GString) text = g_string_new("[");
    GError *failure = NULL;
    while (smew_rows_next(rows, &failure)) {
        g_string_append(text, text->len > 1 ? ",[" : "[");
        for (size_t column = 0; column < smew_rows_width(rows); column++) {
            if (column > 0)
                g_string_append_c(text, ',');
            smew_rows_json(rows, column, text);
        }
        g_string_append_c(text, ']');
    }
    if (failure != NULL) {
        g_propagate_error(error, failure);
        return NULL;
    }
    g_string_append_c(text, ']');
    return smew_json_parse(text->str, text->len, MAX_VALUE_DEPTH, error);
}

json_object *smew_db_columns(SmewDb db, const char *relation, GError **error)
{
    g_autofree char *sql = g_strdup_printf("FROM %s LIMIT 0", relation);
    g_autoptr(SmewRows) rows = smew_rows_open_few(db, sql, error);
    json_object *columns = rows ? json_object_new_array() : NULL;
    for (size_t i = 0; rows != NULL && i < smew_rows_width(rows); i++) {
        json_object *column = smew_json_push(columns, json_object_new_object());
        smew_json_set_text(column, "name", smew_rows_name(rows, i));
        smew_json_set_text(column, "type", smew_rows_type(rows, i));
    }
    return columns;
}
