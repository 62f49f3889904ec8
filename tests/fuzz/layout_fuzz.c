/* Each byte picks a cell, a row's end or something that a sheet declares, so that mutation moves
 * among layouts and not among spellings. Each table that is listed loads with the rows counted. */
#include "sql-worker/read/grid.h"
#include "worker/support/reading.h"

enum { MAX_BYTES = 2000, ROW_END = 24, INDENT = 29, MERGE = 30, TABLE = 31 };

int LLVMFuzzerInitialize(G_GNUC_UNUSED int *count, G_GNUC_UNUSED char ***arguments)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    return !smew_db_run(reading->load.db, NULL, "SET threads = 1");
}

static SmewCell cell_of(guint pick, guint size)
{
    static const char *const words[] = {
        "Total", "East total", "Net income",        "Note:",     "name", "city",
        "  tea", "# a remark", "Source: the desk.", "2025-01-01"};
    if (pick < G_N_ELEMENTS(words))
        return (SmewCell){SMEW_CELL_TEXT, strlen(words[pick]), .text = words[pick]};
    if (pick < 16)
        return (SmewCell){SMEW_CELL_INTEGER, .whole = (pick - 10) * 8 + size};
    return pick == 16 ? (SmewCell){SMEW_CELL_INTEGER, .whole = 2020 + size} : (SmewCell){0};
}

static SmewGrid *grid_of(Reading *reading, const uint8_t *data, size_t size)
{
    SmewGrid *grid = smew_grid_new(&reading->load, SMEW_GRID_LOOSE, NULL);
    smew_grid_begin(grid, reading->files, "S");
    g_autoptr(GArray) cells = g_array_sized_new(FALSE, FALSE, sizeof(SmewCell), 1);
    gint64 row = 1;
    for (const uint8_t *at = data; at < data + MIN(size, MAX_BYTES); at++) {
        guint pick = *at & 31, extent = *at >> 5;
        size_t column = cells->len + 1;
        if (pick < ROW_END) {
            SmewCell cell = cell_of(pick, extent);
            g_array_append_val(cells, cell);
        } else if (pick == MERGE) {
            smew_grid_span(grid, row, row + extent % 3, column, column + extent / 3);
        } else if (pick == TABLE) {
            smew_grid_declare_table(
                grid, &(SmewDeclaredTable){row, row + extent, column, column + extent % 3, NULL,
                                           (int)(extent % 3) - 1, (int)extent % 2});
        } else {
            smew_grid_nest(grid, row, pick == INDENT ? (int)extent : 0);
            smew_grid_row(grid, row++, (SmewCell *)cells->data, cells->len, NULL);
            g_array_set_size(cells, 0);
        }
    }
    return grid;
}

static void load_part(const uint8_t *data, size_t size, const char *part)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, "", 0);
    reading->input.part = part;
    g_autoptr(SmewGrid) grid = grid_of(reading, data, size);
    if (!smew_grid_finish(grid, &reading->error)) {
        if (strstr(reading->error->message, "It is empty") == NULL)
            g_error("%s", reading->error->message);
        return;
    }
    g_autofree char *got = reading_select(reading, "SELECT count(*) AS n FROM t");
    g_autofree char *want = g_strdup_printf("n BIGINT = %" G_GINT64_FORMAT,
                                            smew_json_int(reading->load.facts, "row_count", -1));
    g_assert_cmpstr(got, ==, want);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Reading) reading = reading_new(NULL);
    reading_add(reading, "", 0);
    g_autoptr(SmewGrid) grid = grid_of(reading, data, size);
    g_autoptr(json_object) listing = smew_grid_inspect(grid, NULL);
    load_part(data, size, NULL);
    SMEW_JSON_EACH (part, smew_json_get(listing, "parts"))
        load_part(data, size, smew_json_text(part, "name"));
    return 0;
}
