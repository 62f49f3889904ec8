/* A worksheet's cells. Its <dimension> is often wrong, so it is never read. A row or cell with no
 * address follows the one before it. */
#include "sql-worker/read/books/xlsx/xlsx.h"

enum { ESCAPE_BYTES = 7 };

typedef struct {
    SmewXml *xml;
    SmewXlsx *xlsx;
    SmewCells *cells;
    GString *value, *inline_text;
    gint64 row, column;
    gboolean row_hidden;
} Reader;

/* The `t` of a cell. */
typedef enum { NUMBER, SHARED, TEXT, TRUTH, FAILURE } Stored;

/* The UTF-16 unit that _xHHHH_ at `at` stands for, or -1. */
static int escaped_unit(const char *at)
{
    if (at[0] != '_' || at[1] != 'x')
        return -1;
    int unit = 0;
    for (int i = 2; i < 6; i++) {
        if (!g_ascii_isxdigit(at[i]))
            return -1;
        unit = unit * 16 + g_ascii_xdigit_value(at[i]);
    }
    return at[6] == '_' ? unit : -1;
}

void smew_xlsx_unescape(GString *text, size_t start)
{
    const char *at = memchr(text->str + start, '_', text->len - start);
    if (at == NULL)
        return;
    char *out = (char *)at;
    while (at < text->str + text->len) {
        int unit = escaped_unit(at), low = unit >> 10 == 0x36 ? escaped_unit(at + ESCAPE_BYTES) : 0;
        if (low >> 10 == 0x37) {
            out += g_unichar_to_utf8(0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF), out);
            at += 2 * ESCAPE_BYTES;
        } else if (unit >= 0 && g_unichar_validate(unit)) {
            out += g_unichar_to_utf8(unit, out);
            at += ESCAPE_BYTES;
        } else {
            *out++ = *at++;
        }
    }
    g_string_truncate(text, out - text->str);
}

void smew_xlsx_read_string(SmewXml *xml, GString *out)
{
    SMEW_XML_EACH(xml)
    {
        size_t start = out->len;
        if (smew_xml_is(xml, "t")) {
            smew_xml_text(xml, out);
            smew_xlsx_unescape(out, start);
        } else if (smew_xml_is(xml, "rPh")) { /* how to pronounce it */
            smew_xml_text(xml, NULL);
        }
    }
}

/* Reads an address such as B7, and gives what follows it. What is absent is left as it was. */
static SmewXmlBytes read_address(SmewXmlBytes text, gint64 *row, gint64 *column)
{
    gint64 letters = 0, digits = 0;
    size_t i = 0;
    for (; i < text.length && text.at[i] != ':'; i++) {
        char mark = text.at[i];
        if (g_ascii_isdigit(mark))
            digits = MIN(digits * 10 + (mark - '0'), G_MAXUINT32);
        else if (g_ascii_isalpha(mark))
            letters = MIN(letters * 26 + (mark & 0x1F), G_MAXUINT32);
    }
    *row = digits ? digits : *row;
    *column = letters ? letters : *column;
    return i < text.length ? (SmewXmlBytes){text.at + i + 1, text.length - i - 1} : text;
}

static Stored stored_as(SmewXmlBytes type)
{
    if (type.length > 1)
        return TEXT; /* "str", a formula's text, or "inlineStr" */
    switch (type.length ? type.at[0] : 'n') {
    case 's':
        return SHARED;
    case 'b':
        return TRUTH;
    case 'e':
        return FAILURE;
    case 'd': /* ISO 8601, which the grid reads */
        return TEXT;
    default:
        return NUMBER;
    }
}

static SmewXmlBytes trimmed(const GString *text)
{
    SmewXmlBytes bytes = {text->str, text->len};
    while (bytes.length > 0 && g_ascii_isspace(bytes.at[bytes.length - 1]))
        bytes.length--;
    for (; bytes.length > 0 && g_ascii_isspace(*bytes.at); bytes.length--)
        bytes.at++;
    return bytes;
}

static SmewCell cell_of_value(GString *value, Stored stored)
{
    if (stored == TEXT) {
        smew_xlsx_unescape(value, 0);
        return smew_cell_of_text(SMEW_CELL_TEXT, value->str, value->len);
    }
    SmewXmlBytes bytes = trimmed(value);
    if (bytes.length == 0)
        return (SmewCell){.kind = SMEW_CELL_EMPTY};
    if (stored == TRUTH)
        return (SmewCell){SMEW_CELL_BOOL, .whole = strchr("0fF", *bytes.at) == NULL};
    if (stored == FAILURE)
        return smew_cell_of_text(SMEW_CELL_ERROR, bytes.at, bytes.length);
    return smew_cell_of_digits(bytes.at, bytes.length);
}

/* What a <c> holds, in any form. An inline string makes it stored as TEXT. */
static SmewCell read_content(Reader *reader, Stored *stored)
{
    SmewXml *xml = reader->xml;
    gboolean has_formula = FALSE, has_value = FALSE;
    GString *value = reader->value, *inline_text = reader->inline_text;
    value->str[value->len = 0] = inline_text->str[inline_text->len = 0] = '\0';
    SMEW_XML_EACH(xml)
    {
        if (smew_xml_is(xml, "v")) {
            has_value = TRUE;
            smew_xml_text(xml, value);
        } else if (smew_xml_is(xml, "is")) {
            smew_xlsx_read_string(xml, inline_text);
        } else {
            has_formula |= smew_xml_is(xml, "f");
            smew_xml_text(xml, NULL);
        }
    }

    SmewCell cell = inline_text->len > 0
                        ? smew_cell_of_text(SMEW_CELL_TEXT, inline_text->str, inline_text->len)
                        : cell_of_value(value, *stored);
    if (has_formula && (*stored != SHARED || cell.kind == SMEW_CELL_EMPTY))
        cell = smew_cells_formula(reader->cells, reader->column,
                                  has_value || inline_text->len > 0 ? cell : (SmewCell){0});
    if (inline_text->len > 0)
        *stored = TEXT;
    return cell;
}

static void read_cell(Reader *reader)
{
    SmewXml *xml = reader->xml;
    reader->column++;
    read_address(smew_xml_get(xml, "r"), &reader->row, &reader->column);
    gint64 style = smew_xml_count(smew_xml_get(xml, "s"), 0);
    Stored stored = stored_as(smew_xml_get(xml, "t"));

    SmewXmlBytes number =
        stored == NUMBER || stored == SHARED ? smew_xml_take_number(xml) : (SmewXmlBytes){0};
    SmewCell cell =
        number.at ? smew_cell_of_digits(number.at, number.length) : read_content(reader, &stored);
    if (stored == SHARED && cell.kind != SMEW_CELL_EMPTY)
        smew_strings_put(reader->xlsx->strings, cell.kind == SMEW_CELL_INTEGER ? cell.whole : -1,
                         reader->cells, reader->row, reader->column);
    else
        smew_cells_put_shown(reader->cells, reader->row, reader->column, cell,
                             smew_styles_shown(reader->xlsx->styles, style));
    if (stored != SHARED && stored != TEXT)
        return;
    const GArray *styles = reader->xlsx->text_styles;
    SmewTextStyle text =
        style < styles->len ? g_array_index(styles, SmewTextStyle, style) : (SmewTextStyle){0};
    text.is_text |= smew_styles_shown(reader->xlsx->styles, style).kind == SMEW_SHOWN_TEXT;
    smew_cells_style(reader->cells, reader->row, reader->column, text);
}

static void start_row(Reader *reader)
{
    gint64 row = smew_xml_count(smew_xml_get(reader->xml, "r"), reader->row + 1);
    /* Some writers give one row in several pieces. */
    if (row != reader->row)
        smew_cells_end_row(reader->cells, reader->row, 1, reader->row_hidden);
    reader->row = row;
    reader->column = 0;
    reader->row_hidden = smew_xml_flag(reader->xml, "hidden");
    gint64 level = smew_xml_count(smew_xml_get(reader->xml, "outlineLevel"), 0);
    reader->cells->outline_level = (int)MIN(level, G_MAXUINT8);
}

SmewDeclaredTable smew_xlsx_range(SmewXmlBytes text)
{
    gint64 first_row = 0, first_column = 0, last_row = 0, last_column = 0;
    read_address(read_address(text, &first_row, &first_column), &last_row, &last_column);
    return (SmewDeclaredTable){first_row, last_row, first_column, last_column, .name = NULL};
}

static void read_merge(Reader *reader)
{
    SmewDeclaredTable range = smew_xlsx_range(smew_xml_get(reader->xml, "ref"));
    smew_cells_merge(reader->cells, range.first_row, range.last_row, (gint64)range.first_column,
                     (gint64)range.last_column);
}

void smew_xlsx_read_sheet(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, sheet->part);
    g_autoptr(GString) value = g_string_new(NULL);
    g_autoptr(GString) inline_text = g_string_new(NULL);
    Reader reader = {xml, book->state, cells, value, inline_text, .row = 0};
    xml->reports_progress = !cells->probing;
    while (!smew_cells_done(cells) && smew_xml_next(xml, 0, NULL)) {
        if (smew_xml_is(xml, "c"))
            read_cell(&reader);
        else if (smew_xml_is(xml, "row"))
            start_row(&reader);
        else if (smew_xml_is(xml, "mergeCell"))
            read_merge(&reader);
        else if (xml->depth == 2 && !smew_xml_is(xml, "sheetData") &&
                 !smew_xml_is(xml, "mergeCells"))
            smew_xml_text(xml, NULL); /* a drawing's anchor has a <row> too */
    }
    smew_cells_end_row(cells, reader.row, 1, reader.row_hidden);
}
