#include "sql-worker/gate/pivot.h"

#define ENDS_THE_LIST " using group order limit offset union except intersect "

/* The text from `start` to `end` gives way to a list. */
typedef struct {
    const char *start, *end;
} Edit;

static gboolean has_word(const SmewWord *open, const char *choices)
{
    for (const SmewWord *word = open + 1; word->depth > open->depth; word++)
        if (word->depth == open->depth + 1 && smew_word_is(word, choices))
            return TRUE;
    return FALSE;
}

/* The last ON, as any before it belongs to a join. The form PIVOT (… FOR …) has none. */
static const SmewWord *find_on(const SmewWord *pivot)
{
    if (smew_word_is(pivot + 1, " ( ") && has_word(pivot + 1, " for "))
        return NULL;
    const SmewWord *on = NULL;
    for (const SmewWord *word = pivot; word->depth >= pivot->depth; word++) {
        if (word->depth == pivot->depth && smew_word_is(word, " union except intersect "))
            break;
        if (word->depth == pivot->depth && smew_word_is(word, " on "))
            on = word;
    }
    return on;
}

/* Looks at the entry after `before`, and gives the word that ends it. */
static const SmewWord *plan_entry(const SmewWord *before, GArray *edits)
{
    const SmewWord *word = before + 1, *in = NULL;
    for (; word->depth >= before->depth; word++) {
        if (word->depth == before->depth && smew_word_is(word, " ," ENDS_THE_LIST))
            break;
        if (word->depth == before->depth && smew_word_is(word, " in "))
            in = word;
    }
    if (in == NULL)
        g_array_append_vals(edits, &(Edit){word[-1].end, word[-1].end}, 1);
    else if (smew_word_is(in + 1, " ( ") && smew_word_is(in + 2, " select from with "))
        g_array_append_vals(edits, &(Edit){in->start, smew_word_closer(in + 1)->end}, 1);
    return word;
}

static int by_start(gconstpointer a, gconstpointer b)
{
    const char *left = ((const Edit *)a)->start, *right = ((const Edit *)b)->start;
    return (left > right) - (left < right);
}

SmewStandIn smew_pivot_stand_in(const SmewWord *words)
{
    g_autoptr(GArray) edits = g_array_new(FALSE, FALSE, sizeof(Edit));
    for (const SmewWord *word = words; word->depth >= 0; word++) {
        const SmewWord *entry = smew_word_is(word, " pivot pivot_wider ") ? find_on(word) : NULL;
        while (entry != NULL) {
            entry = plan_entry(entry, edits);
            entry = entry->depth == word->depth && smew_word_is(entry, " , ") ? entry : NULL;
        }
    }
    g_array_sort(edits, by_start);

    SmewStandIn stand_in = {.marker = g_uuid_string_random(),
                            .subqueries = g_ptr_array_new_with_free_func(g_free)};
    GString *sql = g_string_new(NULL);
    const char *copied = words->start;
    for (guint i = 0; i < edits->len; i++) {
        const Edit *edit = &g_array_index(edits, Edit, i);
        if (edit->start < copied)
            continue; /* inside a subquery that was taken out */
        g_string_append_len(sql, copied, edit->start - copied);
        g_string_append_printf(sql, " IN ('%s') ", stand_in.marker);
        if (edit->end > edit->start)
            g_ptr_array_add(stand_in.subqueries,
                            g_strndup(edit->start + 2, edit->end - edit->start - 2));
        copied = edit->end;
        stand_in.markers++;
    }
    stand_in.sql = g_string_free(g_string_append(sql, copied), FALSE);
    return stand_in;
}

void smew_stand_in_clear(SmewStandIn *stand_in)
{
    g_free(stand_in->sql);
    g_free(stand_in->marker);
    g_ptr_array_unref(stand_in->subqueries);
}
