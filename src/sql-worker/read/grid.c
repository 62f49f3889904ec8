/* rows -> blocks -> a section for each file -> columns, ways and types -> the table
 * The stages are in grid/, behind section.h and table.h. */
#include "sql-worker/read/grid/text.h"

#include "base/notes.h"
#include "base/text.h"
#include "sandbox/job.h"
#include "sql-worker/read/grid/saved.h"
#include "sql-worker/read/grid/scan.h"
#include "sql-worker/read/overlap.h"

enum {
    MAX_MERGES = 1 << 20,
    MAX_DECLARED = 1000,
    MAX_NESTINGS = 1 << 21,
    MAX_MILLION_CELLS = 1000
};

struct SmewGrid {
    SmewGridTable table;
    SmewSpool *spool;
    SmewSection *current; /* borrowed from the table */
    const char *sheet;    /* its name, borrowed */
    gint64 cells;
    GError *failure;  /* of a call that cannot report it */
    gboolean is_view; /* the engine reads it for as long as the worker lives */
};

SmewGrid *smew_grid_new(SmewLoad *load, SmewGridLayout layout, GError **error)
{
    g_autoptr(SmewGrid) grid = g_new0(SmewGrid, 1);
    grid->spool = smew_spool_new();
    grid->table = (SmewGridTable){
        .load = load,
        .layout = layout,
        .sections = g_ptr_array_new_with_free_func((GDestroyNotify)smew_section_free),
        .declared = g_array_new(FALSE, TRUE, sizeof(SmewCellKind)),
        .columns = g_ptr_array_new_with_free_func(smew_grid_column_free),
        .constants = g_string_chunk_new(256),
    };
    if (!smew_keys_read(load->input->options, &grid->table.keys, error))
        return NULL;
    if (layout == SMEW_GRID_RECORDS)
        smew_keys_drop_range(&grid->table.keys);
    if (load->input->peek != NULL)
        smew_saved_choose(load->input->peek, &grid->table.keys);
    return g_steal_pointer(&grid);
}

void smew_grid_free(SmewGrid *grid)
{
    if (grid == NULL || grid->is_view)
        return;
    g_string_chunk_free(grid->table.constants);
    g_ptr_array_unref(grid->table.columns);
    g_ptr_array_unref(grid->table.sections);
    g_array_unref(grid->table.declared);
    smew_keys_clear(&grid->table.keys);
    smew_spool_free(grid->spool);
    g_clear_error(&grid->failure);
    g_free(grid);
}

SmewGridTable *smew_grid_table(SmewGrid *grid)
{
    return &grid->table;
}

SmewSpool *smew_grid_spool(SmewGrid *grid)
{
    return grid->spool;
}

gboolean smew_grid_blame(const char *where, GError **error)
{
    g_prefix_error(error, "%s: ", where);
    return FALSE;
}

void smew_grid_add_section(SmewGrid *grid, SmewSection *section)
{
    g_ptr_array_add(grid->table.sections, section);
}

void smew_grid_begin(SmewGrid *grid, const SmewInputFile *file, const char *sheet)
{
    if (grid->current != NULL && grid->failure == NULL)
        smew_blocks_seal(grid->current->blocks, &grid->failure);
    grid->current = smew_section_new(file, sheet, grid->table.layout, &grid->table.keys,
                                     smew_blocks_of_cells(grid->spool));
    smew_grid_add_section(grid, grid->current);
    grid->sheet = sheet;
    const char *part = file->part ? file->part : grid->table.load->input->part;
    if (sheet != NULL && part != NULL && g_str_has_prefix(part, sheet) &&
        part[strlen(sheet)] == '/')
        grid->current->wanted = part + strlen(sheet) + 1;
}

void smew_grid_restart(SmewGrid *grid)
{
    const SmewInputFile *file = g_steal_pointer(&grid->current)->file;
    g_ptr_array_remove_index(grid->table.sections, grid->table.sections->len - 1);
    smew_grid_begin(grid, file, grid->sheet);
}

json_object *smew_grid_inspect(SmewGrid *grid, GError **error)
{
    if (smew_section_read_header(grid->current, error))
        return smew_section_inspection(grid->current, grid->sheet);
    smew_grid_blame(grid->current->where, error);
    return NULL;
}

static gboolean check_cells(gint64 cells, GError **error)
{
    return cells <= (gint64)MAX_MILLION_CELLS * 1000000 ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It has more than %d million cells, which is the limit. Choose some with the "
                     "reading key `range`.",
                     MAX_MILLION_CELLS);
}

gboolean smew_grid_row(SmewGrid *grid, gint64 row, const SmewCell *cells, size_t count,
                       GError **error)
{
    const SmewKeys *keys = &grid->table.keys;
    if (row > keys->last_row && grid->table.load->input->peek != NULL)
        smew_saved_pass(grid->table.load->input->peek, row);
    if (row < keys->first_row || row > keys->last_row)
        return TRUE;
    count = MIN(count, keys->end_column + (keys->end_column == SMEW_GRID_MAX_COLUMNS));
    while (count > 0 && cells[count - 1].kind == SMEW_CELL_EMPTY)
        count--;
    grid->cells += (gint64)count;
    gboolean added = count > SMEW_GRID_MAX_COLUMNS
                         ? smew_blocks_fail_wide_row(row, error)
                         : check_cells(grid->cells, error) &&
                               smew_blocks_add(grid->current->blocks, row, cells, count, error);
    return added || smew_grid_blame(grid->current->where, error);
}

void smew_grid_span(SmewGrid *grid, gint64 first_row, gint64 last_row, size_t first_column,
                    size_t last_column)
{
    SmewMerge merge = {first_row, last_row, first_column - 1, last_column - 1};
    if (first_column > 0 && first_column <= last_column && grid->current->merges->len < MAX_MERGES)
        g_array_append_val(grid->current->merges, merge);
}

void smew_grid_declare_table(SmewGrid *grid, const SmewDeclaredTable *table)
{
    if (table->first_row < 1 || table->first_row > table->last_row || table->first_column < 1 ||
        table->first_column > table->last_column || table->last_column > SMEW_GRID_MAX_COLUMNS ||
        grid->current->declared->len == MAX_DECLARED)
        return;
    SmewDeclaredTable copy = *table;
    copy.name = table->name ? g_utf8_make_valid(table->name, -1) : NULL;
    g_array_append_val(grid->current->declared, copy);
}

void smew_grid_nest(SmewGrid *grid, gint64 row, int depth)
{
    if (depth > 0 && grid->current->nestings->len < MAX_NESTINGS)
        g_array_append_vals(grid->current->nestings, &(SmewNesting){row, depth}, 1);
}

void smew_grid_hide(SmewGrid *grid)
{
    grid->current->has_hidden_rows = TRUE;
}

void smew_grid_declare(SmewGrid *grid, size_t column, SmewCellKind kind)
{
    GArray *declared = grid->table.declared;
    g_array_set_size(declared, MAX(declared->len, column + 1));
    g_array_index(declared, SmewCellKind, column) = kind;
}

static gboolean blame_table(const SmewGridTable *table, GError **error)
{
    const SmewSection *only = table->sections->len == 1 ? table->sections->pdata[0] : NULL;
    return smew_grid_blame(only ? only->where : table->load->name, error);
}

/* Of a series, the first file's. */
static void describe(const SmewGridTable *table)
{
    const SmewSection *section = table->sections->len > 0 ? table->sections->pdata[0] : NULL;
    if (section == NULL || section->description->len == 0)
        return;
    g_autofree char *lines = g_strstrip(g_utf8_make_valid(section->description->str, -1));
    smew_json_set_text(table->load->facts, "description", lines);
}

gboolean smew_grid_settle(SmewGrid *grid, GError **error)
{
    SmewGridTable *table = &grid->table;
    table->notes = smew_json_set(table->load->facts, "notes", json_object_new_array());
    if (table->load->input->peek != NULL)
        return smew_saved_copy(table->load->input->peek, table->sections->pdata[0], error) ||
               blame_table(table, error);
    smew_grid_table_note_sections(table);
    if (!smew_grid_table_match_columns(table, error))
        return blame_table(table, error);
    smew_json_set_int(table->load->facts, "row_count", table->row_count);
    describe(table);
    smew_grid_table_choose_ways(table);
    return smew_grid_table_choose_types(table, error) || blame_table(table, error);
}

static gboolean note_overlap(const SmewGridTable *table, GError **error)
{
    g_autoptr(GString) own = g_string_new(NULL);
    g_autofree char *name = NULL;
    for (guint i = 0; i < table->columns->len; i++) {
        if (name != NULL)
            g_string_append_printf(own, "%s%s", own->len ? ", " : "", name);
        g_free(name);
        name = smew_sql_name(((SmewGridColumn *)table->columns->pdata[i])->name);
    }
    return smew_overlap_note(table->load, own->str, name, table->row_count, error);
}

static gint64 text_bytes(const SmewGridTable *table)
{
    gint64 bytes = 0;
    for (guint i = 0; i < table->sections->len; i++)
        bytes += (gint64)((SmewSection *)table->sections->pdata[i])->blocks->seen.length;
    return bytes;
}

/* Whether to leave the rows where they are, and read them again for each query. */
static gboolean is_better_in_place(const SmewGridTable *table)
{
    for (guint i = 0; i < table->sections->len; i++)
        if (((SmewSection *)table->sections->pdata[i])->merges->len > 0)
            return FALSE;
    /* Past one vector of rows, each column of a table takes half a megabyte. */
    gboolean too_wide = table->row_count > (gint64)duckdb_vector_size() &&
                        table->columns->len / 2 > smew_granted()->memory_mb / 4;
    return text_bytes(table) >= SMEW_LARGE_TEXT_BYTES || too_wide;
}

static gboolean create_target(SmewGrid *grid, GError **error)
{
    SmewGridTable *table = &grid->table;
    const SmewLoad *load = table->load;
    gboolean as_view = !load->copy && is_better_in_place(table);
    /* Mostly empty rows take little room in a file, and much in a table. */
    gint64 cells = table->row_count * table->columns->len;
    if (cells > text_bytes(table) && !check_cells(cells, error))
        return FALSE;
    g_autofree char *rows = smew_scan_offer(table, error);
    if (rows == NULL)
        return FALSE;
    g_autoptr(GError) failure = NULL;
    gboolean created = smew_db_run(load->db, &failure, "CREATE %s %s AS SELECT %s FROM %s",
                                   as_view ? "VIEW" : "TABLE", load->target,
                                   table->select ? table->select : "*", rows);
    grid->is_view = created && as_view;
    if (grid->is_view) {
        smew_json_set_bool(load->facts, "in_place", TRUE);
        return TRUE;
    }
    GError *cause = smew_scan_withdraw(table);
    if (!created)
        g_propagate_error(error, cause ? cause : g_steal_pointer(&failure));
    return created;
}

gboolean smew_grid_write(SmewGrid *grid, GError **error)
{
    SmewGridTable *table = &grid->table;
    if (table->load->input->peek != NULL)
        return TRUE;
    if (!create_target(grid, error))
        return blame_table(table, error);
    smew_grid_table_note_sections(table);
    return !table->load->input->merged || table->sections->len < 2 || note_overlap(table, error);
}

gboolean smew_grid_finish(SmewGrid *grid, GError **error)
{
    if (grid->failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&grid->failure));
        return blame_table(&grid->table, error);
    }
    for (guint i = 0; i < grid->table.sections->len; i++) {
        SmewSection *section = grid->table.sections->pdata[i];
        if (!smew_section_read(section, error))
            return smew_grid_blame(section->where, error);
    }
    return smew_grid_settle(grid, error) && smew_grid_write(grid, error);
}
