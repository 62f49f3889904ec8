/* keys.h: the reading keys, by which the user overrules a guess. */
#pragma once
#include "sql-worker/read/values/value.h"

typedef enum {
    SMEW_TYPE_TEXT,
    SMEW_TYPE_INTEGER,
    SMEW_TYPE_DOUBLE,
    SMEW_TYPE_DECIMAL,
    SMEW_TYPE_BOOL,
    SMEW_TYPE_DATE,
    SMEW_TYPE_TIMESTAMP,
    SMEW_TYPE_TIMESTAMP_TZ,
    SMEW_TYPE_TIMESTAMP_NS,
    SMEW_TYPE_TIME,
    SMEW_TYPE_INTERVAL,
    SMEW_TYPE_BLOB,
} SmewType;

/* What a type.COLUMN key may say. */
typedef struct {
    const char *names; /* "first|others" */
    SmewSense sense;
    SmewType type;
    gboolean by_values; /* the values choose among the types of that sense */
    guint ways;         /* 0 leaves them open */
} SmewTypeKey;

typedef struct {
    gboolean has_header_row, has_range;
    gint64 header_first, header_last; /* 0: the table has no header */
    gint64 first_row, last_row;       /* of `range`: 0 and G_MAXINT64 when open */
    size_t first_column, end_column;  /* from 0, without the end */
    char separator;                   /* or 0 */
    gboolean fixed_width;             /* the separator is "fixed" */
    char *encoding;                   /* or NULL */
    guint date_order;                 /* a way, or 0 */
    GHashTable *types;                /* a column's name in lower case → const SmewTypeKey */
} SmewKeys;

/* `options` is {key: text}, or NULL. Fails with SMEW_ERROR_INPUT. Clear `keys` either way. */
gboolean smew_keys_read(json_object *options, SmewKeys *keys, GError **error);
void smew_keys_clear(SmewKeys *keys);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SmewKeys, smew_keys_clear)

/* For a source whose cells have no addresses. */
void smew_keys_drop_range(SmewKeys *keys);

/* Borrowed, or NULL. */
const SmewTypeKey *smew_keys_type(const SmewKeys *keys, const char *column);

/* Notes each type key that names none of `columns` (text). Not an error, since one set of keys may
 * serve several tables. */
void smew_keys_note_unused(const SmewKeys *keys, GPtrArray *columns, const char *table,
                           json_object *notes);
