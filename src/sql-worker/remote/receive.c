/* receive.c: a server's rows as a table. A table function gives their cells as text, straight from
 * the host's file, and the engine casts them. The gate lets no query call it. */
#include "base/kinds.h"
#include "base/text.h"
#include "base/words.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/mount/jobs.h"
#include "sql-worker/remote/jobs.h"
#include <sys/stat.h>
#include <unistd.h>

#define FUNCTION_NAME "smew_received"

enum { BUFFER_BYTES = 1 << 18, CHUNK_BYTES = 16 << 20 };

typedef struct {
    int fd;
    gint64 width, rows, bytes;
} Cells;

typedef struct {
    const Cells *cells;
    gint64 row, offset; /* of the byte after those in `buffer` */
    GString *buffer;
    size_t used;
} Scan;

static GPtrArray *received; /* of Cells; they last as long as the worker */

static void bind(duckdb_bind_info info)
{
    duckdb_value argument = duckdb_bind_get_parameter(info, 0);
    Cells *cells = received->pdata[duckdb_get_uint64(argument) % received->len];
    duckdb_destroy_value(&argument);
    duckdb_logical_type text = duckdb_create_logical_type(DUCKDB_TYPE_VARCHAR);
    for (gint64 i = 0; i < cells->width; i++) {
        g_autofree char *name = g_strdup_printf("c%ld", i);
        duckdb_bind_add_result_column(info, name, text);
    }
    duckdb_destroy_logical_type(&text);
    duckdb_bind_set_cardinality(info, cells->rows, true);
    duckdb_bind_set_bind_data(info, cells, NULL);
}

static void free_scan(void *scan)
{
    g_string_free(((Scan *)scan)->buffer, TRUE);
    g_free(scan);
}

static void start_scan(duckdb_init_info info)
{
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){duckdb_init_get_bind_data(info), .buffer = g_string_new(NULL)};
    duckdb_init_set_init_data(info, scan, free_scan);
    duckdb_init_set_max_threads(info, 1);
}

/* The next `length` bytes, borrowed until the next call; NULL past the end. */
static const char *take(Scan *scan, size_t length)
{
    size_t held = scan->buffer->len - scan->used;
    if (held < length) {
        size_t more = MIN(MAX(length, BUFFER_BYTES), (size_t)(scan->cells->bytes - scan->offset));
        g_string_set_size(g_string_erase(scan->buffer, 0, (gssize)scan->used), held + more);
        scan->used = 0;
        if (held + more < length ||
            pread(scan->cells->fd, scan->buffer->str + held, more, scan->offset) != (ssize_t)more)
            return NULL;
        scan->offset += (gint64)more;
    }
    scan->used += length;
    return scan->buffer->str + scan->used - length;
}

/* As g_utf8_validate_len(), which stops at a NUL. */
static gboolean is_text(const char *at, const char *end)
{
    while (!g_utf8_validate_len(at, end - at, &at))
        if (*at++ != '\0')
            return FALSE;
    return TRUE;
}

static gboolean read_cell(Scan *scan, duckdb_vector vector, idx_t row)
{
    guint32 length = 0;
    const char *bytes = take(scan, sizeof length);
    if (bytes == NULL)
        return FALSE;
    memcpy(&length, bytes, sizeof length);
    if (length == SMEW_NULL_CELL) {
        duckdb_vector_ensure_validity_writable(vector);
        duckdb_validity_set_row_invalid(duckdb_vector_get_validity(vector), row);
        return TRUE;
    }
    if ((bytes = take(scan, length)) == NULL || !is_text(bytes, bytes + length))
        return FALSE;
    duckdb_vector_assign_string_element_len(vector, row, bytes, length);
    return TRUE;
}

static void fill_chunk(duckdb_function_info info, duckdb_data_chunk chunk)
{
    Scan *scan = duckdb_function_get_init_data(info);
    gint64 until = scan->offset + CHUNK_BYTES;
    idx_t row = 0;
    for (; row < duckdb_vector_size() && scan->row < scan->cells->rows && scan->offset < until;
         row++, scan->row++)
        for (gint64 i = 0; i < scan->cells->width; i++)
            if (!read_cell(scan, duckdb_data_chunk_get_vector(chunk, i), row))
                return duckdb_function_set_error(info, "The server's rows are not UTF-8 text.");
    duckdb_data_chunk_set_size(chunk, row);
}

static void register_function(SmewDb db)
{
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_logical_type argument = duckdb_create_logical_type(DUCKDB_TYPE_UBIGINT);
    duckdb_table_function_set_name(function, FUNCTION_NAME);
    duckdb_table_function_add_parameter(function, argument);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start_scan);
    duckdb_table_function_set_function(function, fill_chunk);
    duckdb_register_table_function(db, function);
    duckdb_destroy_logical_type(&argument);
    duckdb_destroy_table_function(&function);
}

/* It comes from the worker that talks to the server, and must not get out of its CAST. */
static gboolean is_type(const char *type)
{
    g_autoptr(GArray) words = smew_words_cut(type);
    int open = 0;
    const char *end = type;
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; end = word++->end) {
        g_autofree char *name = smew_word_name(word);
        open += (*word->start == '(') - (*word->start == ')');
        if (open < 0 || word->start > end + 1 || (!name && !smew_word_is(word, " ( ) [ ] , ")))
            return FALSE;
    }
    return open == 0 && *end == '\0';
}

/* A nested value is JSON, whose strings a cast to BLOB would take byte for byte. Owned. */
static char *json_cast(const char *type)
{
    GString *cast = g_string_new("::JSON::");
    g_autoptr(GArray) words = smew_words_cut(type);
    for (const SmewWord *word = (SmewWord *)words->data; word->depth >= 0; type = word++->end) {
        gboolean is_blob = smew_word_is(word, " blob ");
        g_string_append_len(cast, type, (is_blob ? word->start : word->end) - type);
        g_string_append(cast, is_blob ? "VARCHAR" : "");
    }
    return g_string_free(cast, FALSE);
}

static char *select_list(json_object *columns, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    SMEW_JSON_EACH (column, columns) {
        const char *type = smew_json_text(column, "type"), *name = smew_json_text(column, "name");
        g_autofree char *quoted = smew_sql_name(*name ? name : "?column?");
        if (!is_type(type))
            return smew_fail_null(error, SMEW_ERROR_QUERY_FAILED, "%s is no type.", type);
        g_autofree char *first = smew_type_is(type, SMEW_IS_NESTED) ? json_cast(type) : NULL;
        g_string_append_printf(list, "CAST(c%zu%s AS %s) AS %s, ", column_index, first ? first : "",
                               type, quoted);
    }
    return list->len > 0 ? g_strdup(list->str)
                         : smew_fail_null(error, SMEW_ERROR_QUERY_FAILED, "It has no columns.");
}

gboolean smew_receive_job(const SmewReceiveJob *job, SmewReceived *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autofree char *list = select_list(job->columns, error);
    if (list == NULL || !smew_mount_make_schema(db, job->database, job->schema, error))
        return FALSE;
    if (received == NULL) {
        received = g_ptr_array_new();
        register_function(db);
    }
    struct stat status = {0};
    const Cells cells = {dup(smew_job_descriptor()), (gint64)smew_json_length(job->columns),
                         job->rows, fstat(smew_job_descriptor(), &status) ? 0 : status.st_size};
    g_ptr_array_add(received, g_memdup2(&cells, sizeof cells));
    return smew_db_run(db, error, "CREATE %s %s AS SELECT %s FROM " FUNCTION_NAME "(%u)",
                       job->copy ? "TABLE" : "VIEW", job->target, list, received->len - 1) &&
           (reply->columns = smew_db_columns(db, job->target, error)) != NULL;
}

const SmewHandler smew_remote_handlers[] = {
    SMEW_HANDLER(gate_for_server, smew_gate_for_server_job),
    SMEW_HANDLER(server_sql, smew_server_sql_job),
    SMEW_HANDLER(needs, smew_needs_job),
    SMEW_HANDLER(receive, smew_receive_job),
    {0},
};
