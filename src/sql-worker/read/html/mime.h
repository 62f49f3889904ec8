/* mime.h: the pages of a web archive (MHTML, RFC 2557), which is a MIME message. */
#pragma once
#include "sql-worker/read/spool.h"

typedef struct {
    SmewExtent bytes;
    char *charset, *location; /* from its headers, or NULL */
    gboolean has_table;
} SmewPage;

/* An empty array of SmewPage. */
GArray *smew_pages_new(void);

/* `head` ends with a NUL. */
gboolean smew_mime_starts(const char *head);

/* Decodes each text/html part into `spool`, and adds it to `pages`. */
gboolean smew_mime_read(const SmewExtent *text, SmewSpool *spool, GArray *pages, GError **error);

/* The first group of `pattern` in `text`, in any letter case, or NULL. Owned. */
char *smew_mime_find(const char *pattern, const char *text);
