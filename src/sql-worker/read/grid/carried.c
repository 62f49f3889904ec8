#include "sql-worker/read/grid/carried.h"

#include "sql-worker/read/values/value.h"

/* A cursor's caller may read this far past a cell's text. */
enum { PADDING = 8 };

struct SmewCarrier {
    size_t column;
    GArray *labels;
    gssize indented; /* a column, or -1 */
    SmewCarrier *next;
};

static void clear_label(gpointer data)
{
    SmewCell *cell = &((SmewCarried *)data)->cell;
    if (smew_cell_has_text(cell))
        g_free((char *)cell->text);
}

void smew_carrier_add(SmewCarrier **carrier, size_t column, const GArray *labels)
{
    GArray *copies = g_array_copy((GArray *)labels);
    g_array_set_clear_func(copies, clear_label);
    for (guint i = 0; i < copies->len; i++) {
        SmewCell *cell = &g_array_index(copies, SmewCarried, i).cell;
        if (smew_cell_has_text(cell))
            cell->text = memcpy(g_malloc0(cell->length + PADDING), cell->text, cell->length);
    }
    *carrier = g_memdup2(&(SmewCarrier){column, copies, -1, *carrier}, sizeof(SmewCarrier));
}

void smew_carrier_free(SmewCarrier *carrier)
{
    if (carrier == NULL)
        return;
    smew_carrier_free(carrier->next);
    g_array_unref(carrier->labels);
    g_free(carrier);
}

void smew_carrier_unindent(SmewCarrier *carrier, size_t column)
{
    carrier->indented = (gssize)column;
}

gboolean smew_carrier_has(const SmewCarrier *carrier, size_t column)
{
    return carrier != NULL &&
           (carrier->column == column || smew_carrier_has(carrier->next, column));
}

static int compare_to_label(const void *key, const void *element)
{
    gint64 row = *(const gint64 *)key;
    const SmewCarried *label = element;
    return (row > label->last_row) - (row < label->first_row);
}

size_t smew_carrier_fill(const SmewCarrier *carrier, gint64 row, SmewCell *cells, size_t count)
{
    for (; carrier != NULL; carrier = carrier->next) {
        SmewCell *cell = (size_t)carrier->indented < count ? &cells[carrier->indented] : NULL;
        if (cell != NULL && cell->kind == SMEW_CELL_TEXT && !smew_cell_is_blank(cell)) {
            SmewSpan words = smew_span_trim((SmewSpan){cell->text, cell->text + cell->length});
            *cell = (SmewCell){SMEW_CELL_TEXT, words.end - words.at, .text = words.at};
        }
        const SmewCarried *label = bsearch(&row, carrier->labels->data, carrier->labels->len,
                                           sizeof *label, compare_to_label);
        for (; label != NULL && count <= carrier->column; count++)
            cells[count] = (SmewCell){.text = ""};
        if (label != NULL && smew_cell_is_blank(&cells[carrier->column]))
            cells[carrier->column] = label->cell;
    }
    return count;
}
