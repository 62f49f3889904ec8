#include "sql-worker/read/html/mime.h"

#include <string.h>

enum { BLOCK_BYTES = 64 << 10, MAX_HEADER_BYTES = 16 << 10, MAX_BOUNDARIES = 8, MAX_PAGES = 1000 };

typedef enum { IN_HEADERS, IN_OTHER, IN_PLAIN, IN_QUOTED, IN_BASE64 } Place;

typedef struct {
    SmewSpool *spool;
    GArray *pages;
    GPtrArray *boundaries; /* each with its two dashes */
    GString *headers, *decoded;
    Place place;
    int base64_state;
    guint base64_rest;
} Message;

static void clear_page(gpointer data)
{
    g_free(((SmewPage *)data)->charset);
    g_free(((SmewPage *)data)->location);
}

GArray *smew_pages_new(void)
{
    GArray *pages = g_array_new(FALSE, TRUE, sizeof(SmewPage));
    g_array_set_clear_func(pages, clear_page);
    return pages;
}

char *smew_mime_find(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_CASELESS | G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

gboolean smew_mime_starts(const char *head)
{
    g_autofree char *type =
        smew_mime_find("\\A\\s*(?:[\\w-]+:[^\\n]*\\n(?:[ "
                       "\\t][^\\n]*\\n)*)*?content-type:\\s*(multipart/|text/html)",
                       head);
    return type != NULL;
}

static void start_body(Message *message)
{
    const char *headers = message->headers->str;
    g_autofree char *boundary = smew_mime_find("boundary=(?|\"([^\"]+)\"|([^\\s;]+))", headers);
    g_autofree char *type = smew_mime_find("^content-type:\\s*(text/html)", headers);
    g_autofree char *coding = smew_mime_find("^content-transfer-encoding:\\s*([qb])[ua]", headers);
    if (boundary != NULL && message->boundaries->len < MAX_BOUNDARIES)
        g_ptr_array_add(message->boundaries, g_strconcat("--", boundary, NULL));
    message->place = type == NULL                      ? IN_OTHER
                     : coding == NULL                  ? IN_PLAIN
                     : g_ascii_tolower(*coding) == 'q' ? IN_QUOTED
                                                       : IN_BASE64;
    message->base64_state = 0;
    message->base64_rest = 0;
    gint64 start = smew_spool_size(message->spool);
    if (message->place != IN_OTHER)
        g_array_append_vals(message->pages,
                            &(SmewPage){{.spool = message->spool, .start = start, .end = start},
                                        smew_mime_find("charset=\"?([\\w-]+)", headers),
                                        smew_mime_find("^content-location:\\s*(\\S+)", headers),
                                        FALSE},
                            1);
    g_string_truncate(message->headers, 0);
}

static void decode_quoted(GString *out, const char *at, const char *end)
{
    for (; at < end; at++) {
        if (*at == '=' && at + 1 + strspn(at + 1, " \t\r\n") >= end)
            return;
        gboolean is_coded = *at == '=' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]);
        g_string_append_c(
            out, is_coded ? g_ascii_xdigit_value(at[1]) * 16 + g_ascii_xdigit_value(at[2]) : *at);
        at += is_coded ? 2 : 0;
    }
}

static gboolean take_body(Message *message, const GString *line, GError **error)
{
    /* The end of the line before stays, since a tag may be split between them. */
    GString *decoded = message->decoded;
    size_t kept = MIN(decoded->len, strlen("<tabl"));
    g_string_erase(decoded, 0, (gssize)(decoded->len - kept));
    if (message->place == IN_BASE64) {
        g_string_set_size(decoded, kept + line->len + 3);
        g_string_truncate(decoded, kept + g_base64_decode_step(
                                              line->str, line->len, (guchar *)decoded->str + kept,
                                              &message->base64_state, &message->base64_rest));
    } else if (message->place == IN_QUOTED) {
        decode_quoted(decoded, line->str, line->str + line->len);
    } else {
        g_string_append_len(decoded, line->str, (gssize)line->len);
    }
    SmewPage *page = &g_array_index(message->pages, SmewPage, message->pages->len - 1);
    page->bytes.end += (gint64)(decoded->len - kept);
    page->has_table = page->has_table || strcasestr(decoded->str, "<table") != NULL ||
                      strlen(decoded->str) < decoded->len; /* wide text may */
    return smew_spool_add(message->spool, decoded->str + kept, decoded->len - kept, error);
}

static gboolean take_line(Message *message, const GString *line, GError **error)
{
    for (guint i = 0; i < message->boundaries->len; i++) {
        if (g_str_has_prefix(line->str, message->boundaries->pdata[i])) {
            message->place = IN_HEADERS;
            return TRUE;
        }
    }
    if (message->place != IN_HEADERS)
        return message->place == IN_OTHER || take_body(message, line, error);
    if (line->str[strspn(line->str, " \r\n")] != '\0')
        g_string_append_len(message->headers, line->str,
                            (gssize)MIN(line->len, MAX_HEADER_BYTES - message->headers->len));
    else if (message->headers->len > 0)
        start_body(message);
    return TRUE;
}

gboolean smew_mime_read(const SmewExtent *text, SmewSpool *spool, GArray *pages, GError **error)
{
    g_autoptr(GPtrArray) boundaries = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) headers = g_string_new(NULL), decoded = g_string_new(NULL);
    g_autoptr(GString) line = g_string_new(NULL);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    Message message = {spool, pages, boundaries, headers, decoded, .place = IN_HEADERS};
    for (gint64 offset = text->start; offset < text->end; offset += BLOCK_BYTES) {
        size_t length = MIN(BLOCK_BYTES, text->end - offset);
        if (!smew_extent_read(text, offset, block, length, error))
            return FALSE;
        for (const char *at = block, *end = block + length; at < end;) {
            const char *line_end = memchr(at, '\n', end - at),
                       *next = line_end ? line_end + 1 : end;
            g_string_append_len(line, at, next - at);
            at = next;
            /* Only quoted text needs its lines whole. */
            if (line_end == NULL && (line->len < BLOCK_BYTES || message.place == IN_QUOTED))
                break;
            if (!take_line(&message, line, error))
                return FALSE;
            if (pages->len > MAX_PAGES)
                return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                                 "The web archive has more than %d pages, which is the limit. Save "
                                 "it as an .xlsx workbook.",
                                 MAX_PAGES);
            g_string_truncate(line, 0);
        }
    }
    return take_line(&message, line, error);
}
