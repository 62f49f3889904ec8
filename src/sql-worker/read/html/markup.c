#include "sql-worker/read/html/markup.h"

#include "sandbox/job.h"
#include "sql-worker/modules/html.h"
#include "sql-worker/read/module.h"
#include "sql-worker/read/values/span.h"

/* The library looks through all the open tags for each one that closes. */
enum { MAX_DEPTH = 10000 };

typedef struct {
    SmewBook *book;
    SmewExtent rest;
    const SmewMarkupCalls *calls;
    gpointer data;
    int depth, hidden_from; /* the depth of the tag whose content is not shown, or 0 */
} Parse;

const char *smew_markup_get(const char *const *attributes, const char *name)
{
    for (; attributes != NULL && *attributes != NULL; attributes += 2)
        if (strcmp(*attributes, name) == 0)
            return attributes[1];
    return NULL;
}

/* Hidden rows and cells count, as a sheet's do. A hidden span is a sort key or a tooltip. */
static gboolean is_hidden(const char *tag, const char *const *attributes)
{
    if (strcmp(tag, "td") == 0 || strcmp(tag, "tr") == 0)
        return FALSE;
    const char *style = strcmp(tag, "span") == 0 ? smew_markup_get(attributes, "style") : NULL;
    return (style && (strcasestr(style, "display:none") || strcasestr(style, "display: none"))) ||
           smew_span_among((SmewSpan){tag, tag + strlen(tag)}, "script|style|title|xml|select");
}

static Parse *parse_of(void *context)
{
    return ((htmlParserCtxtPtr)context)->_private;
}

static void on_open(void *context, const xmlChar *name, const xmlChar **list)
{
    Parse *parse = parse_of(context);
    const char *tag = (const char *)name, *const *attributes = (const char *const *)list;
    if (++parse->depth > MAX_DEPTH)
        smew_book_too_large(parse->book, "its tags are nested more than %d deep", MAX_DEPTH);
    if (parse->hidden_from == 0 && is_hidden(tag, attributes))
        parse->hidden_from = parse->depth;
    if (parse->hidden_from == 0 && parse->book->fault == NULL)
        parse->calls->open(parse->data, tag, attributes);
}

static void on_close(void *context, const xmlChar *name)
{
    Parse *parse = parse_of(context);
    if (parse->hidden_from == 0 && parse->book->fault == NULL)
        parse->calls->close(parse->data, (const char *)name);
    if (parse->hidden_from == parse->depth--)
        parse->hidden_from = 0;
}

static void on_text(void *context, const xmlChar *text, int length)
{
    Parse *parse = parse_of(context);
    /* A reference such as &#146; means that byte of Windows-1252, and comes by itself. */
    g_autofree char *meant =
        length == 2 && text[0] == 0xC2 && text[1] < 0xA0
            ? g_convert((const char *)text + 1, 1, "UTF-8", "Windows-1252", NULL, NULL, NULL)
            : NULL;
    if (parse->hidden_from == 0 && parse->book->fault == NULL)
        parse->calls->text(parse->data, meant ? meant : (const char *)text,
                           meant ? strlen(meant) : (size_t)length);
}

static int read_more(void *data, char *out, int room)
{
    Parse *parse = data;
    int length = (int)MIN(room, parse->rest.end - parse->rest.start);
    if (parse->book->fault != NULL ||
        !smew_extent_read(&parse->rest, parse->rest.start, out, length, &parse->book->fault))
        return 0;
    /* The library would stop at a NUL. */
    for (char *nul = out; (nul = memchr(nul, '\0', out + length - nul)) != NULL;)
        *nul = ' ';
    parse->rest.start += length;
    smew_job_progress((double)parse->rest.start / (double)MAX(parse->rest.end, 1));
    return length;
}

void smew_markup_parse(SmewBook *book, const SmewExtent *text, const SmewMarkupCalls *calls,
                       gpointer data)
{
    const SmewHtmlModule *library =
        book->fault ? NULL : smew_module_load("smew-html.so", &book->fault);
    if (library == NULL)
        return;
    Parse parse = {book, *text, calls, .data = data};
    htmlParserCtxtPtr context = library->open();
    if (context == NULL)
        g_error("out of memory");
    /* With these calls alone it builds no tree, and fetches nothing. */
    *context->sax = (htmlSAXHandler){.startElement = on_open,
                                     .endElement = on_close,
                                     .characters = on_text,
                                     .ignorableWhitespace = on_text};
    context->_private = &parse;
    library->read(context, read_more, NULL, &parse, NULL, "UTF-8",
                  HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                      HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
    library->close(context);
    if (parse.rest.start < parse.rest.end)
        smew_book_damaged(book, "its markup cannot be followed past byte %" G_GINT64_FORMAT,
                          parse.rest.start - text->start);
}
