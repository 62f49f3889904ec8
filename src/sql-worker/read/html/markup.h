/* markup.h: the tags and text of a page that a browser would show, in their order. */
#pragma once
#include "sql-worker/read/books/book.h"
#include "sql-worker/read/spool.h"

typedef struct {
    /* `attributes` holds each name and its value, which may be NULL, and then NULL. */
    void (*open)(gpointer data, const char *tag, const char *const *attributes);
    void (*close)(gpointer data, const char *tag);
    void (*text)(gpointer data, const char *text, size_t length);
} SmewMarkupCalls;

/* Parses UTF-8 with libxml2, until its end or the book's fault. Tags are in lower case, and each
 * that opens also closes. */
void smew_markup_parse(SmewBook *book, const SmewExtent *text, const SmewMarkupCalls *calls,
                       gpointer data);

/* NULL if it is absent or has no value. */
const char *smew_markup_get(const char *const *attributes, const char *name);
