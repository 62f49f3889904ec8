#include "host/query/hints.h"

#include "base/text.h"

enum { NEAREST_NAMED = 6 };

static char *unknown_column(const char *message)
{
    g_autoptr(GRegex) words =
        g_regex_new("^Binder Error: .*?(?|Referenced column \"?(.+?)\"? (?:was )?not found|column "
                    "named \"(.+?)\""
                    "|Column \"(.+?)\" (?:in \\w+ list not found|does not exist))",
                    0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(words, message, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void name_nearest(const SmewSession *session, const char *wanted, GString *message)
{
    const GPtrArray *tables = smew_session_tables(session);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GHashTable) owners = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < tables->len; i++) {
        SMEW_JSON_EACH (column,
                        smew_json_get(smew_session_facts(session, tables->pdata[i]), "columns")) {
            g_ptr_array_add(names, (gpointer)smew_json_text(column, "name"));
            g_hash_table_insert(owners, names->pdata[names->len - 1], tables->pdata[i]);
        }
    }
    if (names->len == 0)
        return;
    g_autoptr(GPtrArray) nearest = smew_text_nearest(wanted, names, NEAREST_NAMED);
    for (guint i = 0; i < nearest->len; i++) {
        const SmewTable *owner = g_hash_table_lookup(owners, nearest->pdata[i]);
        g_autofree char *name = smew_sql_name(nearest->pdata[i]);
        g_string_append_printf(message, "%s%s.%s",
                               i ? ", " : "\nThe nearest columns are: ", owner->name, name);
    }
    g_string_append_c(message, '.');
}

void smew_hints_add(const SmewSession *session, GError **error)
{
    if (error == NULL || !g_error_matches(*error, SMEW_ERROR, SMEW_ERROR_QUERY_FAILED))
        return;
    GString *message = g_string_new((*error)->message);
    g_autofree char *wanted = unknown_column(message->str);
    if (wanted != NULL) {
        g_autofree char *as_name = smew_sql_name(wanted), *as_text = smew_sql_text(wanted);
        const char *quoted_line = strstr(message->str, "\nLINE ");
        gboolean was_quoted = quoted_line != NULL && strstr(quoted_line, as_name) != NULL;
        name_nearest(session, wanted, message);
        if (was_quoted)
            g_string_append_printf(
                message, "\nDouble quotes name a column. If you meant the text, write %s.",
                as_text);
    } else if (g_regex_match_simple("^Binder Error: column .* must appear in the GROUP BY",
                                    message->str, 0, 0)) {
        g_string_append(message,
                        "\nGROUP BY ALL groups by every column that is not aggregated. For its "
                        "value in the row with the largest x, use arg_max(column, x).");
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(message, FALSE);
}
