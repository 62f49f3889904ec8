#include "sql-worker/read/html/page.h"

#include "base/notes.h"
#include "sql-worker/read/grid/text.h"
#include "sql-worker/read/html/mime.h"
#include "sql-worker/read/html/tables.h"
#include "sql-worker/read/text/decode.h"

enum { HEAD_BYTES = 4096, INDEX_BYTES = 256 << 10 };

typedef struct {
    SmewSpool *spool;
    GArray *pages;
} Site;

static void free_site(gpointer data)
{
    Site *site = data;
    g_array_unref(site->pages);
    smew_spool_free(site->spool);
    g_free(site);
}

gboolean smew_html_starts(const char *head, size_t length)
{
    const char *first = head;
    while (first < head + length && strchr("\xef\xbb\xbf\xff\xfe \t\r\n", *first) != NULL)
        first++;
    if (*first != '<')
        return smew_mime_starts(first);
    return strstr(head, "urn:schemas-microsoft-com:office:spreadsheet") == NULL ||
           strcasestr(head, "<html") != NULL;
}

static char *read_head(const SmewExtent *text, gint64 bytes)
{
    size_t length = MIN(text->end - text->start, bytes);
    char *head = g_malloc0(length + 1);
    smew_extent_read(text, text->start, head, length, NULL);
    return head;
}

/* Excel's first page lists the sheets, each by its name and its page. Owned; NULL if it does not.
 */
static char *sheet_name(const char *index, const SmewPage *page)
{
    g_autofree char *file = g_path_get_basename(page->location ? page->location : "");
    g_autofree char *escaped = g_regex_escape_string(file, -1);
    g_autofree char *pattern = g_strconcat(
        "<x:Name>([^<&]+)</x:Name>\\s*<x:WorksheetSource HRef=\"[^\"]*", escaped, "\"", NULL);
    return smew_mime_find(pattern, index);
}

static void open_archive(SmewBook *book, Site *site, const SmewExtent *file)
{
    if (!smew_mime_read(file, site->spool, site->pages, &book->fault) || site->pages->len == 0)
        return;
    SmewPage *pages = (SmewPage *)site->pages->data;
    g_autofree char *index = read_head(&pages->bytes, INDEX_BYTES);
    gboolean has_index = strcasestr(index, "<x:WorksheetSource") != NULL;
    for (guint i = has_index; i < site->pages->len; i++) {
        const char *location = pages[i].location ? pages[i].location : "";
        if (!pages[i].has_table || g_str_has_suffix(location, "/tabstrip.htm"))
            continue;
        g_autofree char *name =
            has_index && g_str_is_ascii(location) ? sheet_name(index, pages + i) : NULL;
        smew_book_add_sheet(book, name)->position = i;
    }
}

static void refuse_page(SmewBook *book)
{
    smew_book_refuse(book, "it is a web page with no table in it");
}

/* Most pages in a folder are no data. One that does not decode may yet with the user's key. */
static void open_page(SmewBook *book, const SmewExtent *file)
{
    g_autoptr(SmewSpool) spool = smew_spool_new();
    SmewDecoder decoder = {.text = *file, .spool = spool};
    smew_book_add_sheet(book, NULL);
    if (book->wanted != NULL || !smew_decode_all(&decoder, NULL))
        return;
    SmewExtent head = decoder.text;
    head.end = MIN(head.end, head.start + INDEX_BYTES);
    if (!smew_html_has_table(book, &head) &&
        (head.end == decoder.text.end || !smew_html_has_table(book, &decoder.text)))
        refuse_page(book);
}

static void open_html(SmewBook *book)
{
    Site *site = book->state = g_new(Site, 1);
    *site = (Site){smew_spool_new(), smew_pages_new()};
    SmewExtent file = {.fd = book->fd, .end = book->size};
    g_autofree char *head = read_head(&file, HEAD_BYTES);
    if (smew_mime_starts(head + strspn(head, "\xef\xbb\xbf")))
        open_archive(book, site, &file);
    else
        open_page(book, &file);
    if (book->sheets->len == 0)
        smew_book_refuse(book, "it is a web archive with no table in it");
}

static void read_html(SmewBook *book, const SmewSheet *sheet, SmewCells *cells)
{
    const Site *site = book->state;
    SmewPage page = site->pages->len > 0 ? g_array_index(site->pages, SmewPage, sheet->position)
                                         : (SmewPage){.bytes = {.fd = book->fd, .end = book->size}};
    const SmewGridTable *table = cells->grid ? smew_grid_table(cells->grid) : NULL;
    g_autofree char *head = read_head(&page.bytes, HEAD_BYTES);
    g_autofree char *charset = smew_mime_find("(?:charset|encoding)\\s*=\\s*[\"']?([\\w-]+)", head);
    g_autoptr(SmewSpool) spool = smew_spool_new();
    SmewDecoder decoder = {.text = page.bytes,
                           .encoding = table ? table->keys.encoding : NULL,
                           .claimed = page.charset ? page.charset : charset,
                           .spool = spool};
    if (!smew_decode_all(&decoder, &book->fault)) {
        smew_grid_blame(book->label, &book->fault);
        return;
    }
    if (!smew_html_read_tables(&decoder.text, cells))
        refuse_page(book);
    if (table == NULL)
        return;
    const SmewSection *section = table->sections->pdata[table->sections->len - 1];
    smew_decode_note(&decoder, "it", section->notes);
    if (!g_str_equal(table->load->input->kind, "html"))
        smew_notes_add(section->notes, "other_format",
                       "it is not a workbook but a web page, and was read as that.");
}

const SmewBookFormat smew_book_html = {open_html, read_html, free_site};
