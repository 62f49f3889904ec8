#include "doors/cli/shell/complete.h"

#include "base/text.h"
#include "base/words.h"
#include "host/app/direct.h"

/* Learning a table's columns means reading it, so past this many only the named ones are read. */
enum { MAX_TABLES_UNNAMED = 12 };

static const char *const keywords[] = {
    "all",    "and",  "as",        "asc",      "between", "by",     "case",      "cast",
    "column", "desc", "describe",  "distinct", "else",    "end",    "exclude",   "explain",
    "filter", "from", "group",     "having",   "ilike",   "in",     "is",        "join",
    "left",   "like", "limit",     "not",      "null",    "offset", "on",        "or",
    "order",  "over", "partition", "pivot",    "qualify", "select", "summarize", "table",
    "then",   "to",   "union",     "using",    "when",    "where",  "with",      NULL,
};

typedef struct {
    char *prefix; /* folded, without its quote */
    gboolean is_quoted;
    GPtrArray *found;
} Search;

const char *smew_complete_word(const char *text)
{
    SmewStatementScan scan = smew_statement_scan(text);
    while (scan.end != NULL)
        scan = smew_statement_scan(scan.end);
    if (scan.open != NULL)
        return *scan.open == '"' ? scan.open : NULL;
    const char *start = text + strlen(text);
    while (start > text && smew_word_is_name_byte(start[-1]))
        start--;
    return start;
}

static gboolean needs_quotes(const char *name, const char *folded)
{
    const char *end = name;
    while (smew_word_is_name_byte(*end))
        end++;
    return *end != '\0' || g_ascii_isdigit(*name) || g_strv_contains(keywords, folded);
}

static void offer_name(Search *search, const char *name)
{
    g_autofree char *folded = g_utf8_strdown(name, -1);
    if (!g_str_has_prefix(folded, search->prefix))
        return;
    g_autofree char *spelt =
        search->is_quoted || needs_quotes(name, folded) ? smew_sql_name(name) : g_strdup(name);
    if (!g_ptr_array_find_with_equal_func(search->found, spelt, g_str_equal, NULL))
        g_ptr_array_add(search->found, g_steal_pointer(&spelt));
}

static void offer_columns(Search *search, SmewCall *call, const char *table)
{
    g_autoptr(json_object) columns = smew_direct_columns(call, table);
    SMEW_JSON_EACH (column, columns)
        offer_name(search, smew_json_text(column, "name"));
}

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS, 0);
}

static void offer_all_columns(Search *search, SmewCall *call, json_object *tables,
                              const char *statement)
{
    gboolean any_is_named = FALSE;
    SMEW_JSON_EACH (table, tables) {
        g_autofree char *name = g_regex_escape_string(smew_json_text(table, "name"), -1);
        g_autofree char *pattern = g_strdup_printf("\\b%s\\b", name);
        if (matches(pattern, statement)) {
            offer_columns(search, call, smew_json_text(table, "name"));
            any_is_named = TRUE;
        }
    }
    if (!any_is_named && smew_json_length(tables) <= MAX_TABLES_UNNAMED)
        SMEW_JSON_EACH (table, tables)
            offer_columns(search, call, smew_json_text(table, "name"));
}

static int compare(gconstpointer a, gconstpointer b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *smew_complete(SmewCall *call, const char *before, const char *word, const char *after)
{
    gboolean is_quoted = *word == '"';
    g_autofree char *prefix = g_utf8_strdown(word + is_quoted, -1);
    g_autofree char *lead = g_strndup(before, word - before);
    g_autofree char *others = g_strconcat(lead, " ", after, NULL);
    Search search = {prefix, is_quoted, g_ptr_array_new_with_free_func(g_free)};
    gboolean is_first = smew_statement_scan(lead).is_blank;
    gboolean wants_table = matches("(\\b(from|join|describe|summarize)|^\\.\\w+)\\s+$", lead);
    gboolean wants_column = g_str_has_suffix(lead, ".");

    g_autoptr(json_object) listing = is_first ? NULL : smew_direct_tables(call, NULL);
    json_object *tables = smew_json_get(listing, "tables");
    if (!wants_table)
        offer_all_columns(&search, call, tables, others);
    SMEW_JSON_EACH (table, wants_column ? NULL : tables)
        offer_name(&search, smew_json_text(table, "name"));

    gboolean wants_keyword = search.found->len == 0 && !wants_table && !wants_column && !is_quoted;
    for (const char *const *keyword = keywords; wants_keyword && *keyword; keyword++)
        if (g_str_has_prefix(*keyword, prefix))
            g_ptr_array_add(search.found, g_ascii_islower(*word) ? g_strdup(*keyword)
                                                                 : g_ascii_strup(*keyword, -1));
    g_ptr_array_sort(search.found, compare);
    return search.found;
}
