#include "sql-worker/read/json/outline.h"

#include "sql-worker/read/grid/blocks.h"
#include "sql-worker/read/json/brackets.h"
#include "sql-worker/read/json/tokens.h"

enum { BLOCK_BYTES = 1 << 18, PEEK_BYTES = 1024, MOST_LISTS = 1000, NAMES_BYTES = 1 << 20 };

/* Leaves out spaces at either end, and commas too if they lie `between_rows`. */
static SmewExtent trim(SmewExtent text, gboolean between_rows)
{
    char edge[PEEK_BYTES];
    for (int side = 0; side < 2; side++) {
        for (gint64 length = 0, blank = 0; blank == length && text.start < text.end;) {
            length = MIN(text.end - text.start, PEEK_BYTES);
            if (!smew_extent_read(&text, side ? text.end - length : text.start, edge, length, NULL))
                return text;
            for (blank = 0; blank < length; blank++) {
                char byte = edge[side ? length - 1 - blank : blank];
                if (!smew_token_is_space(byte) && (byte != ',' || !between_rows))
                    break;
            }
            *(side ? &text.end : &text.start) += side ? -blank : blank;
        }
    }
    return text;
}

static char byte_at(const SmewExtent *text, gint64 offset)
{
    char byte = 0;
    if (offset >= text->start && offset < text->end)
        smew_extent_read(text, offset, &byte, 1, NULL);
    return byte;
}

static SmewExtent stretch(SmewExtent text, gint64 start, gint64 end)
{
    text.start = start;
    text.end = MAX(start, end);
    return text;
}

static SmewExtent inside(SmewExtent value)
{
    return trim(stretch(value, value.start + 1, value.end - 1), TRUE);
}

/* Gives the end of the text's first value, or 0 if that is not within `limit` bytes. Each array
 * that only objects hold goes to `lists`, if given, as an extent. */
static gint64 find_end(const SmewExtent *text, gint64 limit, GArray *lists)
{
    g_autofree char *block = g_malloc0(BLOCK_BYTES + WINDOW_BYTES);
    SmewBrackets state = {0};
    gint64 depth = 0, arrays = 0, list_start = 0;
    for (gint64 at = text->start; at < text->end && at - text->start < limit; at += BLOCK_BYTES) {
        size_t length = MIN(BLOCK_BYTES, text->end - at);
        if (!smew_extent_read(text, at, block, length, NULL))
            return 0;
        for (size_t window = 0; window < length; window += WINDOW_BYTES) {
            for (guint64 rest = smew_brackets_next(&state, block + window, length - window);
                 rest != 0; rest &= rest - 1) {
                gint64 place = (gint64)window + __builtin_ctzll(rest);
                if (block[place] == '[' && arrays++ == 0)
                    list_start = at + place;
                if (block[place] == ']' && --arrays == 0 && lists && lists->len < MOST_LISTS)
                    g_array_append_vals(
                        lists, (SmewExtent[]){stretch(*text, list_start, at + place + 1)}, 1);
                depth += smew_bracket_opens(block[place]) ? 1 : -1;
                if (depth <= 0)
                    return at + place + 1;
            }
        }
    }
    return 0;
}

/* NULL for a long array, or one that is at fault. */
static json_object *parse(SmewExtent list)
{
    size_t length = list.end - list.start;
    g_autofree char *text = length > 0 && length <= NAMES_BYTES ? g_malloc(length) : NULL;
    return text && smew_extent_read(&list, list.start, text, length, NULL)
               ? smew_json_parse(text, (gssize)length, 32, NULL)
               : NULL;
}

static char *key_before(const SmewExtent *text, const SmewExtent *list)
{
    char before[PEEK_BYTES] = {0};
    size_t length = MIN(list->start - text->start, PEEK_BYTES);
    smew_extent_read(text, list->start - (gint64)length, before, length, NULL);
    const char *close = memrchr(before, '"', length), *open = close;
    do
        open = open ? memrchr(before, '"', open - before) : NULL;
    while (open != NULL && open > before && open[-1] == '\\');
    g_autofree char *array = open ? g_strdup_printf("[%.*s]", (int)(close + 1 - open), open) : NULL;
    g_autoptr(json_object) parsed = array ? smew_json_parse(array, -1, 2, NULL) : NULL;
    const char *key = smew_json_text_at(parsed, 0);
    return g_strdup(key && *key ? key : "records");
}

/* From ["a", "b"], or from [{"name": "a"}, {"name": "b"}]. NULL for any other list. */
static GPtrArray *names_in(SmewExtent list, size_t width)
{
    static const char *const keys[] = {"name", "label", "title", "column", "field", "text", "id"};
    g_autoptr(json_object) items = parse(list);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    SMEW_JSON_EACH (item, items) {
        const char *name =
            json_object_is_type(item, json_type_string) ? json_object_get_string(item) : NULL;
        for (size_t i = 0; name == NULL && i < G_N_ELEMENTS(keys); i++)
            name = smew_json_text(item, keys[i]);
        if (name == NULL)
            return NULL;
        g_ptr_array_add(names, *name ? g_strdup(name) : NULL);
    }
    return width > 0 && names->len == width ? g_steal_pointer(&names) : NULL;
}

static GPtrArray *find_names(const SmewExtent *lists, guint count, const SmewExtent *rows)
{
    SmewExtent all = inside(*rows);
    g_autoptr(json_object) first =
        parse(stretch(all, all.start, find_end(&all, NAMES_BYTES, NULL)));
    GPtrArray *names = NULL;
    for (guint i = 0; names == NULL && i < count; i++)
        names = names_in(lists[i], smew_json_length(first));
    return names;
}

static gboolean is_longer(const SmewExtent *list, const SmewExtent *other)
{
    return other == NULL || list->end - list->start > other->end - other->start;
}

static void add_key(SmewOutline *outline, const char *key)
{
    char *unique = g_strdup(key);
    for (int suffix = 2;
         g_ptr_array_find_with_equal_func(outline->all_keys, unique, g_str_equal, NULL); suffix++) {
        g_free(unique);
        unique = g_strdup_printf("%s_%d", key, suffix);
    }
    g_ptr_array_add(outline->all_keys, unique);
}

static void unwrap(const SmewExtent *text, const GArray *lists, const char *wanted,
                   SmewOutline *outline)
{
    const SmewExtent *of_objects = NULL, *of_arrays = NULL, *chosen = NULL;
    for (guint i = 0; i < lists->len; i++) {
        const SmewExtent *list = &g_array_index(lists, SmewExtent, i);
        SmewExtent items = inside(*list), first = inside(items);
        if (byte_at(&items, items.start) == '{') {
            g_autofree char *key = key_before(text, list);
            add_key(outline, key);
            if (g_strcmp0(outline->all_keys->pdata[outline->all_keys->len - 1], wanted) == 0)
                chosen = list;
            of_objects = is_longer(list, of_objects) ? list : of_objects;
        } else if (byte_at(&items, items.start) == '[' &&
                   !smew_bracket_opens(byte_at(&first, first.start))) {
            of_arrays = is_longer(list, of_arrays) ? list : of_arrays;
        }
    }
    if (chosen == NULL && of_arrays != NULL) {
        /* Objects that outweigh the arrays are the data, unless they describe the columns. */
        gboolean is_main = is_longer(of_arrays, of_objects);
        outline->names = is_main ? find_names((SmewExtent *)lists->data, lists->len, of_arrays)
                                 : find_names(of_objects, 1, of_arrays);
        chosen = is_main || outline->names != NULL ? of_arrays : NULL;
        if (chosen != NULL)
            g_ptr_array_set_size(outline->all_keys, 0);
    }
    gboolean fits_a_row = text->end - text->start < (gint64)SMEW_MAX_ROW_MB << 20;
    if (chosen == NULL && (outline->all_keys->len == 1 || !fits_a_row))
        chosen = of_objects;
    outline->is_one = chosen == NULL;
    if (chosen != NULL) {
        outline->key = key_before(text, chosen);
        outline->rows = inside(*chosen);
    }
}

/* A log's writer may be in the middle of a line. */
static void drop_unfinished_line(const SmewExtent *text, SmewOutline *outline)
{
    SmewExtent whole = *text;
    smew_extent_cut_to_lines(&whole);
    SmewExtent last = stretch(*text, whole.end, text->end), before = trim(whole, TRUE);
    outline->lost_last = byte_at(&last, last.start) == '{' &&
                         byte_at(&before, before.end - 1) == '}' &&
                         find_end(&last, G_MAXINT64, NULL) == 0;
    outline->lines = outline->lost_last ? whole : *text;
    if (outline->lost_last)
        outline->rows = before;
}

gboolean smew_outline_find(const SmewExtent *text, gboolean unwraps, const char *wanted,
                           SmewOutline *outline, GError **error)
{
    SmewExtent all = trim(*text, TRUE);
    *outline = (SmewOutline){.rows = all, .all_keys = g_ptr_array_new_with_free_func(g_free)};
    char first = byte_at(&all, all.start);
    if (all.start == all.end)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "It holds no JSON object or array.");
    g_autoptr(GArray) lists = g_array_new(FALSE, FALSE, sizeof(SmewExtent));
    /* An array that does not end soon is taken to be all there is, which spares a pass. */
    gint64 end = !smew_bracket_opens(first) ? 0
                 : first == '{' && unwraps  ? find_end(&all, G_MAXINT64, lists)
                                            : find_end(&all, BLOCK_BYTES, NULL);
    if (first == '[' && (end == 0 || end == all.end)) {
        outline->is_open = byte_at(&all, all.end - 1) != ']' || all.end == all.start + 1 ||
                           (end == 0 && all.end - all.start <= BLOCK_BYTES);
        outline->rows = inside(stretch(all, all.start, all.end + outline->is_open));
    } else if (first == '{' && end == all.end) {
        unwrap(&all, lists, wanted, outline);
    } else if (first == '{' && (end != 0 || !unwraps)) {
        drop_unfinished_line(text, outline);
    }
    return wanted == NULL ||
           g_ptr_array_find_with_equal_func(outline->all_keys, wanted, g_str_equal, NULL) ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNKNOWN, "It has no array of records \"%s\".",
                     wanted);
}

void smew_outline_clear(SmewOutline *outline)
{
    g_clear_pointer(&outline->key, g_free);
    g_clear_pointer(&outline->names, g_ptr_array_unref);
    g_clear_pointer(&outline->all_keys, g_ptr_array_unref);
}
