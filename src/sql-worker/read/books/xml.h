/* xml.h: a pull scanner for the UTF-8 XML of workbooks, several times as fast as a general parser.
 * It holds one window of the stream, drops namespace prefixes, and expands no declared entity.
 *
 *     SMEW_XML_EACH(xml) {                  every tag under the current one, at any depth
 *         if (smew_xml_is(xml, "t"))
 *             smew_xml_text(xml, out);      consumes that element
 *     }
 *
 * Failures go to the book's fault, and end every loop. */
#pragma once
#include "sql-worker/read/books/archive.h"

enum { SMEW_XML_MAX_ATTRIBUTES = 48 };

/* Raw bytes of the window, valid until the scanner moves. `at` is NULL for none. */
typedef struct {
    const char *at;
    size_t length;
} SmewXmlBytes;

typedef struct {
    SmewXmlBytes name, value;
} SmewXmlAttribute;

typedef struct {
    /* The last start tag. */
    SmewXmlBytes name;
    SmewXmlAttribute attributes[SMEW_XML_MAX_ATTRIBUTES];
    size_t attribute_count;
    gint64 depth; /* how many elements are open */

    SmewBook *book;
    SmewPart *part; /* NULL when the file itself is the XML */
    char *source;   /* its name, for messages */
    char *window;
    const char *at, *end; /* *end is NUL */
    size_t capacity;
    gint64 consumed;
    gboolean closes_itself, drained, reports_progress;
} SmewXml;

/* A part of the book's archive or, with a NULL `name`, the file itself. Never NULL. */
SmewXml *smew_xml_open(SmewBook *book, const char *name);
void smew_xml_free(SmewXml *xml);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SmewXml, smew_xml_free)

/* Moves to the next start tag inside the element that is open at `depth`; FALSE once that ends.
 * The text on the way is appended to `text`, which may be NULL. */
gboolean smew_xml_next(SmewXml *xml, gint64 depth, GString *text);

#define SMEW_XML_EACH(xml)                                                                         \
    for (gint64 smew_xml_depth = (xml)->depth; smew_xml_next(xml, smew_xml_depth, NULL);)

/* Consumes the current element, and appends all its text to `text`, which may be NULL. */
static inline void smew_xml_text(SmewXml *xml, GString *text)
{
    for (gint64 depth = xml->depth; smew_xml_next(xml, depth, text);)
        continue;
}

/* A short cut for nine cells in ten. If all that the current element holds is <v>, a plain number
 * and </v>, consumes the element and gives the number. Otherwise nothing moves. */
SmewXmlBytes smew_xml_take_number(SmewXml *xml);

static inline gboolean smew_xml_equals(SmewXmlBytes bytes, const char *text)
{
    return bytes.length == strlen(text) && bytes.at && memcmp(bytes.at, text, strlen(text)) == 0;
}

static inline gboolean smew_xml_is(const SmewXml *xml, const char *name)
{
    return smew_xml_equals(xml->name, name);
}

static inline SmewXmlBytes smew_xml_get(const SmewXml *xml, const char *name)
{
    for (size_t i = 0; i < xml->attribute_count; i++)
        if (smew_xml_equals(xml->attributes[i].name, name))
            return xml->attributes[i].value;
    return (SmewXmlBytes){0};
}

/* An attribute with its references expanded, owned by the caller; NULL if it is absent. */
char *smew_xml_dup(SmewXml *xml, const char *name);

/* A whole number that is not negative, capped at 10^15; `fallback` for anything else. */
gint64 smew_xml_count(SmewXmlBytes bytes, gint64 fallback);

/* Whether an attribute is "1" or "true". */
gboolean smew_xml_flag(const SmewXml *xml, const char *name);
