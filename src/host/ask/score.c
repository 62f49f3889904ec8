#include "host/ask/score.h"

#include <math.h>

/* Many equal columns can be paired in very many ways. */
enum { MAX_PAIRINGS = 2000 };

typedef struct {
    const char *text; /* NULL for null */
    size_t length;
    double number;
    gboolean is_number, is_whole;
} Cell;

typedef struct {
    Cell *cells;
    size_t height, width;
} Grid;

typedef struct {
    Grid known, found;
    gboolean ordered;
    size_t *partner; /* for each known column, its column in `found` */
    int pairings;
} Search;

static Cell cell_of(json_object *value)
{
    Cell cell = {.text = json_object_get_string(value)};
    if (cell.text == NULL)
        return cell;
    char *end = NULL;
    cell.length = strlen(cell.text);
    cell.number = g_ascii_strtod(cell.text, &end);
    cell.is_number = end != cell.text && *end == '\0' && isfinite(cell.number);
    cell.is_whole = cell.text[strspn(cell.text, "-0123456789")] == '\0';
    /* date_trunc gives a timestamp where a person writes a date. */
    if (g_str_has_suffix(cell.text, "T00:00:00"))
        cell.length -= strlen("T00:00:00");
    return cell;
}

static Grid grid_of(json_object *rows)
{
    Grid grid = {.height = smew_json_length(rows),
                 .width = smew_json_length(smew_json_at(rows, 0))};
    grid.cells = g_new(Cell, grid.height * grid.width);
    for (size_t i = 0; i < grid.height * grid.width; i++)
        grid.cells[i] = cell_of(smew_json_at(smew_json_at(rows, i / grid.width), i % grid.width));
    return grid;
}

static gboolean cells_match(const Cell *known, const Cell *found)
{
    if (known->text == NULL || found->text == NULL)
        return known->text == found->text;
    if (!known->is_number || !found->is_number || (known->is_whole && found->is_whole))
        return known->length == found->length && !memcmp(known->text, found->text, known->length);
    double size = fabs(known->number), gap = fabs(known->number - found->number);
    return gap <= 0.005 * MIN(size, 1) + 1e-12 * size;
}

static gboolean rows_match(const Search *search, size_t known, size_t found, size_t columns)
{
    const Cell *known_row = search->known.cells + known * search->known.width;
    const Cell *found_row = search->found.cells + found * search->found.width;
    for (size_t i = 0; i < columns; i++)
        if (!cells_match(&known_row[i], &found_row[search->partner[i]]))
            return FALSE;
    return TRUE;
}

/* Whether each known row has a row of its own that is the same in the first `columns`. */
static gboolean all_rows_match(const Search *search, size_t columns)
{
    size_t height = search->known.height, candidates = search->ordered ? 1 : height;
    g_autofree gboolean *taken = g_new0(gboolean, height);
    for (size_t row = 0; row < height; row++) {
        gboolean is_met = FALSE;
        for (size_t i = 0; i < candidates && !is_met; i++) {
            size_t other = (row + i) % height;
            is_met = !taken[other] && rows_match(search, row, other, columns);
            taken[other] |= is_met;
        }
        if (!is_met)
            return FALSE;
    }
    return TRUE;
}

static gboolean pair_columns(Search *search, size_t column)
{
    if (column == search->known.width)
        return TRUE;
    for (size_t i = 0; i < search->found.width; i++) {
        size_t other = (column + i) % search->found.width;
        gboolean is_free = TRUE;
        for (size_t earlier = 0; earlier < column; earlier++)
            is_free &= search->partner[earlier] != other;
        search->partner[column] = other;
        if (is_free && search->pairings++ < MAX_PAIRINGS && all_rows_match(search, column + 1) &&
            pair_columns(search, column + 1))
            return TRUE;
    }
    return FALSE;
}

gboolean smew_score_matches(json_object *known, json_object *found, gboolean ordered)
{
    if (smew_json_length(known) != smew_json_length(found))
        return FALSE;
    Search search = {.known = grid_of(known), .found = grid_of(found), .ordered = ordered};
    search.partner = g_new(size_t, search.known.width);
    gboolean matches = pair_columns(&search, 0);
    g_free(search.partner);
    g_free(search.known.cells);
    g_free(search.found.cells);
    return matches;
}
