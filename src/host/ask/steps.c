#include "host/ask/steps.h"
#include "host/gate/gated.h"

/* Each step is also a view of the desk's, so that the gate finds which ones a query reads, and
 * lists them in the order that they need. Gives the text that passed, or NULL. */
static char *gate(SmewDesk *desk, const char *sql, SmewStatement *statement, GPtrArray *read)
{
    g_autoptr(GError) why = NULL;
    return smew_gate_statement(desk->tables, sql, SMEW_POLICY_STRICT, statement, read, &why);
}

char *smew_ask_steps_expand(SmewDesk *desk, const char *sql)
{
    SmewStatement statement = SMEW_STATEMENT_SELECT;
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autofree char *passed =
        json_object_object_length(desk->steps) > 0 ? gate(desk, sql, &statement, read) : NULL;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; passed != NULL && i < read->len; i++) {
        const char *name = ((const SmewTable *)read->pdata[i])->name;
        if (smew_json_text(desk->steps, name) != NULL)
            g_string_append_printf(list, "%s\"%s\" AS (\n%s\n)", list->len ? ",\n" : "", name,
                                   smew_json_text(desk->steps, name));
    }
    if (list->len == 0)
        return g_strdup(sql);
    g_autoptr(GRegex) opening =
        g_regex_new("^(?:\\s|--[^\\n]*|/\\*.*?\\*/)*+WITH\\b(?:\\s+RECURSIVE\\b)?",
                    G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (!g_regex_match(opening, sql, 0, &match) || !g_match_info_fetch_pos(match, 0, NULL, &end))
        return g_strdup_printf("WITH %s\n%s", list->str, sql);
    return g_strdup_printf("%.*s %s,\n%s", end, sql, list->str,
                           sql + end + strspn(sql + end, " \n"));
}

gboolean smew_ask_steps_keep(SmewDesk *desk, const char *name, const char *sql, GError **error)
{
    if (!g_regex_match_simple("^[a-z_][a-z0-9_]{0,62}\\z", name, G_REGEX_RAW, 0))
        return smew_fail(error, SMEW_ERROR_INPUT, "A step's name is a plain word in lower case.");
    g_autoptr(GError) unknown = NULL;
    SmewTable *namesake = smew_tables_find(desk->tables, name, &unknown);
    if (g_str_equal(name, "scope") || (namesake != NULL && !smew_json_text(desk->steps, name)))
        return smew_fail(error, SMEW_ERROR_INPUT, "A table has that name.");

    SmewStatement statement = SMEW_STATEMENT_SELECT;
    g_autoptr(GPtrArray) read = g_ptr_array_new();
    g_autofree char *passed = gate(desk, sql, &statement, read);
    if (passed == NULL || statement != SMEW_STATEMENT_SELECT)
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "A step is one SELECT, and any PIVOT in it lists its values with IN.");
    if (g_ptr_array_find(read, namesake, NULL))
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "It reads the step that it would replace. Give it a new name.");
    if (namesake == NULL)
        g_ptr_array_add(desk->views, g_strdup(name));
    smew_json_set_text(desk->steps, name, g_strstrip(passed));
    smew_tables_add_view(desk->tables, name, passed);
    return TRUE;
}
