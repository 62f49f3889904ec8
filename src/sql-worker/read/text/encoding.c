#include "sql-worker/read/text/encoding.h"

#include "sql-worker/modules/charset.h"
#include "sql-worker/read/module.h"
#include <string.h>

enum { FIRST_LINE_BYTES = 8192, BLOCK_BYTES = 32 << 10, JUDGED_BLOCKS = 8 };

const char *smew_encoding_take_mark(SmewExtent *text)
{
    static const struct {
        const char *bytes, *encoding;
        size_t length;
    } marks[] = {
        {"\xef\xbb\xbf", "UTF-8", 3},    {"\xff\xfe\0\0", "UTF-32LE", 4},
        {"\0\0\xfe\xff", "UTF-32BE", 4}, {"\xff\xfe", "UTF-16LE", 2},
        {"\xfe\xff", "UTF-16BE", 2},
    };
    char head[FIRST_LINE_BYTES];
    size_t length = MIN(text->end - text->start, FIRST_LINE_BYTES);
    if (!smew_extent_read(text, text->start, head, length, NULL))
        return NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        if (length >= marks[i].length && memcmp(head, marks[i].bytes, marks[i].length) == 0) {
            text->start += (gint64)marks[i].length;
            return marks[i].encoding;
        }
    }
    /* uchardet knows UTF-16 only by its mark. A first line of wide characters is one too. */
    for (size_t i = 0; i + 1 < length; i += 2)
        if ((memcmp(head + i, "\n\0", 2) == 0 || memcmp(head + i, "\0\n", 2) == 0) &&
            memchr(head, '\0', i) != NULL)
            return head[i] ? "UTF-16LE" : "UTF-16BE";
    return NULL;
}

const char *smew_encoding_meant(const char *name)
{
    /* As browsers read them. Strict Shift JIS, for one, has a yen sign for its backslash. */
    static const char *const supersets[][2] = {
        {"ISO-8859-1", "Windows-1252"}, {"ISO-8859-9", "Windows-1254"},
        {"SHIFT_JIS", "CP932"},         {"EUC-KR", "CP949"},
        {"GB2312", "GB18030"},          {"TIS-620", "CP874"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(supersets); i++)
        if (g_ascii_strcasecmp(name, supersets[i][0]) == 0)
            return supersets[i][1];
    return name;
}

char *smew_encoding_guess(const SmewExtent *text, GError **error)
{
    const SmewCharsetModule *library = smew_module_load("smew-charset.so", error);
    if (library == NULL)
        return NULL;
    uchardet_t detector = library->open();
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    gboolean read = TRUE;
    /* The library is slow, and learns nothing from ASCII. */
    for (gint64 at = text->start, judged = 0; read && at < text->end && judged < JUDGED_BLOCKS;) {
        size_t length = MIN(BLOCK_BYTES, text->end - at), plain = 0;
        read = smew_extent_read(text, at, block, length, error);
        while (read && plain < length && (guchar)block[plain] < 0x80)
            plain++;
        if (read && plain < length) {
            library->feed(detector, block, length);
            judged++;
        }
        at += (gint64)length;
    }
    library->end(detector);
    /* Nothing is saved in these any more, but a few Western accents are often taken for them. */
    static const char *const obsolete[] = {"MAC-CENTRALEUROPE", "IBM852",      "ISO-8859-3",
                                           "ISO-8859-4",        "ISO-8859-10", NULL};
    const char *named = library->name(detector);
    g_autofree char *name =
        g_strdup(g_strv_contains(obsolete, named) ? "Windows-1252" : smew_encoding_meant(named));
    library->close(detector);
    if (read && *name == '\0')
        smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                  "It is not UTF-8, and its text does not tell its encoding. Name that with a "
                  "reading key, such as encoding=windows-1252.");
    return read && *name != '\0' ? g_steal_pointer(&name) : NULL;
}
