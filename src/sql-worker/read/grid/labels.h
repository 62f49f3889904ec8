/* labels.h: the words by which a row shows that it is not a record. */
#pragma once
#include "sql-worker/read/values/value.h"

typedef enum {
    SMEW_LABEL_PLAIN,
    SMEW_LABEL_STATISTIC, /* Average, All */
    SMEW_LABEL_PHRASE,    /* Total sales, East total; but also Total Recall */
    SMEW_LABEL_TOTAL,     /* Total, Subtotal, Summe */
} SmewLabel;

/* `words` is trimmed. */
SmewLabel smew_label_of(SmewSpan words);

/* Whether it starts as a footnote does: "Source:", "* provisional", "(12 rows)". */
gboolean smew_label_is_footnote(SmewSpan words);

/* Whether the row, which is not blank, is only a line drawn with dashes or the like. */
gboolean smew_label_is_rule(const SmewCell *cells, size_t count);

/* Cheap enough for every row of a large file. FALSE for nearly all that is not about a total. */
static inline gboolean smew_label_may_be_total(const char *text, size_t length)
{
    if (length < 5)
        return FALSE;
    guint32 start, end;
    memcpy(&start, text, 4);
    memcpy(&end, text + length - 4, 4);
    start |= 0x20202020;
    end |= 0x20202020;
    return !memcmp(&start, "tota", 4) || !memcmp(&start, "sub", 3) || !memcmp(&start, "summ", 4) ||
           !memcmp(&start, "zwis", 4) || !memcmp(&end, "otal", 4) || !memcmp(&end, "tal:", 4);
}
