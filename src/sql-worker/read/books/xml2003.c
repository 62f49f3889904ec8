/* SpreadsheetML of Excel 2003: one XML file, which reporting tools still write and name .xls. */
#include "sql-worker/read/books/document.h"
#include "sql-worker/read/books/numbers.h"
#include "sql-worker/read/books/xml.h"

typedef struct {
    SmewXml *xml;
    SmewCells *cells;
    const SmewNamedStyles *styles; /* or NULL */
    GString *text;
    gint64 row, column; /* of the last cell */
} Reader;

/* Every date has a time, and every time a date: the day before the first. */
static SmewCell cell_of_moment(GString *text)
{
    static const char no_day[] = "1899-12-31T", no_time[] = "T00:00:00";
    if (g_str_has_suffix(text->str, ".000"))
        g_string_truncate(text, text->len - strlen(".000"));
    if (g_str_has_prefix(text->str, no_day))
        g_string_erase(text, 0, strlen(no_day));
    else if (g_str_has_suffix(text->str, no_time))
        g_string_truncate(text, text->len - strlen(no_time));
    return smew_cell_of_text(SMEW_CELL_TEXT, text->str, text->len);
}

static SmewCell read_data(SmewXml *xml, GString *text)
{
    SmewXmlBytes type = smew_xml_get(xml, "Type");
    char initial = type.length > 0 ? type.at[0] : 'S';
    smew_xml_text(xml, g_string_truncate(text, 0));
    switch (initial) {
    case 'N':
        return smew_cell_of_digits(text->str, text->len);
    case 'B':
        return (SmewCell){SMEW_CELL_BOOL, .whole = strchr("0fF", text->str[0]) == NULL};
    case 'D':
        return cell_of_moment(text);
    default:
        return smew_cell_of_text(initial == 'E' ? SMEW_CELL_ERROR : SMEW_CELL_TEXT, text->str,
                                 text->len);
    }
}

static gint64 count_of(const SmewXml *xml, const char *name, gint64 fallback)
{
    gint64 count = smew_xml_count(smew_xml_get(xml, name), fallback);
    return MIN(count, G_MAXUINT32);
}

static void read_cell(Reader *reader)
{
    SmewXml *xml = reader->xml;
    gint64 row = reader->row, column = count_of(xml, "Index", reader->column + 1);
    reader->column = column + count_of(xml, "MergeAcross", 0);
    smew_cells_merge(reader->cells, row, row + count_of(xml, "MergeDown", 0), column,
                     reader->column);
    gboolean has_formula = smew_xml_get(xml, "Formula").at != NULL;
    SmewTextStyle style = smew_named_styles_get(reader->styles, smew_xml_get(xml, "StyleID"));
    SmewCell cell = {0};
    SMEW_XML_EACH(xml)
    {
        if (smew_xml_is(xml, "Data"))
            cell = read_data(xml, reader->text);
        else
            smew_xml_text(xml, NULL); /* a comment has a <Data> too */
    }
    if (has_formula)
        cell = smew_cells_formula(reader->cells, column, cell);
    smew_cells_put(reader->cells, row, column, cell);
    smew_cells_style(reader->cells, row, column, style);
}

static void read_row(Reader *reader)
{
    SmewXml *xml = reader->xml;
    reader->row = count_of(xml, "Index", reader->row + 1);
    reader->column = 0;
    gint64 further = count_of(xml, "Span", 0);
    gboolean hidden = smew_xml_flag(xml, "Hidden");
    SMEW_XML_EACH(xml)
    if (smew_xml_is(xml, "Cell"))
        read_cell(reader);
    smew_cells_end_row(reader->cells, reader->row, 1, hidden);
    reader->row += further;
}

/* Consumes a <Worksheet>, and tells whether it is hidden. */
static gboolean read_worksheet(SmewXml *xml, SmewCells *cells, const SmewNamedStyles *styles)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {xml, cells, styles, text, .row = 0};
    gboolean hidden = FALSE;
    SMEW_XML_EACH(xml)
    {
        if (xml->depth == 4 && smew_xml_is(xml, "Row") && !smew_cells_done(cells)) {
            read_row(&reader);
        } else if (smew_xml_is(xml, "Visible")) {
            smew_xml_text(xml, g_string_truncate(text, 0));
            hidden = strstr(text->str, "Hidden") != NULL;
        }
    }
    return hidden;
}

static void open_xml2003(SmewBook *book)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, NULL);
    SMEW_XML_EACH(xml)
    {
        if (!smew_xml_is(xml, "Worksheet"))
            continue;
        g_autofree char *name = smew_xml_dup(xml, "Name");
        SmewSheet *sheet = smew_book_add_sheet(book, name);
        g_autoptr(SmewCells) cells = smew_cells_new(book, sheet->name, NULL);
        cells->probing = TRUE;
        sheet->position = book->sheets->len;
        sheet->hidden = read_worksheet(xml, cells, NULL);
        sheet->empty = cells->row == 0;
    }
}

static void read_style(SmewXml *xml, SmewNamedStyles *styles)
{
    g_autofree char *name = smew_xml_dup(xml, "ID");
    SmewTextStyle style = {0};
    SMEW_XML_EACH(xml)
    {
        if (smew_xml_is(xml, "Alignment"))
            style.indent = (guint8)MIN(count_of(xml, "Indent", 0), G_MAXUINT8);
        style.is_text |= smew_xml_equals(smew_xml_get(xml, "Format"), "@");
    }
    smew_named_styles_set(styles, name, style);
}

static void read_xml2003(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    SmewSheetCursor *cursor = smew_sheet_cursor_before(book, NULL, sheet);
    while (cursor->sheets_passed < sheet->position && smew_xml_next(cursor->xml, 0, NULL)) {
        if (smew_xml_is(cursor->xml, "Style"))
            read_style(cursor->xml, cursor->styles);
        else if (smew_xml_is(cursor->xml, "Worksheet") &&
                 ++cursor->sheets_passed == sheet->position)
            read_worksheet(cursor->xml, cells, cursor->styles);
    }
}

const SmewBookFormat smew_book_xml2003 = {open_xml2003, read_xml2003, smew_sheet_cursor_free};
