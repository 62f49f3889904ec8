/* shape.h: what the values at one place in the records hold, as a tree. One thread learns it from
 * text. After that any number of threads may check more text against it, and fail at what is new.
 */
#pragma once
#include "sql-worker/read/json/tokens.h"

enum {
    SMEW_HOLDS_BOOL = 1 << 0,
    SMEW_HOLDS_LIST = 1 << 1,
    SMEW_HOLDS_OBJECT = 1 << 2,
    SMEW_HOLDS_TEXT = 1 << 3,
    SMEW_HOLDS_DATE = 1 << 4,
    SMEW_HOLDS_TIMESTAMP = 1 << 5,
    SMEW_HOLDS_ZONED = 1 << 6,
    SMEW_HOLDS_TIME = 1 << 7,
    SMEW_HOLDS_MISSING = 1 << 8, /* a string such as N/A */
    SMEW_HOLDS_WHOLE = 1 << 9,
    SMEW_HOLDS_LONG_WHOLE = 1 << 10, /* a DOUBLE would round it */
    SMEW_HOLDS_HUGE_WHOLE = 1 << 11, /* it is past a BIGINT */
    SMEW_HOLDS_AMOUNT = 1 << 12,     /* a short fraction */
    SMEW_HOLDS_FINE_AMOUNT = 1 << 13,
    SMEW_HOLDS_REAL = 1 << 14,
    SMEW_HOLDS_LONG_FRACTION = 1 << 15, /* a DOUBLE would round it */

    SMEW_HOLDS_NESTED = SMEW_HOLDS_LIST | SMEW_HOLDS_OBJECT,
    SMEW_HOLDS_STRINGS = SMEW_HOLDS_WHOLE - SMEW_HOLDS_TEXT,
    SMEW_HOLDS_NUMBERS = 2 * SMEW_HOLDS_LONG_FRACTION - SMEW_HOLDS_WHOLE,
};

typedef struct SmewJsonShape SmewJsonShape;

/* A key of objects. */
typedef struct {
    char *name;
    guint index; /* in the order of first use */
    SmewJsonShape *shape;
} SmewJsonKey;

/* A key as it is written. Objects mostly repeat their order of keys, which spares the look-up. */
typedef struct SmewSpelling {
    SmewSpan text; /* with its quotes; 16 bytes can be read from its start */
    const SmewJsonKey *member;
    struct SmewSpelling *next;
} SmewSpelling;

struct SmewJsonShape {
    guint holds;
    SmewJsonShape *items;  /* of its lists, or NULL */
    SmewJsonShape *values; /* of its objects when they are maps, whose keys are data; else NULL */
    GPtrArray *members;
    GHashTable *by_name, *spellings;
    SmewSpelling *first;
};

typedef struct {
    GPtrArray *pool; /* which owns the shapes, while they are learnt; NULL when checking */
    SmewJsonFault fault;
    const char *checked_end; /* of the text, if all of it has been checked before */
} SmewJsonWalk;

/* An owner for shapes. */
GPtrArray *smew_json_shape_pool(void);
SmewJsonShape *smew_json_shape_new(GPtrArray *pool);

/* Takes the value at `at`, inside `depth` brackets. With no shape, it only checks the syntax. */
char *smew_json_shape_take(SmewJsonWalk *walk, SmewJsonShape *shape, char *at, int depth);

/* Learns or checks that `shape` holds these kinds. */
static inline gboolean smew_json_shape_see(SmewJsonWalk *walk, SmewJsonShape *shape, guint holds)
{
    if (walk->pool != NULL)
        shape->holds |= holds;
    return (shape->holds & holds) == holds;
}

/* Takes the key at `*at`. A new one is learnt with no shape. NULL at a fault. */
SmewSpelling *smew_json_shape_look_up(SmewJsonWalk *walk, SmewJsonShape *shape, char **at);

static inline gboolean smew_spelling_is_at(const SmewSpelling *spelling, const char *at)
{
    size_t length = spelling->text.end - spelling->text.at;
#ifdef __SSE2__
    if (length <= 16) {
        __m128i same = _mm_cmpeq_epi8(_mm_loadu_si128((const __m128i *)at),
                                      _mm_loadu_si128((const __m128i *)spelling->text.at));
        return (~(guint)_mm_movemask_epi8(same) & ((1U << length) - 1)) == 0;
    }
#endif
    return strncmp(at, spelling->text.at, length) == 0;
}

/* Takes a key and its colon. `*last` is the object's key before it, or NULL, and becomes this. */
static inline char *smew_json_shape_take_key(SmewJsonWalk *walk, SmewJsonShape *shape, char *at,
                                             SmewSpelling **last)
{
    SmewSpelling **expected = *last ? &(*last)->next : &shape->first;
    if (G_LIKELY(*expected != NULL && smew_spelling_is_at(*expected, at))) {
        *last = *expected;
        at += (*last)->text.end - (*last)->text.at;
    } else if ((*last = smew_json_shape_look_up(walk, shape, &at)) == NULL) {
        return NULL;
    } else if (walk->pool != NULL) {
        *expected = *last;
    }
    at = smew_token_skip_space(at);
    return *at == ':' ? smew_token_skip_space(at + 1)
                      : smew_token_fail(&walk->fault, at, "a colon must follow a key");
}

/* After a value, takes a comma, or else stops at `close` and sets `is_end`. */
static inline char *smew_json_shape_take_comma(SmewJsonWalk *walk, char *at, char close,
                                               gboolean *is_end)
{
    at = smew_token_skip_space(at);
    *is_end = *at == close;
    if (*at == ',')
        return smew_token_skip_space(at + 1);
    return *is_end ? at
                   : smew_token_fail(&walk->fault, at, "a comma or a closing bracket is missing");
}

/* SQL that turns `column`, JSON text of this shape, into lists, STRUCTs and MAPs. Owned. */
char *smew_json_shape_cast(const SmewJsonShape *shape, const char *column);

/* Whether a fraction inside it has more digits than its type keeps. */
gboolean smew_json_shape_rounds(const SmewJsonShape *shape);
