/* markdown.c: a report as Markdown, with tables in GitHub's form and charts as files beside it. */
#include "report-worker/report.h"

static void put_text(GString *out, const char *text)
{
    for (const char *at = text; *at != '\0'; at++) {
        gboolean is_in_word = at > text && g_ascii_isalnum(at[-1]) && g_ascii_isalnum(at[1]);
        if (*at == '<')
            g_string_append(out, "&lt;");
        else if (strchr("\\`*[]|&~", *at) != NULL || (*at == '_' && !is_in_word))
            g_string_append_c(g_string_append_c(out, '\\'), *at);
        else
            g_string_append_c(out, g_ascii_iscntrl(*at) ? ' ' : *at);
    }
}

/* `before` keeps the text from the start of a line, where more characters have a meaning. */
static void put_line(GString *out, const char *before, const char *text, const char *after)
{
    g_string_append(out, before);
    put_text(out, text);
    g_string_append(out, after);
}

static void put_warnings(GString *out, const SmewShown *shown)
{
    g_autoptr(GPtrArray) warnings = smew_shown_warnings(shown);
    for (guint i = 0; i < warnings->len; i++)
        put_line(out, "> **Warning** ", warnings->pdata[i], "\n\n");
}

static void put_query(GString *out, const SmewShown *shown)
{
    g_autoptr(GString) fence = g_string_new("```");
    while (strstr(shown->block->sql, fence->str) != NULL)
        g_string_append(fence, "```");
    g_string_append_printf(
        out, "<details><summary>Query %s</summary>\n\n%ssql\n%s\n%s\n\n</details>\n\n",
        shown->block->name, fence->str, shown->block->sql, fence->str);
}

static void put_table(GString *out, const SmewShown *shown)
{
    for (size_t i = 0; i < shown->width; i++)
        put_line(out, "| ", shown->columns[i].name, " ");
    g_string_append(out, "|\n");
    for (size_t i = 0; i < shown->width; i++)
        g_string_append(out, shown->columns[i].is_number ? "| ---: " : "| --- ");
    g_string_append(out, "|\n");
    for (size_t row = 0; row < smew_json_length(shown->rows); row++) {
        for (size_t i = 0; i < shown->width; i++) {
            g_autofree char *value = smew_shown_value(shown, row, i);
            put_line(out, "| ", value, " ");
        }
        g_string_append(out, "|\n");
    }
    g_autofree char *extent = smew_shown_extent(shown);
    g_string_append_printf(out, extent ? "\n%s\n\n" : "\n%s", extent ? extent : "");
}

static void put_figure(GString *out, const SmewShown *shown)
{
    if (shown->title != NULL && *g_strstrip(shown->title) != '\0')
        put_line(out, "**", shown->title, "**\n\n");
    if (shown->figure->chart_file != NULL) {
        g_autofree char *address = g_uri_escape_string(shown->figure->chart_file, NULL, TRUE);
        put_line(out, "![", shown->title ? shown->title : shown->block->name, "](");
        g_string_append_printf(out, "%s)\n\n", address);
    } else {
        put_table(out, shown);
    }
    put_warnings(out, shown);
    put_query(out, shown);
}

/* The renderer copies a block of HTML as it is, and indents it in a list. */
static void place(const SmewShown *shown)
{
    g_autoptr(GString) text = g_string_new(NULL);
    gboolean is_hidden = shown->block->shows == SMEW_SHOWS_NOTHING;
    if (!is_hidden)
        put_figure(text, shown);
    else if (shown->first_quote != NULL)
        put_warnings(text, shown);
    if (text->len > 0) {
        cmark_node *node = cmark_node_new(CMARK_NODE_HTML_BLOCK);
        cmark_node_set_literal(node, g_strchomp(text->str));
        cmark_node_insert_after(is_hidden ? shown->first_quote : shown->node, node);
        /* A tight list has no blank line after </details>, so the next text would be HTML too. */
        for (cmark_node *outer = node; outer != NULL; outer = cmark_node_parent(outer))
            cmark_node_set_list_tight(outer, FALSE);
    }
    cmark_node_free(shown->node);
}

static void put_foot(GString *out, const SmewReport *report)
{
    put_line(out, "\n---\n\nRead by smew " SMEW_VERSION " at ", report->job->made_at, ".\n\n");
    json_object_object_foreach (report->job->params, name, value) {
        put_line(out, "- Parameter ", name, ": ");
        put_line(out, "", value ? json_object_get_string(value) : "–", "\n");
    }
    json_object_object_foreach (report->job->sources, file, changed) {
        put_line(out, "- File ", file, ", changed ");
        put_line(out, "", changed ? json_object_get_string(changed) : "", "\n");
    }
    g_autoptr(GPtrArray) remarks = smew_report_remarks(report);
    for (guint i = 0; i < remarks->len; i++)
        put_line(out, "- Note: ", remarks->pdata[i], "\n");
    g_string_append_c(out, '\n');
    SMEW_EACH_SHOWN (shown, report) {
        if (shown->block->shows != SMEW_SHOWS_NOTHING)
            continue;
        if (shown->first_quote == NULL)
            put_warnings(out, shown);
        put_query(out, shown);
    }
    g_string_truncate(out, out->len - 1);
}

GString *smew_report_markdown(SmewReport *report)
{
    GString *out = g_string_new(NULL);
    if (report->title != NULL)
        put_line(out, "# ", report->title, "\n\n");
    if (report->description != NULL && *g_strstrip(report->description) != '\0')
        put_line(out, "*", report->description, "*\n\n");
    SMEW_EACH_SHOWN (shown, report)
        place(shown);
    g_autofree char *body = cmark_render_commonmark(report->document->root, CMARK_OPT_DEFAULT, 0);
    put_foot(g_string_append(out, body), report);
    return out;
}
