/* The package: _rels/.rels names the workbook's part, and that part's own relationships name the
 * sheets, the styles and the shared strings. */
#include "sql-worker/read/books/xlsx/xlsx.h"

enum { MAX_LINKS = 1 << 20, MAX_STYLES = 1 << 20, MAX_TABLES = 1000 };

/* A part's relationships. Strict and transitional types differ only before their last segment. */
typedef struct {
    GHashTable *by_id, *by_type; /* to the name of a part */
    GPtrArray *tables;           /* the parts of that type */
} Links;

static char *resolve(SmewBook *book, const char *from, char *target)
{
    g_autofree char *folder = g_path_get_dirname(from);
    g_autofree char *base = g_strconcat("/", folder, NULL);
    char *path = g_canonicalize_filename(g_strdelimit(target, "\\", '/'), base);
    char *unescaped =
        smew_archive_has(book->archive, path) ? NULL : g_uri_unescape_string(path, NULL);
    if (unescaped == NULL)
        return path;
    g_free(path);
    return unescaped;
}

static void add_link(SmewXml *xml, const char *from, Links *links)
{
    g_autofree char *id = smew_xml_dup(xml, "Id");
    g_autofree char *type = smew_xml_dup(xml, "Type");
    g_autofree char *target = smew_xml_dup(xml, "Target");
    if (id == NULL || type == NULL || target == NULL ||
        g_hash_table_size(links->by_id) >= MAX_LINKS)
        return;
    g_autofree char *path = resolve(xml->book, from, target);
    char *kind = g_path_get_basename(type);
    if (strcmp(kind, "worksheet") == 0)
        g_hash_table_insert(links->by_id, g_steal_pointer(&id), g_strdup(path + 1));
    else /* charts, dialogs and macros are sheets too, but hold no table */
        g_hash_table_insert(links->by_id, g_steal_pointer(&id), NULL);
    if (strcmp(kind, "table") == 0)
        g_ptr_array_add(links->tables, g_strdup(path + 1));
    g_hash_table_insert(links->by_type, kind, g_strdup(path + 1));
}

static Links read_links(SmewBook *book, const char *from)
{
    Links links = {g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                   g_ptr_array_new_with_free_func(g_free)};
    const char *slash = strrchr(from, '/'), *leaf = slash ? slash + 1 : from;
    g_autofree char *name = g_strdup_printf("%.*s_rels/%s.rels", (int)(leaf - from), from, leaf);
    if (smew_archive_has(book->archive, name)) {
        g_autoptr(SmewXml) xml = smew_xml_open(book, name);
        SMEW_XML_EACH(xml)
        if (smew_xml_is(xml, "Relationship"))
            add_link(xml, from, &links);
    }
    return links;
}

static void clear_links(Links *links)
{
    g_hash_table_unref(links->by_id);
    g_hash_table_unref(links->by_type);
    g_ptr_array_unref(links->tables);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Links, clear_links)

/* The part of that type or else, as some writers leave the link out, the one of the usual name. */
static char *find_part(SmewBook *book, const Links *links, const char *type, const char *usual)
{
    const char *linked = g_hash_table_lookup(links->by_type, type);
    if (linked != NULL && smew_archive_has(book->archive, linked))
        return g_strdup(linked);
    return smew_archive_has(book->archive, usual) ? g_strdup(usual) : NULL;
}

static void add_sheet(SmewXml *xml, const Links *links)
{
    g_autofree char *id = smew_xml_dup(xml, "id");
    g_autofree char *written = smew_xml_dup(xml, "name");
    gpointer part = NULL;
    gboolean linked = id && g_hash_table_lookup_extended(links->by_id, id, NULL, &part);
    /* Excel keeps old macro modules as sheets with an empty id. */
    if ((linked && part == NULL) || g_strcmp0(id, "") == 0)
        return;
    g_autoptr(GString) name = g_string_new(written);
    smew_xlsx_unescape(name, 0);
    SmewSheet *sheet = smew_book_add_sheet(xml->book, name->str);
    sheet->part = linked ? g_strdup(part)
                         : g_strdup_printf("xl/worksheets/sheet%u.xml", xml->book->sheets->len);
    SmewXmlBytes state = smew_xml_get(xml, "state");
    sheet->hidden = smew_xml_equals(state, "hidden") || smew_xml_equals(state, "veryHidden");
}

static void read_workbook(SmewBook *book, const char *part, const Links *links)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, part);
    SMEW_XML_EACH(xml)
    {
        if (xml->depth == 1 && !smew_xml_is(xml, "workbook"))
            smew_book_refuse(book, "it is another kind of Office document, not a workbook");
        else if (xml->depth == 2 && smew_xml_is(xml, "workbookPr"))
            book->from_1904 = smew_xml_flag(xml, "date1904");
        else if (smew_xml_is(xml, "calcPr"))
            book->asks_to_recalculate = smew_xml_flag(xml, "fullCalcOnLoad");
        else if (smew_xml_is(xml, "sheet"))
            add_sheet(xml, links);
    }
}

static void open_xlsx(SmewBook *book)
{
    g_auto(Links) package = read_links(book, "");
    g_autofree char *part = find_part(book, &package, "officeDocument", "xl/workbook.xml");
    if (part == NULL) {
        smew_book_refuse(book, "it is a zip archive with no workbook in it");
        return;
    }
    if (g_str_has_suffix(part, ".bin")) {
        smew_book_refuse(book, "it is a binary .xlsb workbook. Save it as .xlsx");
        return;
    }
    g_auto(Links) links = read_links(book, part);
    SmewXlsx *xlsx = book->state = g_new0(SmewXlsx, 1);
    xlsx->strings_part = find_part(book, &links, "sharedStrings", "xl/sharedStrings.xml");
    xlsx->styles_part = find_part(book, &links, "styles", "xl/styles.xml");
    xlsx->styles = smew_styles_new();
    xlsx->text_styles = g_array_new(FALSE, FALSE, sizeof(SmewTextStyle));
    read_workbook(book, part, &links);
    smew_book_find_empty(book);
}

static void read_styles(SmewBook *book, SmewXlsx *xlsx)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, xlsx->styles_part);
    SMEW_XML_EACH(xml)
    {
        if (smew_xml_is(xml, "numFmt")) {
            g_autofree char *code = smew_xml_dup(xml, "formatCode");
            if (code != NULL)
                smew_styles_add_format(xlsx->styles,
                                       smew_xml_count(smew_xml_get(xml, "numFmtId"), -1), code);
        } else if (smew_xml_is(xml, "xf")) {
            smew_styles_add_style(xlsx->styles, smew_xml_count(smew_xml_get(xml, "numFmtId"), 0));
            SmewTextStyle style = {.is_text = smew_xml_flag(xml, "quotePrefix")};
            if (xlsx->text_styles->len < MAX_STYLES)
                g_array_append_val(xlsx->text_styles, style);
        } else if (smew_xml_is(xml, "alignment") && xlsx->text_styles->len > 0) {
            gint64 indent = smew_xml_count(smew_xml_get(xml, "indent"), 0);
            g_array_index(xlsx->text_styles, SmewTextStyle, xlsx->text_styles->len - 1).indent =
                MIN(indent, G_MAXUINT8);
        } else if (xml->depth == 2 && !smew_xml_is(xml, "numFmts") &&
                   !smew_xml_is(xml, "cellXfs")) {
            /* Named and conditional styles hold the same tags, which no cell points to. */
            smew_xml_text(xml, NULL);
        }
    }
}

static void read_strings(SmewBook *book, SmewXlsx *xlsx)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, xlsx->strings_part);
    g_autoptr(GString) text = g_string_new(NULL);
    SMEW_XML_EACH(xml)
    {
        if (!smew_xml_is(xml, "si"))
            continue;
        smew_xlsx_read_string(xml, g_string_truncate(text, 0));
        g_string_append_len(xlsx->strings->texts, text->str, (gssize)text->len);
        smew_strings_end(xlsx->strings, book);
    }
}

static void read_table(SmewBook *book, const char *part, SmewCells *cells)
{
    g_autoptr(SmewXml) xml = smew_xml_open(book, part);
    if (!smew_xml_next(xml, 0, NULL) || !smew_xml_is(xml, "table"))
        return;
    g_autofree char *name = smew_xml_dup(xml, "displayName");
    SmewDeclaredTable table = smew_xlsx_range(smew_xml_get(xml, "ref"));
    table.name = name;
    table.header_rows = smew_xml_count(smew_xml_get(xml, "headerRowCount"), 1) > 0;
    table.total_rows = smew_xml_count(smew_xml_get(xml, "totalsRowCount"), 0) > 0;
    smew_cells_declare_table(cells, &table);
}

static void read_tables(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    g_auto(Links) links = read_links(book, sheet->part);
    for (guint i = 0; i < MIN(links.tables->len, MAX_TABLES); i++)
        if (smew_archive_has(book->archive, links.tables->pdata[i]))
            read_table(book, links.tables->pdata[i], cells);
}

static void read_xlsx(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    SmewXlsx *xlsx = book->state;
    if (!cells->probing && xlsx->strings == NULL) {
        xlsx->strings = smew_strings_new();
        if (xlsx->styles_part != NULL)
            read_styles(book, xlsx);
        if (xlsx->strings_part != NULL)
            read_strings(book, xlsx);
    }
    /* The cells can be read without their tables, so a fault in those stops nothing. */
    if (!cells->probing && book->fault == NULL) {
        read_tables(book, sheet, cells);
        smew_book_check(book, NULL);
    }
    smew_xlsx_read_sheet(book, sheet, cells);
}

static void free_xlsx(gpointer state)
{
    SmewXlsx *xlsx = state;
    g_free(xlsx->strings_part);
    g_free(xlsx->styles_part);
    smew_strings_free(xlsx->strings);
    smew_styles_free(xlsx->styles);
    g_array_unref(xlsx->text_styles);
    g_free(xlsx);
}

const SmewBookFormat smew_book_xlsx = {open_xlsx, read_xlsx, free_xlsx};
