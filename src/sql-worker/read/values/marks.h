/* marks.h: what stands beside a figure, or in its place. One cell seldom tells what a mark means:
 * B is a billion, a flag or a flat. So these say what it may be, and its column decides. */
#pragma once
#include "sql-worker/read/values/span.h"

enum {
    SMEW_TAG_SIGN = 1 << 0,         /* 12*, 12¹, 12 (p) */
    SMEW_TAG_LETTER = 1 << 1,       /* 12 p, 12 ep */
    SMEW_TAG_PART = 1 << 2,         /* with another: 12C or 12 a, as seats and houses go */
    SMEW_TAG_SIZE = 1 << 3,         /* 12K, 12 million, 12 Mio. */
    SMEW_TAG_SIZE_CAPITAL = 1 << 4, /* 12M, 12B */
    SMEW_TAG_SIZE_OR_FLAG = 1 << 5, /* 12 M, 12 b */
    SMEW_TAG_SIZE_OR_UNIT = 1 << 6, /* 12m, 12 t, 12 K */
    SMEW_TAG_LAKH = 1 << 7,         /* beside which Cr is a crore */
    SMEW_TAG_CREDIT = 1 << 8,
    SMEW_TAG_DEBIT = 1 << 9,
    SMEW_TAG_CREDIT_LETTER = 1 << 10, /* C, and H for Haben */
    SMEW_TAG_DEBIT_LETTER = 1 << 11,  /* D, and S for Soll */
    SMEW_TAGS_OF_SIZES = SMEW_TAG_SIZE | SMEW_TAG_SIZE_CAPITAL | SMEW_TAG_SIZE_OR_FLAG |
                         SMEW_TAG_SIZE_OR_UNIT | SMEW_TAG_LAKH,
};

/* A mark beside a figure. */
typedef struct {
    const char *text; /* borrowed from the cell */
    guint16 kind;     /* 0 for none */
    guint8 length;
    guint8 power; /* of ten, if it is a size */
} SmewTag;

/* `word` is not empty; it stands `before` the digits or after, and is `joined` to them or not. */
gboolean smew_tag_read(SmewSpan word, gboolean before, gboolean joined, SmewTag *tag);

/* A mark in place of a figure. */
typedef enum {
    SMEW_MARKER_NONE,
    SMEW_MARKER_SIGN, /* a colon, (D), <5: no name is spelled so */
    SMEW_MARKER_WORD, /* any few words */
} SmewMarker;

enum { SMEW_MARKER_MAX_BYTES = 31 };

/* `text` is trimmed, and not empty. */
SmewMarker smew_marker_of(SmewSpan text);

/* Whether it often marks a missing figure, or starts with a denial. Evidence, and no condition. */
gboolean smew_marker_is_usual(SmewSpan text);

/* Whether, among figures, it is far more often a marker than a column's name or unit. */
gboolean smew_marker_is_evident(SmewSpan text);
