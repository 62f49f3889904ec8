/* OpenDocument spreadsheets. Every sheet is in content.xml. Equal neighbours are stored once with
 * a count, and a sheet often ends in a million repeated empty rows, which must cost nothing. */
#include "sql-worker/read/books/document.h"
#include "sql-worker/read/books/numbers.h"
#include "sql-worker/read/books/xml.h"
#include <math.h>

enum { MAX_SPACES = 1 << 20 };

typedef struct {
    SmewXml *xml;
    SmewCells *cells;
    const SmewNamedStyles *styles; /* or NULL */
    GArray *column_styles;         /* of SmewTextStyle, for cells that name none */
    GString *text;
    gint64 row, column; /* of the next cell */
} Reader;

static gint64 count_of(const SmewXml *xml, const char *name)
{
    gint64 count = smew_xml_count(smew_xml_get(xml, name), 1);
    return CLAMP(count, 1, G_MAXINT32);
}

/* Comments, pictures and other shapes sit among the text, and hold paragraphs of their own. */
static gboolean is_aside(const SmewXml *xml)
{
    return smew_xml_is(xml, "annotation") || smew_xml_is(xml, "frame") ||
           smew_xml_is(xml, "note") || smew_xml_is(xml, "ruby-text");
}

static void read_paragraph(SmewXml *xml, GString *out)
{
    for (gint64 depth = xml->depth; smew_xml_next(xml, depth, out);) {
        if (smew_xml_is(xml, "s")) {
            gint64 count = MIN(count_of(xml, "c"), MAX_SPACES);
            size_t start = out->len;
            memset(g_string_set_size(out, start + count)->str + start, ' ', count);
        } else if (smew_xml_is(xml, "tab")) {
            g_string_append_c(out, '\t');
        } else if (smew_xml_is(xml, "line-break")) {
            g_string_append_c(out, '\n');
        } else if (is_aside(xml)) {
            smew_xml_text(xml, NULL);
        }
    }
}

/* Consumes the cell, and gives the text that it shows. */
static SmewCell read_shown(Reader *reader, SmewCellKind kind)
{
    gboolean first = TRUE;
    SMEW_XML_EACH(reader->xml)
    {
        if (smew_xml_is(reader->xml, "p") || smew_xml_is(reader->xml, "h")) {
            if (!first)
                g_string_append_c(reader->text, '\n');
            first = FALSE;
            read_paragraph(reader->xml, reader->text);
        } else {
            smew_xml_text(reader->xml, NULL);
        }
    }
    return smew_cell_of_text(kind, reader->text->str, reader->text->len);
}

/* PT26H30M00.5S, or -P1DT2H. */
static gboolean read_duration(const char *text, gint64 *micros)
{
    static const char units[] = "DHMS";
    static const double unit_seconds[] = {86400, 3600, 60, 1};
    const char *at = text + (*text == '-');
    if (*at++ != 'P')
        return FALSE;
    double seconds = 0;
    while (*(at += *at == 'T') != '\0') {
        char *end = NULL;
        double amount = g_ascii_strtod(at, &end);
        const char *unit = end > at && *end != '\0' ? strchr(units, *end) : NULL;
        if (unit == NULL)
            return FALSE;
        seconds += amount * unit_seconds[unit - units];
        at = end + 1;
    }
    if (!(fabs(seconds) < 1e12))
        return FALSE;
    *micros = llround(seconds * 1e6) * (*text == '-' ? -1 : 1);
    return TRUE;
}

/* LibreOffice marks an error in a value-type attribute of its own namespace. */
static gboolean is_error(const SmewXml *xml)
{
    for (size_t i = 0; i < xml->attribute_count; i++)
        if (smew_xml_equals(xml->attributes[i].name, "value-type") &&
            smew_xml_equals(xml->attributes[i].value, "error"))
            return TRUE;
    return FALSE;
}

/* The value that the cell's attributes hold; EMPTY if only its text tells. */
static SmewCell read_stated(Reader *reader, SmewXmlBytes type)
{
    SmewXml *xml = reader->xml;
    gboolean is_time = smew_xml_equals(type, "time");
    if (smew_xml_equals(type, "boolean"))
        return (SmewCell){SMEW_CELL_BOOL, .whole = smew_xml_flag(xml, "boolean-value")};
    if (smew_xml_equals(type, "float") || smew_xml_equals(type, "percentage") ||
        smew_xml_equals(type, "currency")) {
        SmewXmlBytes value = smew_xml_get(xml, "value");
        g_string_append_len(reader->text, value.at, (gssize)value.length);
        return value.length ? smew_cell_of_digits(reader->text->str, value.length) : (SmewCell){0};
    }
    /* A date is in ISO 8601, which the grid reads. */
    g_autofree char *value = smew_xml_dup(xml, is_time                         ? "time-value"
                                               : smew_xml_equals(type, "date") ? "date-value"
                                                                               : "string-value");
    gint64 micros = 0;
    if (value == NULL || *value == '\0')
        return (SmewCell){0};
    if (is_time)
        return read_duration(value, &micros) ? smew_cell_of_clock(micros) : (SmewCell){0};
    g_string_append(reader->text, value);
    return smew_cell_of_text(SMEW_CELL_TEXT, reader->text->str, reader->text->len);
}

/* Consumes a cell that holds a whole number. Its text, unlike its style, is at hand, and tells a
 * code or a truth value from an amount. */
static SmewShown read_whole(Reader *reader, SmewCell *cell)
{
    g_string_truncate(reader->text, 0);
    read_shown(reader, SMEW_CELL_TEXT);
    char *text = reader->text->str;
    if (strcmp(text, cell->whole == 0 ? "FALSE" : "TRUE") == 0 && (guint64)cell->whole <= 1)
        cell->kind = SMEW_CELL_BOOL;
    if (text[strspn(text, "0123456789-")] != '\0' || (*text != '0' && strchr(text, '-') == NULL))
        return (SmewShown){0};
    return smew_shown_by_code(g_strdelimit(text, "123456789", '0'));
}

static SmewUnit unit_of(const SmewXml *xml, SmewXmlBytes type)
{
    SmewXmlBytes code = smew_xml_get(xml, "currency");
    if (smew_xml_equals(type, "percentage"))
        return SMEW_UNIT_PERCENT;
    return code.length > 0 ? smew_unit_find((SmewSpan){code.at, code.at + code.length}) : 0;
}

static SmewTextStyle style_of(const Reader *reader, gint64 column)
{
    SmewXmlBytes name = smew_xml_get(reader->xml, "style-name");
    if (name.at == NULL && column <= reader->column_styles->len)
        return g_array_index(reader->column_styles, SmewTextStyle, column - 1);
    return smew_named_styles_get(reader->styles, name);
}

static void read_column(Reader *reader)
{
    SmewTextStyle style =
        smew_named_styles_get(reader->styles, smew_xml_get(reader->xml, "default-cell-style-name"));
    for (gint64 times = count_of(reader->xml, "number-columns-repeated");
         times > 0 && reader->column_styles->len < SMEW_GRID_MAX_COLUMNS; times--)
        g_array_append_val(reader->column_styles, style);
}

static void read_cell(Reader *reader)
{
    SmewXml *xml = reader->xml;
    gint64 times = count_of(xml, "number-columns-repeated");
    gint64 row = reader->row, column = reader->column;
    reader->column += times;
    smew_cells_merge(reader->cells, row, row + count_of(xml, "number-rows-spanned") - 1, column,
                     column + count_of(xml, "number-columns-spanned") - 1);

    g_string_truncate(reader->text, 0);
    SmewXmlBytes type = smew_xml_get(xml, "value-type");
    gboolean has_formula = smew_xml_get(xml, "formula").at != NULL, failed = is_error(xml);
    gboolean untold = type.at == NULL && xml->closes_itself;
    SmewTextStyle style = style_of(reader, column);
    SmewUnit unit = unit_of(xml, type);
    SmewCell cell = failed ? (SmewCell){0} : read_stated(reader, type);
    SmewShown shown = {0};
    if (cell.kind == SMEW_CELL_EMPTY)
        cell = read_shown(reader, failed ? SMEW_CELL_ERROR : SMEW_CELL_TEXT);
    else if (cell.kind == SMEW_CELL_INTEGER)
        shown = read_whole(reader, &cell);
    else
        smew_xml_text(xml, NULL);
    if (has_formula)
        cell = smew_cells_formula(reader->cells, column, untold ? (SmewCell){0} : cell);
    shown.unit = unit;
    if (cell.kind == SMEW_CELL_TEXT && cell.length == 0)
        return;
    for (gint64 i = 0; i < MIN(times, SMEW_GRID_MAX_COLUMNS + 1) && !xml->book->fault; i++) {
        smew_cells_put_shown(reader->cells, row, column + i, cell, shown);
        smew_cells_style(reader->cells, row, column + i, style);
    }
}

static void read_row(Reader *reader)
{
    SmewXml *xml = reader->xml;
    gint64 times = count_of(xml, "number-rows-repeated");
    SmewXmlBytes visibility = smew_xml_get(xml, "visibility");
    gboolean hidden = visibility.at != NULL && !smew_xml_equals(visibility, "visible");
    reader->column = 1;
    SMEW_XML_EACH(xml)
    if (smew_xml_is(xml, "table-cell") || smew_xml_is(xml, "covered-table-cell"))
        read_cell(reader);
    smew_cells_end_row(reader->cells, reader->row, reader->cells->probing ? 1 : times, hidden);
    reader->row += times;
}

/* Consumes a <table>. Its rows may be nested in groups. */
static void read_table(SmewXml *xml, SmewCells *cells, const SmewNamedStyles *styles)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) column_styles = g_array_new(FALSE, FALSE, sizeof(SmewTextStyle));
    Reader reader = {xml, cells, styles, column_styles, text, .row = 1};
    gint64 row_depth = xml->depth + 1;
    SMEW_XML_EACH(xml)
    {
        cells->outline_level = (int)CLAMP(xml->depth - row_depth, 0, G_MAXUINT8);
        if (smew_xml_is(xml, "shapes"))
            smew_xml_text(xml, NULL);
        else if (smew_xml_is(xml, "table-column"))
            read_column(&reader);
        else if (smew_xml_is(xml, "table-row") && !smew_cells_done(cells))
            read_row(&reader);
    }
}

/* Sheets are document-content/body/spreadsheet/table; a link's cached table lies deeper. */
static gboolean is_sheet(const SmewXml *xml)
{
    return xml->depth == 4 && smew_xml_is(xml, "table");
}

static void check_manifest(SmewBook *book)
{
    static const char manifest[] = "META-INF/manifest.xml";
    if (!smew_archive_has(book->archive, manifest))
        return;
    g_autoptr(SmewXml) xml = smew_xml_open(book, manifest);
    SMEW_XML_EACH(xml)
    if (smew_xml_is(xml, "encryption-data"))
        smew_book_protected(book);
}

/* FALSE once the wanted sheet is listed. */
static gboolean add_sheet(SmewXml *xml, GHashTable *hiding_styles)
{
    g_autofree char *name = smew_xml_dup(xml, "name");
    g_autofree char *style = smew_xml_dup(xml, "style-name");
    SmewSheet *sheet = smew_book_add_sheet(xml->book, name);
    sheet->position = xml->book->sheets->len;
    sheet->hidden = style != NULL && g_hash_table_contains(hiding_styles, style);
    if (g_strcmp0(sheet->name, xml->book->wanted) == 0)
        return FALSE;
    g_autoptr(SmewCells) cells = smew_cells_new(xml->book, sheet->name, NULL);
    cells->probing = TRUE;
    read_table(xml, cells, NULL);
    sheet->empty = cells->row == 0;
    return TRUE;
}

static void open_ods(SmewBook *book)
{
    check_manifest(book);
    g_autoptr(SmewXml) xml = smew_xml_open(book, "content.xml");
    g_autoptr(GHashTable) hiding = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *style = NULL;
    SMEW_XML_EACH(xml)
    {
        if (smew_xml_is(xml, "style")) {
            g_free(style);
            style = smew_xml_dup(xml, "name");
        } else if (smew_xml_is(xml, "table-properties") && style != NULL &&
                   smew_xml_equals(smew_xml_get(xml, "display"), "false")) {
            g_hash_table_add(hiding, g_steal_pointer(&style));
        } else if (xml->depth == 3 && smew_xml_is(xml, "text")) {
            smew_book_refuse(book, "it is a text document, not a workbook");
        } else if (is_sheet(xml) && !add_sheet(xml, hiding)) {
            return;
        }
    }
}

/* A margin of 0.353cm is one step of indent. */
static guint8 indent_of(const char *margin)
{
    char *unit = NULL;
    double length = g_ascii_strtod(margin, &unit);
    double points = length * (*unit == 'c' ? 28.35 : *unit == 'm' ? 2.835 : *unit == 'i' ? 72 : 1);
    return points > 0 ? (guint8)MIN(ceil(points / 10 - 0.1), G_MAXUINT8) : 0;
}

static void read_style(SmewXml *xml, SmewNamedStyles *styles)
{
    g_autofree char *name = smew_xml_dup(xml, "name");
    SmewXmlBytes format = smew_xml_get(xml, "data-style-name");
    /* LibreOffice keeps its own text format in styles.xml, under this name. */
    SmewTextStyle style = {.is_text = smew_xml_is(xml, "text-style") ||
                                      smew_xml_equals(format, "N100") ||
                                      smew_named_styles_get(styles, format).is_text};
    SMEW_XML_EACH(xml)
    {
        g_autofree char *margin = smew_xml_dup(xml, "margin-left");
        style.indent = margin ? indent_of(margin) : style.indent;
        style.is_text &= !smew_xml_is(xml, "map");
    }
    smew_named_styles_set(styles, name, style);
}

static void read_ods(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    SmewSheetCursor *cursor = smew_sheet_cursor_before(book, "content.xml", sheet);
    SmewXml *xml = cursor->xml;
    while (cursor->sheets_passed < sheet->position && smew_xml_next(xml, 0, NULL)) {
        if (xml->depth == 3 && (smew_xml_is(xml, "style") || smew_xml_is(xml, "text-style")))
            read_style(xml, cursor->styles);
        else if (is_sheet(xml) && ++cursor->sheets_passed == sheet->position)
            read_table(xml, cells, cursor->styles);
    }
    /* The checksum is tested at the end, which a listing that stopped early never reached. */
    while (book->wanted != NULL && smew_xml_next(xml, 0, NULL))
        continue;
}

const SmewBookFormat smew_book_ods = {open_ods, read_ods, smew_sheet_cursor_free};
