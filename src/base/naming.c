#include "base/naming.h"

#include "base/text.h"

#include <fnmatch.h>
#include <string.h>

static const char key_words[] = " id key code no nr num number ref fk pk sk uuid guid sku ";
static const char table_words[] =
    " dim dimension fact tbl table data dataset list master lookup export raw stg info all ";

static gboolean is_listed(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length > 0 && (at = strstr(at + 1, word));)
        if (at[-1] == ' ' && at[length] == ' ')
            return TRUE;
    return FALSE;
}

/* Need not be the true singular, as long as both forms of a word give the same. */
static void make_singular(char *word)
{
    size_t length = strlen(word);
    if (g_str_equal(word, "people"))
        memcpy(word, "person", length);
    else if (length > 4 && g_str_has_suffix(word, "ies"))
        memcpy(word + length - 3, "y", 2);
    else if (length > 3 && g_str_has_suffix(word, "ie"))
        memcpy(word + length - 2, "y", 2);
    else if (g_str_has_suffix(word, "sses") || g_str_has_suffix(word, "ches") ||
             g_str_has_suffix(word, "shes") || g_str_has_suffix(word, "xes") ||
             is_listed(word, " statuses buses campuses heroes "))
        word[length - 2] = '\0';
    else if (length > 2 && word[length - 1] == 's' && word[length - 2] != 's' &&
             !is_listed(word, " status bus campus "))
        word[length - 1] = '\0';
}

GStrv smew_naming_words(const char *name)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(spaced, '_');
        g_string_append_c(spaced, *at);
    }
    g_autofree char *plain = smew_text_identifier(spaced->str);
    GStrv words = g_strsplit(plain, "_", -1);
    for (GStrv word = words; *word; word++)
        make_singular(*word);
    return words;
}

gboolean smew_naming_has(const char *const *words, const char *list)
{
    for (; *words; words++)
        if (is_listed(*words, list))
            return TRUE;
    return FALSE;
}

gboolean smew_naming_is_key(const char *const *column)
{
    guint count = g_strv_length((GStrv)column);
    return count > 0 && (is_listed(column[count - 1], key_words) || g_str_equal(column[0], "id"));
}

/* Whether the column's words, run together, end with these words of the table. */
static gboolean ends_with(const char *const *column, guint column_count, const char *const *table,
                          guint table_count)
{
    char wanted[128] = "", tail[128];
    for (guint i = 0; i < table_count; i++)
        g_strlcat(wanted, table[i], sizeof wanted);
    size_t length = strlen(wanted);
    for (guint first = 0; first < column_count; first++) {
        tail[0] = '\0';
        for (guint i = first; i < column_count; i++)
            g_strlcat(tail, column[i], sizeof tail);
        /* customerid has no break before its key word. */
        if (g_str_has_prefix(tail, wanted) &&
            (tail[length] == '\0' || is_listed(tail + length, key_words)))
            return TRUE;
    }
    return FALSE;
}

guint smew_naming_points_at(const char *const *column, const char *const *table)
{
    guint column_count = g_strv_length((GStrv)column), count = g_strv_length((GStrv)table);
    while (count > 1 &&
           (is_listed(table[count - 1], table_words) || g_ascii_isdigit(*table[count - 1])))
        count--;
    for (guint first = 0; first < count; first++)
        if (ends_with(column, column_count, table + first, count - first))
            return count - first;
    return 0;
}

gboolean smew_naming_fits(const char *name, const char *pattern)
{
    if (*pattern != '*' && *pattern != '?' && *pattern != *name)
        return FALSE;
    if (*pattern == '*' && strpbrk(pattern + 1, "*?") == NULL)
        return g_str_has_suffix(name, pattern + 1);
    return fnmatch(pattern, name, 0) == 0;
}
