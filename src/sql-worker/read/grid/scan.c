#include "sql-worker/read/grid/scan.h"

#include "sandbox/job.h"
#include "sql-worker/read/grid/convert.h"
#include "sql-worker/read/grid/fill.h"

#define FUNCTION_NAME "smew_grid"

enum { MAX_CHUNK_TEXT_BYTES = 8 << 20 };

/* By the function's argument; NULL once withdrawn. Only the thread that runs jobs looks here. */
static GPtrArray *offered;

/* One scan, shared by its threads. */
typedef struct {
    SmewGridTable *table;
    guint *next_blocks; /* one for each section */
    const SmewGridColumn **columns;
    size_t width;
} Scan;

/* One thread's share. */
typedef struct {
    guint section;
    gboolean open; /* `cursor` and `fill` are of that section */
    SmewCursor cursor;
    SmewFill *fill;
    SmewSlot slots[];
} Scanner;

static duckdb_logical_type logical_type(const SmewGridColumn *column)
{
    if (column->type == SMEW_TYPE_DECIMAL)
        return duckdb_create_decimal_type(column->decimal.width, column->decimal.scale);
    return duckdb_create_logical_type(column->zoned ? DUCKDB_TYPE_TIME_TZ
                                                    : smew_engine_types[column->type].id);
}

static void bind(duckdb_bind_info info)
{
    duckdb_value argument = duckdb_bind_get_parameter(info, 0);
    guint64 index = duckdb_is_null_value(argument) ? -1 : duckdb_get_int64(argument);
    duckdb_destroy_value(&argument);
    SmewGridTable *table = index < offered->len ? offered->pdata[index] : NULL;
    if (table == NULL) {
        duckdb_bind_set_error(info, "There is no such table.");
        return;
    }
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        duckdb_logical_type type = logical_type(column);
        duckdb_bind_add_result_column(info, column->name, type);
        duckdb_destroy_logical_type(&type);
    }
    duckdb_bind_set_cardinality(info, table->row_count, true);
    duckdb_bind_set_bind_data(info, table, NULL);
}

static void free_scan(void *data)
{
    Scan *scan = data;
    g_free(scan->next_blocks);
    g_free(scan->columns);
    g_free(scan);
}

static void start_scan(duckdb_init_info info)
{
    SmewGridTable *table = duckdb_init_get_bind_data(info);
    size_t width = duckdb_init_get_column_count(info);
    Scan *scan = g_new(Scan, 1);
    *scan = (Scan){table, g_new0(guint, table->sections->len), g_new(const SmewGridColumn *, width),
                   width};
    for (size_t i = 0; i < width; i++)
        scan->columns[i] = table->columns->pdata[duckdb_init_get_column_index(info, i)];
    duckdb_init_set_init_data(info, scan, free_scan);

    /* Merged cells are filled from the rows above them. */
    gboolean in_order = FALSE;
    for (guint i = 0; i < table->sections->len; i++)
        in_order |= ((SmewSection *)table->sections->pdata[i])->merges->len > 0;
    duckdb_init_set_max_threads(info, in_order ? 1 : smew_granted()->threads);
}

static gboolean end_section(Scanner *scanner, GError **error)
{
    scanner->open = FALSE;
    scanner->section++;
    g_clear_pointer(&scanner->fill, smew_fill_free);
    return smew_cursor_end(&scanner->cursor, error);
}

static void free_scanner(void *data)
{
    Scanner *scanner = data;
    if (scanner->open)
        end_section(scanner, NULL);
    g_free(scanner);
}

static void start_scanner(duckdb_init_info info)
{
    size_t size = sizeof(Scanner) + duckdb_init_get_column_count(info) * sizeof(SmewSlot);
    duckdb_init_set_init_data(info, g_malloc0(size), free_scanner);
}

/* FALSE at the end of the last section, and on a failure. */
static gboolean next_record(const Scan *scan, Scanner *scanner, GError **error)
{
    while (scanner->section < scan->table->sections->len) {
        SmewSection *section = scan->table->sections->pdata[scanner->section];
        if (!scanner->open) {
            smew_cursor_start(&scanner->cursor, section->blocks, section->keys,
                              &scan->next_blocks[scanner->section]);
            scanner->fill = smew_fill_new(section);
            scanner->open = TRUE;
        }
        while (smew_cursor_next(&scanner->cursor)) {
            if (!smew_section_is_record(section, &scanner->cursor))
                continue;
            if (scanner->fill != NULL)
                smew_fill_row(scanner->fill, &scanner->cursor);
            return TRUE;
        }
        if (!end_section(scanner, error))
            return FALSE;
    }
    return FALSE;
}

static gboolean fail_cell(const SmewGridColumn *column, const SmewCell *cell, gint64 row,
                          GError **error)
{
    g_autofree char *quote = smew_row_quote(cell, 1), *type = smew_grid_column_type(column);
    return smew_fail(error, column->key ? SMEW_ERROR_INPUT : SMEW_ERROR_SOURCE_UNREADABLE,
                     "Row %" G_GINT64_FORMAT " holds %s in %s, which is no %s. %s", row, quote,
                     column->name, type,
                     column->key ? "Change or remove its type key."
                                 : "If the file has just changed, ask again.");
}

/* Adds the length of the record's texts to `bytes`. */
static gboolean put_record(const Scan *scan, Scanner *scanner, idx_t index, size_t *bytes,
                           GError **error)
{
    const SmewCursor *cursor = &scanner->cursor;
    for (SmewSlot *slot = scanner->slots; slot < scanner->slots + scan->width; slot++) {
        const SmewColumnSource *source = &slot->column->sources[scanner->section];
        const SmewCell *cell = (size_t)source->column < cursor->count
                                   ? &cursor->cells[source->column]
                                   : &source->constant;
        if (!smew_convert(slot, index, cell, source))
            return fail_cell(slot->column, cell, cursor->row, error);
        *bytes += smew_cell_has_text(cell) ? cell->length : 0;
    }
    return TRUE;
}

static void fill_chunk(duckdb_function_info info, duckdb_data_chunk chunk)
{
    const Scan *scan = duckdb_function_get_init_data(info);
    Scanner *scanner = duckdb_function_get_local_init_data(info);
    for (size_t i = 0; i < scan->width; i++) {
        duckdb_vector vector = duckdb_data_chunk_get_vector(chunk, i);
        scanner->slots[i] =
            (SmewSlot){scan->columns[i], vector, duckdb_vector_get_data(vector), NULL};
    }
    GError *failure = NULL;
    idx_t rows = 0, room = duckdb_vector_size();
    size_t bytes = 0;
    while (rows < room && bytes < MAX_CHUNK_TEXT_BYTES && next_record(scan, scanner, &failure) &&
           put_record(scan, scanner, rows, &bytes, &failure))
        rows++;
    duckdb_data_chunk_set_size(chunk, rows);
    if (failure == NULL)
        return;
    duckdb_function_set_error(info, failure->message);
    if (!g_atomic_pointer_compare_and_exchange(&scan->table->failure, NULL, failure))
        g_error_free(failure);
}

static gboolean register_function(SmewDb db, GError **error)
{
    duckdb_table_function function = duckdb_create_table_function();
    duckdb_logical_type argument = duckdb_create_logical_type(DUCKDB_TYPE_BIGINT);
    duckdb_table_function_set_name(function, FUNCTION_NAME);
    duckdb_table_function_add_parameter(function, argument);
    duckdb_table_function_supports_projection_pushdown(function, true);
    duckdb_table_function_set_bind(function, bind);
    duckdb_table_function_set_init(function, start_scan);
    duckdb_table_function_set_local_init(function, start_scanner);
    duckdb_table_function_set_function(function, fill_chunk);
    duckdb_state state = duckdb_register_table_function(db, function);
    duckdb_destroy_logical_type(&argument);
    duckdb_destroy_table_function(&function);
    return state == DuckDBSuccess || smew_db_fail(NULL, error);
}

char *smew_scan_offer(SmewGridTable *table, GError **error)
{
    if (offered == NULL) {
        if (!register_function(table->load->db, error))
            return NULL;
        offered = g_ptr_array_new();
    }
    g_ptr_array_add(offered, table);
    return g_strdup_printf(FUNCTION_NAME "(%u)", offered->len - 1);
}

GError *smew_scan_withdraw(SmewGridTable *table)
{
    offered->pdata[offered->len - 1] = NULL;
    return g_steal_pointer(&table->failure);
}
