/* outline.h: one quick pass over JSON text, for what the engine's reader tells slowly or not at
 * all: where the records lie, what each key holds, and which numbers a double would change. It
 * leaves syntax errors to the engine. */
#pragma once
#include "sql-worker/read/spool.h"

/* What the records hold under one key. */
enum {
    SMEW_HOLDS_TEXT = 1 << 0,
    SMEW_HOLDS_WHOLE = 1 << 1,
    SMEW_HOLDS_FRACTION = 1 << 2,
    SMEW_HOLDS_BOOL = 1 << 3,
    SMEW_HOLDS_OTHER = 1 << 4,         /* a list, an object, or a word such as NaN */
    SMEW_HOLDS_LONG_WHOLE = 1 << 5,    /* at any depth, with more digits than a double has */
    SMEW_HOLDS_LONG_FRACTION = 1 << 6, /* likewise */
};

typedef struct {
    char *name;
    guint holds;
} SmewOutlineKey;

typedef struct {
    gint64 values;         /* how many are at the top */
    gboolean is_array;     /* the first of them is one */
    gint64 longest_record; /* in bytes */
    gboolean is_utf8;
    GPtrArray *list_keys;        /* of each array of objects that only objects hold */
    gint64 list_start, list_end; /* of the last of those */
    GPtrArray *keys;             /* the records' SmewOutlineKeys, in the order of their first use */
    GHashTable *by_name;         /* the same */
    gboolean has_long_number;    /* under a key or not */
    gboolean is_irregular;       /* some record is no object, or some key's name is not exact */
} SmewOutline;

/* Clear `outline` either way. Fails for text that is nested too deeply, or has too many keys. */
gboolean smew_outline_scan(const SmewExtent *text, SmewOutline *outline, GError **error);
void smew_outline_clear(SmewOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewOutline, smew_outline_clear)

/* What the key of this name holds; 0 when there is none. */
guint smew_outline_holds(const SmewOutline *outline, const char *name);
