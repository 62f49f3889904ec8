/* Pages use tables for layout too. So a first pass sizes each table and tells which hold data, and
 * a second copies those. A table inside one of them is text in its cell. */
#include "sql-worker/read/html/tables.h"

#include "sql-worker/read/books/numbers.h"
#include "sql-worker/read/html/markup.h"
#include "sql-worker/read/values/value.h"

enum { MAX_TABLES = 1 << 20, LINES_KEPT = 3, LONGEST_LINE = 500, MAX_CELL_BYTES = 33 << 20 };

typedef struct {
    int parent;             /* its index, or -1 */
    gint64 rows, full_rows; /* the latter have text in several cells, and no table */
    int width;
    gboolean in_row, holds_data, is_data, is_in_menu;
    int row_cells, row_filled,
        last_filled; /* of the current row; -1 filled once it holds a table */
} Table;

typedef struct {
    GArray *tables; /* of Table, in the order of their opening tags */
    int current, data_count;
    char menu_tag[8]; /* of the outermost open element that is for navigation */
    int menu_depth;   /* how many of that name are open from it on */
} Outline;

static gboolean is(const char *tag, const char *names)
{
    return smew_span_among((SmewSpan){tag, tag + strlen(tag)}, names);
}

static gboolean is_cell(const char *tag)
{
    return strcmp(tag, "td") == 0 || strcmp(tag, "th") == 0;
}

static Table *table_at(const Outline *outline, int index)
{
    return index >= 0 ? &g_array_index(outline->tables, Table, index) : NULL;
}

static void count_row(Table *table)
{
    table->full_rows += table->in_row && table->row_filled > 1;
    table->in_row = FALSE;
    table->row_cells = table->row_filled = table->last_filled = 0;
}

static void outline_open(gpointer data, const char *tag, const char *const *attributes)
{
    Outline *outline = data;
    if (outline->menu_depth > 0) {
        outline->menu_depth += strcmp(tag, outline->menu_tag) == 0;
    } else if (strcmp(tag, "nav") == 0 ||
               ((strcmp(tag, "div") == 0 || strcmp(tag, "table") == 0) &&
                g_strcmp0(smew_markup_get(attributes, "role"), "navigation") == 0)) {
        g_strlcpy(outline->menu_tag, tag, sizeof outline->menu_tag);
        outline->menu_depth = 1;
    }
    Table *table = table_at(outline, outline->current);
    if (strcmp(tag, "table") == 0 && outline->tables->len < MAX_TABLES) {
        g_array_append_vals(
            outline->tables,
            &(Table){.parent = outline->current, .is_in_menu = outline->menu_depth > 0}, 1);
        outline->current = (int)outline->tables->len - 1;
    } else if (table != NULL && (is_cell(tag) || strcmp(tag, "tr") == 0)) {
        if (!is_cell(tag))
            count_row(table);
        table->rows += !table->in_row;
        table->in_row = TRUE;
        table->row_cells += is_cell(tag);
        table->width = MAX(table->width, table->row_cells);
    }
}

static void outline_close(gpointer data, const char *tag)
{
    Outline *outline = data;
    Table *table = table_at(outline, outline->current);
    outline->menu_depth -= outline->menu_depth > 0 && strcmp(tag, outline->menu_tag) == 0;
    if (table == NULL || !(strcmp(tag, "tr") == 0 || strcmp(tag, "table") == 0))
        return;
    count_row(table);
    if (strcmp(tag, "tr") == 0)
        return;
    table->is_data =
        !table->is_in_menu && (table->holds_data ? table->full_rows > 2 : table->rows > 1);
    Table *parent = table_at(outline, outline->current = table->parent);
    if (parent != NULL && (table->is_data || table->holds_data)) {
        parent->holds_data = TRUE;
        parent->row_filled = G_MININT;
    }
}

static void outline_text(gpointer data, const char *text, size_t length)
{
    Outline *outline = data;
    Table *table = table_at(outline, outline->current);
    SmewSpan words = smew_span_trim((SmewSpan){text, text + length});
    if (table != NULL && words.at < words.end && table->last_filled != table->row_cells) {
        table->last_filled = table->row_cells;
        table->row_filled++;
    }
}

/* Keeps the outermost data tables. A scrolling grid has its header in a table of its own. */
static void choose_tables(Outline *outline)
{
    g_autofree gboolean *is_inside = g_new0(gboolean, outline->tables->len + 1);
    gboolean has_grid = FALSE;
    for (guint i = 0; i < outline->tables->len; i++)
        has_grid |= table_at(outline, (int)i)->is_data && table_at(outline, (int)i)->full_rows > 0;
    for (int i = 0; i < (int)outline->tables->len; i++) {
        Table *table = table_at(outline, i), *parent = table_at(outline, table->parent);
        is_inside[i] = parent != NULL && (parent->is_data || is_inside[table->parent]);
        table->is_data = (table->is_data || (outline->tables->len == 1 && table->width > 0)) &&
                         !is_inside[i] && (table->full_rows > 0 || !has_grid);
        outline->data_count += table->is_data;
    }
    for (int i = 0; i + 1 < (int)outline->tables->len; i++) {
        Table *table = table_at(outline, i), *next = table + 1;
        table->is_data |= !is_inside[i] && table->rows == 1 && table->full_rows == 1 &&
                          next->is_data && next->width == table->width;
    }
}

typedef struct {
    SmewCells *cells;
    const Outline *outline;
    int opened;          /* how many tables have */
    const Table *table;  /* the one being copied, or NULL */
    int depth;           /* of the tables inside it */
    GString *text;       /* of the current cell or line */
    char *figure;        /* the cell's unrounded number, as a spreadsheet states it */
    SmewTextStyle style; /* of the cell */
    GPtrArray *lines;    /* the last ones outside tables */
    char *name;          /* the last heading or caption */
    gint64 row, first_row, last_row;
    gint64 column, next_column, width; /* `column` is 0 outside a cell */
    gboolean in_row, awaits_body;
    gint64 *taken_until; /* for each column, the last row that a cell above covers */
} Copy;

static SmewCell text_cell(const GString *text)
{
    SmewSpan words = smew_span_trim((SmewSpan){text->str, text->str + text->len});
    return smew_cell_of_text(SMEW_CELL_TEXT, words.at, words.end - words.at);
}

static void put_lines(Copy *copy)
{
    for (guint i = 0; i < copy->lines->len; i++) {
        const char *line = copy->lines->pdata[i];
        smew_cells_put(copy->cells, ++copy->row, 1,
                       smew_cell_of_text(SMEW_CELL_TEXT, line, strlen(line)));
    }
    copy->row += copy->lines->len > 0;
    g_ptr_array_set_size(copy->lines, 0);
}

static void end_line(Copy *copy, gboolean is_name)
{
    SmewCell line = text_cell(copy->text);
    if (line.length > 0 && line.length <= LONGEST_LINE) {
        if (copy->lines->len == LINES_KEPT)
            g_ptr_array_remove_index(copy->lines, 0);
        g_ptr_array_add(copy->lines, g_strndup(line.text, line.length));
        if (is_name) {
            g_free(copy->name);
            copy->name = g_strndup(line.text, line.length);
        }
    }
    g_string_truncate(copy->text, 0);
}

static void end_cell(Copy *copy)
{
    if (copy->column == 0)
        return;
    SmewCell cell = text_cell(copy->text);
    SmewValue shown = {0};
    if (copy->figure != NULL)
        smew_value_read(&cell, SMEW_SENSE_BLANK, &shown);
    if (shown.sense == SMEW_SENSE_NUMBER)
        cell = smew_cell_of_digits(copy->figure, strlen(copy->figure));
    smew_cells_put(copy->cells, copy->row, copy->column, cell);
    if (copy->style.indent > 0 || copy->style.is_text)
        smew_cells_style(copy->cells, copy->row, copy->column, copy->style);
    g_clear_pointer(&copy->figure, g_free);
    g_string_truncate(copy->text, 0);
    copy->column = 0;
}

static void start_row(Copy *copy)
{
    end_cell(copy);
    if (copy->last_row == 0 && !copy->awaits_body) {
        end_line(copy, FALSE);
        put_lines(copy);
        copy->first_row = copy->row + 1;
    }
    if (copy->last_row == 0)
        copy->last_row = copy->row + copy->table->rows;
    copy->row++;
    copy->next_column = 1;
    copy->in_row = TRUE;
}

static gint64 span_of(const char *const *attributes, const char *name, gint64 most)
{
    const char *text = smew_markup_get(attributes, name);
    gint64 span = text ? g_ascii_strtoll(text, NULL, 10) : 1;
    return CLAMP(span, 1, MAX(most, 1));
}

/* What a page that was written for Excel says of a cell. */
static SmewTextStyle style_of(const char *css)
{
    const char *format = css ? strstr(css, "mso-number-format:") : NULL;
    const char *indent = css ? strstr(css, "mso-char-indent-count:") : NULL;
    gint64 steps = indent ? g_ascii_strtoll(strchr(indent, ':') + 1, NULL, 10) : 0;
    format = format ? strchr(format, ':') + 1 : "";
    return (SmewTextStyle){.indent = CLAMP(steps, 0, 100),
                           .is_text = format[strspn(format, " \"'\\")] == '@'};
}

static void start_cell(Copy *copy, const char *const *attributes)
{
    enum { MAX_COLSPAN = 1000 };
    end_cell(copy);
    if (!copy->in_row)
        start_row(copy);
    g_string_truncate(copy->text, 0);
    gint64 first = copy->next_column;
    while (first <= SMEW_GRID_MAX_COLUMNS && copy->taken_until[first] >= copy->row)
        first++;
    gint64 last = first + span_of(attributes, "colspan", MAX_COLSPAN) - 1;
    gint64 bottom = copy->row + span_of(attributes, "rowspan", copy->last_row - copy->row + 1) - 1;
    for (gint64 column = first; column <= MIN(last, SMEW_GRID_MAX_COLUMNS); column++)
        copy->taken_until[column] = bottom;
    smew_cells_merge(copy->cells, copy->row, bottom, first, last);
    copy->column = first;
    copy->next_column = last + 1;
    copy->width = MAX(copy->width, first);
    copy->style = style_of(smew_markup_get(attributes, "style"));
    const char *figure = smew_markup_get(attributes, "x:num");
    figure = figure ? figure : smew_markup_get(attributes, "sdval");
    copy->figure = figure && *figure ? g_strdup(figure) : NULL;
}

/* A page's only table may be a whole saved sheet, so it is not declared to be one table. */
static void end_table(Copy *copy)
{
    end_cell(copy);
    copy->awaits_body = copy->table->rows == 1;
    if (!copy->awaits_body && copy->outline->data_count > 1)
        smew_cells_declare_table(copy->cells,
                                 &(SmewDeclaredTable){copy->first_row, copy->row, 1, copy->width,
                                                      copy->name, .header_rows = -1});
    if (!copy->awaits_body) {
        g_clear_pointer(&copy->name, g_free);
        copy->width = 0;
        copy->row += 2;
    }
    copy->table = NULL;
    copy->last_row = 0;
    copy->in_row = FALSE;
}

static void add_space(Copy *copy, char space)
{
    GString *text = copy->text;
    if (text->len > 0 && space == '\n' && text->str[text->len - 1] == ' ')
        text->str[text->len - 1] = space;
    else if (text->len > 0 && !g_ascii_isspace(text->str[text->len - 1]))
        g_string_append_c(text, space);
}

/* Parts the text on either side of a tag that is not inline. */
static void break_text(Copy *copy, const char *tag, gboolean closes)
{
    gboolean is_heading = is(tag, "h1|h2|h3|h4|h5|h6|caption");
    if (!is_heading && !is(tag, "td|th|tr|table|br|p|div|li|hr|body"))
        return;
    if (copy->column != 0 || is_cell(tag))
        add_space(copy, strcmp(tag, "br") == 0 ? '\n' : ' ');
    else
        end_line(copy, is_heading && closes);
}

static void copy_open(gpointer data, const char *tag, const char *const *attributes)
{
    Copy *copy = data;
    gboolean is_own = copy->table != NULL && copy->depth == 0;
    if (is_own && is_cell(tag)) {
        start_cell(copy, attributes);
    } else if (is_own && strcmp(tag, "tr") == 0) {
        start_row(copy);
    } else if (strcmp(tag, "sup") == 0) {
        /* Or a footnote's number would become one more digit of the figure. */
        if (copy->text->len > 0 && smew_is_digit(copy->text->str[copy->text->len - 1]))
            g_string_append_c(copy->text, '^');
    } else {
        break_text(copy, tag, FALSE);
    }
    if (strcmp(tag, "table") != 0 || copy->opened == (int)copy->outline->tables->len)
        return;
    const Table *table = table_at(copy->outline, copy->opened++);
    if (copy->table != NULL)
        copy->depth++;
    else if (table->is_data)
        copy->table = table;
}

static void copy_close(gpointer data, const char *tag)
{
    Copy *copy = data;
    gboolean is_own = copy->table != NULL && copy->depth == 0;
    if (is_own && (is_cell(tag) || strcmp(tag, "tr") == 0)) {
        end_cell(copy);
        copy->in_row &= is_cell(tag);
    } else if (is_own && strcmp(tag, "table") == 0) {
        end_table(copy);
    } else {
        copy->depth -= copy->table != NULL && strcmp(tag, "table") == 0;
        break_text(copy, tag, TRUE);
    }
}

static void copy_text(gpointer data, const char *text, size_t length)
{
    Copy *copy = data;
    /* The grid refuses a cell of this length, and a line of it is left out. */
    for (size_t i = 0; i < length && copy->text->len < MAX_CELL_BYTES; i++) {
        if (g_ascii_isspace(text[i]))
            add_space(copy, ' ');
        else
            g_string_append_c(copy->text, text[i]);
    }
}

static Outline outline_of(SmewBook *book, const SmewExtent *text, GArray *tables)
{
    Outline outline = {tables, .current = -1};
    smew_markup_parse(book, text, &(SmewMarkupCalls){outline_open, outline_close, outline_text},
                      &outline);
    if (tables->len == MAX_TABLES)
        smew_book_too_large(book, "it has over a million tables");
    choose_tables(&outline);
    return outline;
}

gboolean smew_html_has_table(SmewBook *book, const SmewExtent *text)
{
    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(Table));
    return outline_of(book, text, tables).data_count > 0;
}

gboolean smew_html_read_tables(const SmewExtent *text, SmewCells *cells)
{
    g_autoptr(GArray) tables = g_array_new(FALSE, FALSE, sizeof(Table));
    Outline outline = outline_of(cells->book, text, tables);
    if (outline.data_count == 0)
        return FALSE;
    g_autoptr(GString) words = g_string_new(NULL);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_autofree gint64 *taken_until = g_new0(gint64, SMEW_GRID_MAX_COLUMNS + 1);
    Copy copy = {cells, &outline, .text = words, .lines = lines, .taken_until = taken_until};
    smew_markup_parse(cells->book, text, &(SmewMarkupCalls){copy_open, copy_close, copy_text},
                      &copy);
    end_line(&copy, FALSE);
    put_lines(&copy);
    g_free(copy.figure);
    g_free(copy.name);
    return TRUE;
}
