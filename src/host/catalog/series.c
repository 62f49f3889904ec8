#include "host/catalog/series.h"

#include "base/naming.h"
#include "base/text.h"

#define MONTHS                                                                                     \
    " jan january feb february mar march apr april may jun june jul july aug august sep sept "     \
    "september oct october nov november dec december "
#define COUNTERS " part chunk batch page shard split q quarter h w wk week month fy of t "
#define VERSIONS                                                                                   \
    " v ver version rev revision copy draft final backup bak old new kopie copie copia "

static gboolean is_in(const char *word, const char *list)
{
    return smew_naming_has((const char *[]){word, NULL}, list);
}

/* The runs of digits, and of letters, in the stem. */
static GStrv cut_words(const char *stem)
{
    g_autofree char *name = smew_text_identifier(stem);
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (const char *c = name; *c != '\0'; c++) {
        if (c > name && *c != '_' && c[-1] != '_' &&
            !g_ascii_isdigit(*c) != !g_ascii_isdigit(c[-1]))
            g_string_append_c(spaced, '_');
        g_string_append_c(spaced, *c);
    }
    return g_strsplit(spaced->str, "_", -1);
}

static gboolean varies(char *const *word)
{
    return g_ascii_isdigit(**word) || is_in(*word, MONTHS) ||
           (word[1] != NULL && g_ascii_isdigit(*word[1]) && is_in(*word, COUNTERS));
}

char *smew_series_base(const SmewFound *found)
{
    g_auto(GStrv) words = cut_words(found->stem);
    GString *base = g_string_new(NULL);
    /* Spark puts a random id after the part number. */
    gboolean is_spark = g_pattern_match_simple("part-0*-*", found->stem);
    for (char **word = words; *word != NULL && !is_spark; word++)
        if (!varies(word))
            g_string_append(g_string_append(base, base->len ? "_" : ""), *word);
    return g_string_free(base, FALSE);
}

/* "report (2)", "report[2]" and "report_v2"; and, beside "report", "report 2" and "report-2". */
static gboolean is_copy(const SmewFound *found, const char *const *words)
{
    for (const char *const *word = words; *word != NULL; word++)
        if (is_in(*word, " copy kopie copie copia ") ||
            (word[1] != NULL && g_ascii_isdigit(*word[1]) && strlen(word[1]) <= 2 &&
             is_in(*word, VERSIONS)))
            return TRUE;
    const char *stem = found->stem, *end = stem + strlen(stem);
    gboolean is_bracketed = end > stem && strchr(")]", end[-1]) != NULL;
    const char *number = end -= is_bracketed;
    while (number > stem && g_ascii_isdigit(number[-1]))
        number--;
    if (number == stem || number == end)
        return FALSE;
    if (is_bracketed)
        return end - number <= 3 && strchr("([", number[-1]) != NULL;
    if (end - number > 2 || strchr(" -", number[-1]) == NULL)
        return FALSE;
    const char *file = strrchr(found->place, '/') + 1;
    g_autofree char *original =
        g_strdup_printf("%.*s%s", (int)(file - found->place + (number - 1 - stem)), found->place,
                        file + MIN(strlen(file), strlen(stem)));
    return g_file_test(original, G_FILE_TEST_EXISTS);
}

static char *unescape(const char *text)
{
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    return g_utf8_make_valid(plain ? plain : text, -1);
}

/* Gives the folder above the key=value ones, or NULL if there are none. */
static char *take_partitions(SmewFound *found)
{
    g_autofree char *root = g_path_get_dirname(found->place);
    g_auto(GStrv) folders = g_strsplit(found->label, "/", -1);
    guint file = g_strv_length(folders) - 1, first = file;
    for (; first > 0 && strchr(folders[first - 1] + 1, '=') != NULL; first--)
        *strrchr(root, '/') = '\0';
    if (first == file)
        return NULL;
    json_object_put(found->partition);
    found->partition = json_object_new_object();
    for (guint i = first; i < file; i++) {
        g_auto(GStrv) pair = g_strsplit(folders[i], "=", 2);
        g_autofree char *key = unescape(pair[0]), *value = unescape(pair[1]);
        gboolean is_null =
            g_str_equal(value, "__HIVE_DEFAULT_PARTITION__") || g_str_equal(value, "NULL");
        smew_json_set_text(found->partition, key, is_null ? NULL : value);
    }
    return g_steal_pointer(&root);
}

static char *name_of_folder(const char *folder)
{
    g_autofree char *last = g_filename_display_basename(folder);
    return smew_text_identifier(last);
}

char *smew_series_key(SmewFound *found, char **name)
{
    /* One reader takes both kinds of separated text. */
    const char *kind = g_str_equal(found->format->kind, "tsv") ? "csv" : found->format->kind;
    if (is_in(kind, " sqlite duckdb "))
        return NULL;
    g_auto(GStrv) words = cut_words(found->stem);
    if (is_copy(found, (const char *const *)words))
        return NULL;
    g_autofree char *root = take_partitions(found);
    if (root != NULL) {
        *name = name_of_folder(root);
        return g_strjoin("\n", root, kind, NULL);
    }
    char **word = words;
    while (*word != NULL && !varies(word))
        word++;
    if (*word == NULL)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(found->place);
    g_autofree char *base = smew_series_base(found);
    *name = *base != '\0' ? g_strdup(base) : name_of_folder(folder);
    return g_strjoin("\n", folder, kind, base, NULL);
}
