#include "report-worker/document.h"

#include "base/number_format.h"
#include "base/text.h"
#include "report-worker/options.h"
#include <cmark-gfm-core-extensions.h>

#define OPTION_MARK "--|"

enum { MAX_BLOCKS = 200 };

static gboolean is_mapping(json_object *options, const char *key, GError **error)
{
    json_object *value = smew_json_get(options, key);
    return value == NULL || json_object_is_type(value, json_type_object) ||
           smew_fail(error, SMEW_ERROR_INPUT, "%s takes names, each with a value.", key);
}

static gboolean add_formats(json_object *formats, json_object *options, GError **error)
{
    json_object *given = smew_json_get(options, "formats");
    if (given == NULL || !is_mapping(options, "formats", error))
        return given == NULL;
    json_object_object_foreach (given, column, value) {
        const char *pattern = json_object_get_string(value);
        if (!smew_number_format_parse(pattern, &(SmewNumberFormat){0}, error))
            return FALSE;
        smew_json_set_text(formats, column, pattern);
    }
    return TRUE;
}

/* Gives the Markdown, with blank lines for the front matter. Owned. */
static char *read_front(SmewDocument *document, const char *text, GError **error)
{
    g_autoptr(GRegex) fenced =
        g_regex_new("\\A---[ \\t]*\\r?\\n(.*?)^(?:---|\\.\\.\\.)[ \\t]*\\r?$",
                    G_REGEX_DOTALL | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(fenced, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    g_autofree char *yaml = end > 0 ? g_match_info_fetch(match, 1) : g_strdup("");
    g_autoptr(json_object) formats = json_object_new_object();
    if ((document->front = smew_options_parse(yaml, 2, error)) == NULL)
        return NULL;
    if (!is_mapping(document->front, "params", error) ||
        !add_formats(formats, document->front, error))
        return g_prefix_error(error, "In the front matter: "), NULL;
    GString *body = g_string_new(NULL);
    for (int i = 0; i < end; i++)
        if (text[i] == '\n')
            g_string_append_c(body, '\n');
    return g_string_free(g_string_append(body, text + end), FALSE);
}

static gboolean take_options(SmewBlock *block, json_object *options, GError **error)
{
    static const char *const keys[] = {"title", "spec", "formats", "shade", NULL};
    json_object_object_foreach (options, key, value) {
        (void)value;
        if (!g_strv_contains(keys, key))
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "There is no option %s. A block takes title, spec, formats and shade.",
                             key);
    }
    json_object *spec = smew_json_get(options, "spec");
    block->title = g_strdup(json_object_get_string(smew_json_get(options, "title")));
    block->spec = spec ? g_strdup(smew_json_print(spec)) : NULL;
    block->is_shaded = smew_json_bool(options, "shade");
    if (spec != NULL && block->shows == SMEW_SHOWS_TABLE)
        block->shows = SMEW_SHOWS_CHART;
    return is_mapping(options, "spec", error) && add_formats(block->formats, options, error);
}

/* The options are comments, so a block is still SQL for any other program. */
static json_object *split_body(SmewBlock *block, const char *body, GError **error)
{
    g_autoptr(GString) yaml = g_string_new(NULL);
    while (g_str_has_prefix(body, OPTION_MARK)) {
        body += strlen(OPTION_MARK);
        body += *body == ' ';
        size_t length = strcspn(body, "\n");
        g_string_append_c(g_string_append_len(yaml, body, (gssize)length), '\n');
        body += length + (body[length] != '\0');
    }
    block->sql = g_strstrip(g_strdup(body));
    return smew_options_parse(yaml->str, block->line + 1, error);
}

/* `words` follow the language: a name, and then chart or hidden. Either may be missing. */
static gboolean take_words(const SmewDocument *document, SmewBlock *block, char **words,
                           GError **error)
{
    guint count = g_strv_length(words);
    for (SmewShows shows = 0; count > 0 && smew_block_showings[shows] != NULL; shows++) {
        if (g_ascii_strcasecmp(words[count - 1], smew_block_showings[shows]) == 0) {
            block->shows = shows;
            count--;
            break;
        }
    }
    block->name =
        count > 0 ? g_strdup(words[0]) : g_strdup_printf("query_%u", document->blocks->len);
    if (count > 1 || !g_regex_match_simple("^[\\pL_][\\pL\\pM\\pN_]{0,59}$", block->name, 0, 0))
        return smew_fail(error, SMEW_ERROR_INPUT,
                         "After sql comes the block's name, of letters, digits and _, and then "
                         "chart, hidden or nothing.");
    for (guint i = 0; i + 1 < document->blocks->len; i++) {
        const SmewBlock *other = &g_array_index(document->blocks, SmewBlock, i);
        if (g_ascii_strcasecmp(other->name, block->name) == 0)
            return smew_fail(error, SMEW_ERROR_INPUT,
                             "The block on line %" G_GINT64_FORMAT " is also named %s.",
                             other->line, block->name);
    }
    return document->blocks->len <= MAX_BLOCKS ||
           smew_fail(error, SMEW_ERROR_INPUT, "A report has at most %d blocks.", MAX_BLOCKS);
}

static gboolean read_block(SmewDocument *document, cmark_node *node, GError **error)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", cmark_node_get_fence_info(node), 0, 0);
    if (words[0] == NULL || g_ascii_strcasecmp(words[0], "sql") != 0)
        return TRUE;
    g_array_set_size(document->blocks, document->blocks->len + 1);
    g_ptr_array_add(document->nodes, node);
    SmewBlock *block = &g_array_index(document->blocks, SmewBlock, document->blocks->len - 1);
    block->line = cmark_node_get_start_line(node);
    block->formats = json_object_new_object();
    add_formats(block->formats, document->front, NULL);
    g_autoptr(json_object) options = split_body(block, cmark_node_get_literal(node), error);
    if (options == NULL)
        return FALSE;
    if (take_words(document, block, words + 1, error) && take_options(block, options, error))
        return TRUE;
    g_prefix_error(error, "Line %" G_GINT64_FORMAT ": ", block->line);
    return FALSE;
}

SmewDocument *smew_document_parse(const char *text, GError **error)
{
    if (!g_utf8_validate(text, -1, NULL))
        return smew_fail_null(error, SMEW_ERROR_INPUT, "A report must be saved as UTF-8.");
    g_autoptr(SmewDocument) document = g_new0(SmewDocument, 1);
    document->blocks = g_array_new(FALSE, TRUE, sizeof(SmewBlock));
    g_array_set_clear_func(document->blocks, SmewBlock_clear);
    document->nodes = g_ptr_array_new();
    g_autofree char *body = read_front(document, text + smew_text_mark(text), error);
    if (body == NULL)
        return NULL;

    cmark_gfm_core_extensions_ensure_registered();
    document->parser =
        cmark_parser_new(CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);
    cmark_parser_attach_syntax_extension(document->parser, cmark_find_syntax_extension("table"));
    cmark_parser_attach_syntax_extension(document->parser,
                                         cmark_find_syntax_extension("strikethrough"));
    cmark_parser_feed(document->parser, body, strlen(body));
    document->root = cmark_parser_finish(document->parser);
    cmark_consolidate_text_nodes(document->root);

    g_autoptr(GPtrArray) nodes = smew_document_nodes(document);
    for (guint i = 0; i < nodes->len; i++)
        if (cmark_node_get_type(nodes->pdata[i]) == CMARK_NODE_CODE_BLOCK &&
            !read_block(document, nodes->pdata[i], error))
            return NULL;
    return g_steal_pointer(&document);
}

void smew_document_free(SmewDocument *document)
{
    if (document == NULL)
        return;
    json_object_put(document->front);
    g_clear_pointer(&document->root, cmark_node_free);
    g_clear_pointer(&document->parser, cmark_parser_free);
    g_clear_pointer(&document->blocks, g_array_unref);
    g_ptr_array_unref(document->nodes);
    g_free(document);
}

GPtrArray *smew_document_nodes(const SmewDocument *document)
{
    GPtrArray *nodes = g_ptr_array_new();
    cmark_iter *each = cmark_iter_new(document->root);
    for (cmark_event_type event; (event = cmark_iter_next(each)) != CMARK_EVENT_DONE;)
        if (event == CMARK_EVENT_ENTER)
            g_ptr_array_add(nodes, cmark_iter_get_node(each));
    cmark_iter_free(each);
    return nodes;
}

cmark_node *smew_node_exchange(cmark_node *old, cmark_node_type type)
{
    cmark_node *node = cmark_node_new(type);
    cmark_node_replace(old, node);
    cmark_node_free(old);
    return node;
}
