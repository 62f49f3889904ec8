/* Each step scans some text and the markup after it. A scan that meets the NUL at the window's end
 * gives NULL; the window then moves or grows, and the step starts again. */
#include "sql-worker/read/books/xml.h"

#include "sandbox/job.h"
#include <stdbool.h>
#include <unistd.h>

enum { FIRST_WINDOW_BYTES = 64 << 10, MAX_WINDOW_BYTES = 64 << 20, MAX_REFERENCE_BYTES = 16 };

typedef enum { START_TAG, END_TAG, CDATA, OTHER_MARKUP, NO_MORE } Markup;

static const bool ends_name[256] = {[0] = 1,   ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, [' '] = 1,
                                    ['/'] = 1, [':'] = 1,  ['='] = 1,  ['>'] = 1};

SmewXml *smew_xml_open(SmewBook *book, const char *name)
{
    SmewXml *xml = g_new0(SmewXml, 1);
    xml->book = book;
    xml->part = name ? smew_part_open(book->archive, name) : NULL;
    xml->source = name ? g_strconcat("its part ", name, NULL) : g_strdup("its XML");
    xml->capacity = FIRST_WINDOW_BYTES;
    xml->at = xml->end = xml->window = g_malloc(xml->capacity + 1);
    xml->window[0] = '\0';
    return xml;
}

void smew_xml_free(SmewXml *xml)
{
    if (xml == NULL)
        return;
    smew_part_free(xml->part);
    g_free(xml->source);
    g_free(xml->window);
    g_free(xml);
}

static size_t read_more(SmewXml *xml, char *out, size_t capacity)
{
    ssize_t length = xml->part ? (ssize_t)smew_part_read(xml->part, out, capacity)
                               : pread(xml->book->fd, out, capacity, xml->consumed);
    if (length < 0)
        return smew_book_refuse(xml->book, "%s", g_strerror(errno));
    xml->consumed += length;
    return length;
}

static gboolean refill(SmewXml *xml)
{
    if (xml->drained)
        return FALSE;
    size_t length = xml->end - xml->at, kept = length;
    memmove(xml->window, xml->at, kept);
    if (kept >= MAX_WINDOW_BYTES)
        return smew_book_too_large(xml->book, "%s holds a cell or tag of more than %d MB",
                                   xml->source, MAX_WINDOW_BYTES >> 20);
    if (kept > xml->capacity / 2 && xml->capacity < MAX_WINDOW_BYTES) {
        xml->capacity *= 2;
        xml->window = g_realloc(xml->window, xml->capacity + 1);
    }
    while (length < xml->capacity && !xml->drained) {
        size_t more = read_more(xml, xml->window + length, xml->capacity - length);
        xml->drained = more == 0;
        length += more;
    }
    xml->window[length] = '\0';
    xml->at = xml->window;
    xml->end = xml->window + length;
    if (xml->reports_progress)
        smew_job_progress(xml->part ? smew_part_progress(xml->part)
                                    : (double)xml->consumed / (double)MAX(xml->book->size, 1));
    if (memchr(xml->window + kept, '\0', length - kept) != NULL)
        return smew_book_damaged(xml->book, "%s is not UTF-8 text", xml->source);
    return xml->book->fault == NULL;
}

/* What stands between & and ; as a character, or 0. */
static gunichar referenced(SmewXmlBytes name)
{
    static const char *const names[] = {"amp", "lt", "gt", "quot", "apos"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (smew_xml_equals(name, names[i]))
            return "&<>\"'"[i];
    if (name.at[0] != '#')
        return 0;
    gboolean hex = g_ascii_tolower(name.at[1]) == 'x';
    char *end = NULL;
    guint64 code = g_ascii_strtoull(name.at + 1 + hex, &end, hex ? 16 : 10);
    return end == name.at + name.length && code <= 0x10FFFF ? code : 0;
}

static void append_decoded(SmewXml *xml, GString *out, const char *at, const char *end)
{
    while (at < end) {
        const char *plain = at;
        while (at < end && *at != '&' && *at != '\r')
            at++;
        g_string_append_len(out, plain, at - plain);
        if (at == end)
            return;
        if (*at++ == '\r') {
            if (*at != '\n')
                g_string_append_c(out, '\n');
            continue;
        }
        const char *stop = memchr(at, ';', MIN(end - at, MAX_REFERENCE_BYTES));
        gunichar character = stop ? referenced((SmewXmlBytes){at, stop - at}) : 0;
        if (character == 0) {
            smew_book_damaged(xml->book, "%s has an & that starts no known reference", xml->source);
            return;
        }
        g_string_append_unichar(out, character);
        at = stop + 1;
    }
}

static inline const char *scan_name(const char *at, SmewXmlBytes *name)
{
    for (;; at++) {
        const char *start = at;
        while (!ends_name[(guchar)*at])
            at++;
        if (*at != ':') {
            *name = (SmewXmlBytes){start, at - start};
            return at;
        }
    }
}

static inline const char *scan_to(const char *at, char wanted)
{
    /* Most runs are a few bytes, for which a call costs more than a loop. */
    for (int i = 0; i < 12; i++, at++) {
        if (*at == wanted)
            return at;
        if (*at == '\0')
            return NULL;
    }
    return strchr(at, wanted);
}

static const char *scan_start_tag(SmewXml *xml, const char *at)
{
    at = scan_name(at, &xml->name);
    size_t count = 0;
    while (*at != '>') {
        if (ends_name[(guchar)*at]) {
            if (*at++ == '\0')
                return NULL;
            continue;
        }
        SmewXmlAttribute *attribute = &xml->attributes[MIN(count, SMEW_XML_MAX_ATTRIBUTES - 1)];
        at = scan_name(at, &attribute->name);
        while (*at == '=' || g_ascii_isspace(*at))
            at++;
        if (*at != '"' && *at != '\'')
            continue;
        const char *close = scan_to(at + 1, *at);
        if (close == NULL)
            return NULL;
        attribute->value = (SmewXmlBytes){at + 1, close - at - 1};
        at = close + 1;
        count++;
    }
    xml->attribute_count = MIN(count, SMEW_XML_MAX_ATTRIBUTES);
    xml->closes_itself = at[-1] == '/';
    return at + 1;
}

static const char *scan_past(const char *at, const char *ending)
{
    const char *found = strstr(at, ending);
    return found ? found + strlen(ending) : NULL;
}

/* `at` is on a <. Gives where that markup ends. */
static const char *scan_markup(SmewXml *xml, const char *at, Markup *kind)
{
    if (at[1] == '/') {
        *kind = END_TAG;
        at = scan_to(at + 2, '>');
        return at ? at + 1 : NULL;
    }
    if (at[1] != '!' && at[1] != '?') {
        *kind = START_TAG;
        return scan_start_tag(xml, at + 1);
    }
    *kind = strncmp(at, "<![CDATA[", 9) == 0 ? CDATA : OTHER_MARKUP;
    return scan_past(at + 2, *kind == CDATA ? "]]>" : strncmp(at, "<!--", 4) == 0 ? "-->" : ">");
}

static Markup step(SmewXml *xml, GString *text)
{
    do {
        Markup kind = NO_MORE;
        const char *start = scan_to(xml->at, '<');
        const char *after = start ? scan_markup(xml, start, &kind) : NULL;
        if (after == NULL)
            continue;
        if (text != NULL && start > xml->at)
            append_decoded(xml, text, xml->at, start);
        if (text != NULL && kind == CDATA)
            g_string_append_len(text, start + 9, after - start - 12);
        xml->at = after;
        if (text != NULL && text->len > MAX_WINDOW_BYTES)
            smew_book_too_large(xml->book, "%s holds a cell of more than %d MB", xml->source,
                                MAX_WINDOW_BYTES >> 20);
        return kind;
    } while (refill(xml));

    if (xml->depth > 0 || xml->name.at == NULL)
        smew_book_damaged(xml->book, "%s is cut short", xml->source);
    return NO_MORE;
}

gboolean smew_xml_next(SmewXml *xml, gint64 depth, GString *text)
{
    if (xml->closes_itself) {
        xml->closes_itself = FALSE;
        xml->depth--;
    }
    while (xml->depth >= depth && xml->book->fault == NULL) {
        Markup kind = step(xml, text);
        if (kind == START_TAG) {
            xml->depth++;
            return xml->book->fault == NULL;
        }
        if (kind == END_TAG && --xml->depth < 0)
            smew_book_damaged(xml->book, "%s closes a tag that it never opened", xml->source);
        if (kind == NO_MORE)
            break;
    }
    return FALSE;
}

static inline gboolean is_next(const SmewXml *xml, const char *at, const char *text)
{
    return (size_t)(xml->end - at) >= strlen(text) && memcmp(at, text, strlen(text)) == 0;
}

SmewXmlBytes smew_xml_take_number(SmewXml *xml)
{
    static const char opening[] = "<v>", closing[] = "</v></c>";
    if (xml->closes_itself || !is_next(xml, xml->at, opening))
        return (SmewXmlBytes){0};
    const char *first = xml->at + strlen(opening), *at = first;
    while ((*at >= '0' && *at <= '9') || *at == '.' || *at == '-')
        at++;
    if (at == first || !is_next(xml, at, closing))
        return (SmewXmlBytes){0};
    xml->at = at + strlen(closing);
    xml->depth--;
    return (SmewXmlBytes){first, at - first};
}

char *smew_xml_dup(SmewXml *xml, const char *name)
{
    SmewXmlBytes value = smew_xml_get(xml, name);
    if (value.at == NULL)
        return NULL;
    GString *text = g_string_sized_new(value.length);
    append_decoded(xml, text, value.at, value.at + value.length);
    return g_string_free(text, FALSE);
}

gint64 smew_xml_count(SmewXmlBytes bytes, gint64 fallback)
{
    gint64 count = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        if (!g_ascii_isdigit(bytes.at[i]))
            return fallback;
        count = MIN(count * 10 + (bytes.at[i] - '0'), G_GINT64_CONSTANT(1000000000000000));
    }
    return bytes.length > 0 ? count : fallback;
}

gboolean smew_xml_flag(const SmewXml *xml, const char *name)
{
    SmewXmlBytes value = smew_xml_get(xml, name);
    return smew_xml_equals(value, "1") || smew_xml_equals(value, "true");
}
