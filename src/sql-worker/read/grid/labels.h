/* labels.h: the words by which a row shows that it is not a record. */
#pragma once
#include "sql-worker/read/values/value.h"

typedef enum {
    SMEW_LABEL_PLAIN,
    SMEW_LABEL_BALANCE,   /* Opening balance, Year to date */
    SMEW_LABEL_RESULT,    /* Gross profit */
    SMEW_LABEL_STATISTIC, /* Average, All */
    SMEW_LABEL_PHRASE,    /* Total sales, East total; but also Total Recall */
    SMEW_LABEL_TOTAL,     /* Total, Subtotal, Summe */
} SmewLabel;

/* Call it before the rest, and before any thread that uses them starts. */
void smew_labels_prepare(void);

/* `words` is trimmed. */
SmewLabel smew_label_of(SmewSpan words);

/* Whether it may name an average or a count, as "Class average" does; but so does "Cash count".
 */
gboolean smew_label_may_sum_up(SmewSpan words);

/* Whether both have words, and the same ones. */
gboolean smew_cells_say_the_same(const SmewCell *a, const SmewCell *b);

/* Whether it starts as a footnote does: "Source:", "* provisional", "(12 rows)". */
gboolean smew_label_is_footnote(SmewSpan words);

/* How many spaces, dashes, dots or bullets set the label in: 2 for "- Fruit". A tab is two. */
int smew_label_indent(SmewSpan text);

/* Whether the row, which is not blank, is only a line drawn with dashes or the like. */
gboolean smew_label_is_rule(const SmewCell *cells, size_t count);

enum { SMEW_LABEL_SIEVE_BITS = 14 };

/* Whether a total's label may start, or end, with the four bytes of that hash. */
extern guint8 smew_label_sieves[2][1 << SMEW_LABEL_SIEVE_BITS];

static inline guint32 smew_label_hash(const char *text)
{
    guint32 bytes;
    memcpy(&bytes, text, sizeof bytes);
    return (bytes | 0x20202020) * 0x9E3779B1U >> (32 - SMEW_LABEL_SIEVE_BITS);
}

/* Whether it is a total's label. Cheap enough for every row of a large file, and so blind to some
 * ornaments. */
static inline gboolean smew_label_may_be_total(const char *text, size_t length)
{
    if (length < 4)
        return length == 3 && text[1] == 'u' && (text[0] | 0x20) == 's' && text[2] == 'm';
    return (smew_label_sieves[0][smew_label_hash(text)] |
            smew_label_sieves[1][smew_label_hash(text + length - 4)]) &&
           smew_label_of(smew_span_trim((SmewSpan){text, text + length})) >= SMEW_LABEL_PHRASE;
}
