#include "report-worker/prose.h"

#include "base/text.h"

enum { COLUMNS_LISTED = 12 };

static char *parameter_value(const SmewReport *report, const char *name, GError **error)
{
    json_object *value = NULL;
    if (!json_object_object_get_ex(report->job->params, name, &value))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "There is no parameter %s.", name);
    return g_strdup(value ? json_object_get_string(value) : "");
}

static char *column_value(const SmewShown *shown, const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < shown->width; i++) {
        if (g_ascii_strcasecmp(shown->columns[i].name, name) == 0)
            return smew_json_at(smew_json_at(shown->rows, 0), i) ? smew_shown_value(shown, 0, i)
                                                                 : g_strdup("–");
        g_ptr_array_add(names, (gpointer)shown->columns[i].name);
    }
    g_autofree char *listed = smew_text_list(names, COLUMNS_LISTED);
    return smew_fail_null(error, SMEW_ERROR_INPUT, "The block %s has no column %s. It has: %s.",
                          shown->block->name, name, listed);
}

static cmark_node *outermost(cmark_node *node)
{
    while (cmark_node_parent(cmark_node_parent(node)) != NULL)
        node = cmark_node_parent(node);
    return node;
}

static char *value_of(const SmewReport *report, char *reference, cmark_node *place, GError **error)
{
    if (*reference == '$')
        return parameter_value(report, reference + 1, error);
    g_auto(GStrv) parts = g_strsplit(reference, ".", 2);
    SMEW_EACH_SHOWN (shown, report) {
        if (g_strv_length(parts) != 2 || g_ascii_strcasecmp(shown->block->name, parts[0]) != 0)
            continue;
        if (shown->first_quote == NULL && place != NULL)
            shown->first_quote = outermost(place);
        return column_value(shown, parts[1], error);
    }
    return smew_fail_null(error, SMEW_ERROR_INPUT,
                          "{{%.80s}} names no block. Write {{block.column}} or {{$parameter}}, or "
                          "put the braces in backticks.",
                          reference);
}

/* A value is never searched for braces of its own. `place` is the node of `text`, or NULL. */
static char *fill(const SmewReport *report, const char *text, cmark_node *place, GError **error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    for (const char *open, *close; (open = strstr(text, "{{")) && (close = strstr(open, "}}"));) {
        g_autofree char *reference = g_strstrip(g_strndup(open + 2, close - open - 2));
        g_autofree char *value = value_of(report, reference, place, error);
        if (value == NULL)
            return NULL;
        g_string_append_len(out, text, open - text);
        g_string_append(out, g_strdelimit(value, "\r\n", ' '));
        text = close + 2;
    }
    return g_strconcat(out->str, text, NULL);
}

static gboolean fill_title(const SmewReport *report, const char *text, gint64 line, char **filled,
                           GError **error)
{
    if (text == NULL || (*filled = fill(report, text, NULL, error)) != NULL)
        return TRUE;
    g_prefix_error(error, "Line %" G_GINT64_FORMAT ": ", line);
    return FALSE;
}

static gboolean fill_text(const SmewReport *report, cmark_node *node, int line, GError **error)
{
    g_autofree char *filled = fill(report, cmark_node_get_literal(node), node, error);
    if (filled == NULL)
        g_prefix_error(error, "Line %d: ", line);
    return filled != NULL && cmark_node_set_literal(node, filled);
}

/* Gives the node of the text; NULL for a comment, which is dropped. */
static cmark_node *show_as_text(cmark_node *html)
{
    g_autofree char *source = g_strchomp(g_strdup(cmark_node_get_literal(html)));
    if (g_str_has_prefix(source, "<!--") && g_str_has_suffix(source, "-->"))
        return cmark_node_free(html), NULL;
    cmark_node *text = NULL;
    if (cmark_node_get_type(html) == CMARK_NODE_HTML_BLOCK)
        cmark_node_append_child(smew_node_exchange(html, CMARK_NODE_PARAGRAPH),
                                text = cmark_node_new(CMARK_NODE_TEXT));
    else
        text = smew_node_exchange(html, CMARK_NODE_TEXT);
    cmark_node_set_literal(text, g_strdelimit(source, "\r\n", ' '));
    return text;
}

static void keep_only_words(cmark_node *node)
{
    for (cmark_node *child; (child = cmark_node_first_child(node)) != NULL;)
        if (!cmark_node_insert_before(node, child))
            break;
    cmark_node_free(node);
}

static gboolean is_plain_link(cmark_node *link)
{
    return g_regex_match_simple("^(https?://|mailto:)", cmark_node_get_url(link),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void take_heading_as_title(SmewReport *report)
{
    cmark_node *first = cmark_node_first_child(report->document->root);
    if (first == NULL || cmark_node_get_heading_level(first) != 1)
        return;
    report->title = g_strstrip(cmark_render_plaintext(first, CMARK_OPT_NOBREAKS, 0));
    SMEW_EACH_SHOWN (shown, report)
        shown->first_quote = shown->first_quote == first ? NULL : shown->first_quote;
    cmark_node_free(first);
}

gboolean smew_prose_fill(SmewReport *report, GError **error)
{
    g_autoptr(GPtrArray) nodes = smew_document_nodes(report->document);
    int line = 1;
    for (guint i = 0; i < nodes->len; i++) {
        cmark_node *node = nodes->pdata[i];
        cmark_node_type type = cmark_node_get_type(node);
        line = MAX(line, cmark_node_get_start_line(node));
        if (type == CMARK_NODE_IMAGE || (type == CMARK_NODE_LINK && !is_plain_link(node)))
            keep_only_words(node);
        cmark_node *text = type == CMARK_NODE_HTML_BLOCK || type == CMARK_NODE_HTML_INLINE
                               ? show_as_text(node)
                           : type == CMARK_NODE_TEXT ? node
                                                     : NULL;
        if (text != NULL && !fill_text(report, text, line, error))
            return FALSE;
    }
    SMEW_EACH_SHOWN (shown, report)
        if (!fill_title(report, shown->block->title, shown->block->line, &shown->title, error))
            return FALSE;
    json_object *front = report->document->front;
    if (smew_json_get(front, "title") == NULL)
        take_heading_as_title(report);
    return fill_title(report, json_object_get_string(smew_json_get(front, "title")), 1,
                      &report->title, error) &&
           fill_title(report, json_object_get_string(smew_json_get(front, "description")), 1,
                      &report->description, error);
}
