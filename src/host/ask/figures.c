#include "host/ask/figures.h"
#include "base/notes.h"
#include "base/text.h"

#include <math.h>

enum { MAX_FIGURES = 200, FIGURES_NAMED = 8, MAX_FIGURE_BYTES = 60 };

/* "About 1,200" may stand for 1,234, but "100" not for 140. */
#define ROUNDEST_SHARE 0.05

#define GROUP_MARK "[ '’\\x{a0}\\x{202f}\\x{2009}]"
/* Not the number of a list's item, nor the digits in a name such as Q1. */
#define FIGURE                                                                                     \
    "^ *\\d+[.)] (*SKIP)(*FAIL)|[A-Za-z_][0-9]+(*SKIP)(*FAIL)|"                                    \
    "[0-9]{1,3}(?:" GROUP_MARK "[0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?|[0-9]+(?:[.,][0-9]+)*"

static const struct {
    const char *words;
    double scale;
} scales[] = {
    {"[%％]|per ?cent|pro[zc]ent|pour ?cent|por ?ci?ent|p\\.?p\\b|процент", 1e-2},
    {"k\\b|thousand|tausend|tsd|duizend|mil\\b|mille\\b|mila\\b|tys|тыс|千|천", 1e3},
    {"万|萬|만", 1e4},
    {"lakh", 1e5},
    {"mm?\\b|mn\\b|mio|mln|mill?i[oó]n|mill[oó]n|milh|miljoen|млн|миллион|百万", 1e6},
    {"crore", 1e7},
    {"億|亿|억", 1e8},
    {"bn?\\b|billion|bilh|mrd|mld|md\\b|mill?[ij]ard|mil millones|млрд|миллиард", 1e9},
    {"tn?\\b|trill?ion|bill[oó]n|billion|bio\\b|трлн|兆", 1e12},
};

/* One way to read a figure: its value, and how far from it the true one may lie. */
typedef struct {
    double value, slack;
} Reading;

static GArray *numbers_in(const char *text)
{
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
    while (*(text += strcspn(text, "0123456789")) != '\0') {
        char *end = NULL;
        double number = g_ascii_strtod(text, &end);
        g_array_append_val(numbers, number);
        text = end;
    }
    return numbers;
}

/* Fails where the other marks do not part groups of three digits, or of two as in India. */
static gboolean read_figure(const char *figure, char decimal_mark, Reading *reading)
{
    const char *mark = strchr(figure, decimal_mark), *fraction = mark ? mark + 1 : "";
    g_autofree char *whole = g_strndup(figure, mark ? (size_t)(mark - figure) : strlen(figure));
    if (fraction[strspn(fraction, "0123456789")] != '\0' ||
        !g_regex_match_simple("^(\\d+|[1-9]\\d{0,2}(\\D\\d{2,3})*\\D\\d{3})\\z", whole, 0, 0))
        return FALSE;
    g_autoptr(GString) digits = g_string_new(NULL);
    for (const char *at = whole; *at; at++)
        if (g_ascii_isdigit(*at))
            g_string_append_c(digits, *at);
    double unit = pow(10, -(double)strlen(fraction)), round_unit = unit;
    for (size_t i = digits->len; mark == NULL && i-- > 1 && digits->str[i] == '0';)
        round_unit *= 10;
    g_string_append_printf(digits, ".%s", fraction);
    reading->value = g_ascii_strtod(digits->str, NULL);
    reading->slack = MAX(unit / 2, MIN(round_unit / 2, reading->value * ROUNDEST_SHARE));
    return TRUE;
}

static gboolean has_near(const GArray *numbers, const Reading *reading, double scale)
{
    for (guint i = 0; i < numbers->len; i++)
        if (fabs(g_array_index(numbers, double, i) / scale - reading->value) <=
            reading->slack * (1 + 1e-6))
            return TRUE;
    return FALSE;
}

static gboolean has_reading(const GArray *numbers, const Reading *reading, const char *after)
{
    gboolean is_found = has_near(numbers, reading, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(scales) && !is_found; i++) {
        g_autofree char *pattern = g_strdup_printf("^\\h?(%s)", scales[i].words);
        is_found = has_near(numbers, reading, scales[i].scale) &&
                   g_regex_match_simple(pattern, after, G_REGEX_CASELESS, 0);
    }
    return is_found;
}

/* Such as a date, a list with no spaces, or two numbers side by side. */
static gboolean has_each_part(const GArray *numbers, const char *figure)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\D+", figure, 0, 0);
    for (GStrv part = parts; *part; part++)
        if (!has_near(numbers, &(Reading){.value = g_ascii_strtod(*part, NULL)}, 1))
            return FALSE;
    return TRUE;
}

static gboolean is_shown(const char *figure, const char *after, const char *shown,
                         const GArray *numbers)
{
    gboolean is_one_number = FALSE;
    for (const char *mark = ".,"; *mark; mark++) {
        Reading reading;
        if (!read_figure(figure, *mark, &reading))
            continue;
        if (has_reading(numbers, &reading, after))
            return TRUE;
        is_one_number = strchr(figure, ' ') == NULL;
    }
    /* A text cell or the question may have it in just this spelling. */
    g_autofree char *spelled = g_strdup_printf("(?<![\\d.])\\Q%s\\E(?!\\.?\\d)", figure);
    return g_regex_match_simple(spelled, shown, G_REGEX_RAW, 0) ||
           (!is_one_number && has_each_part(numbers, figure));
}

void smew_figures_check(const char *words, const char *shown, json_object *notes)
{
    g_autofree char *text = g_utf8_make_valid(words, -1);
    g_autoptr(GArray) numbers = numbers_in(shown);
    g_autoptr(GPtrArray) missing = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GRegex) figures = g_regex_new(FIGURE, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(figures, text, 0, &match);
    for (int count = 0; g_match_info_matches(match) && count < MAX_FIGURES; count++) {
        int end = 0;
        g_match_info_fetch_pos(match, 0, NULL, &end);
        g_autofree char *figure = g_match_info_fetch(match, 0);
        g_autofree char *after = smew_text_shorten(text + end, MAX_FIGURE_BYTES);
        if (strlen(figure) <= MAX_FIGURE_BYTES && !is_shown(figure, after, shown, numbers) &&
            !g_ptr_array_find_with_equal_func(missing, figure, g_str_equal, NULL))
            g_ptr_array_add(missing, g_steal_pointer(&figure));
        g_match_info_next(match, NULL);
    }
    g_autofree char *list = smew_text_list(missing, FIGURES_NAMED);
    if (missing->len > 0)
        smew_notes_add(notes, "figure_unverified",
                       "The model's words give %s, which no result that it was shown holds. It may "
                       "have worked that out itself, or made it up: go by the rows.",
                       list);
}
