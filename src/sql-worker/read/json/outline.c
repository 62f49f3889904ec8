#include "sql-worker/read/json/outline.h"

enum { BLOCK_BYTES = 1 << 18, MAX_DEPTH = 100, LONGEST_KEY = 1024, MOST_KEYS = 4000 };
enum { WHOLE_DIGITS = 15, FRACTION_DIGITS = 17 };

/* A key as it is written. Records mostly repeat their order of keys, which spares the look-up. */
typedef struct Spelling {
    SmewOutlineKey *key;
    struct Spelling *next;
    char text[];
} Spelling;

typedef struct {
    SmewOutline *outline;
    gint64 at;
    int depth, arrays; /* open brackets, and those of them that are square */
    gboolean in_string, escaped;
    int bytes_owed;        /* by the current UTF-8 character */
    gboolean may_be_key;   /* the current string, outside every record's lists */
    GString *string;       /* the last such one */
    GHashTable *spellings; /* by their text */
    Spelling *spelling;    /* the last key of a record, or NULL */
    char previous;         /* the last byte that was not blank, outside strings */
    gint64 record_start, list_start;
    gboolean in_list;
    int digits, zeros; /* of the current number: significant ones, and zeros after them */
    gboolean in_number, has_point, in_exponent;
} Scan;

static int record_depth(const Scan *scan)
{
    return scan->outline->is_array ? 2 : 1;
}

/* Owned. Python, for one, writes every letter outside ASCII as an escape. */
static char *unescaped(const char *spelled)
{
    g_autofree char *text = g_strdup_printf("[\"%s\"]", spelled);
    g_autoptr(json_object) parsed = smew_json_parse(text, -1, 2, NULL);
    return g_strdup(parsed ? smew_json_text_at(parsed, 0) : spelled);
}

static void see(Scan *scan, guint holds)
{
    if (scan->spelling != NULL)
        scan->spelling->key->holds |= holds;
}

/* Takes a run of plain letters, or else one byte. Gives their count. */
static size_t take_string(Scan *scan, const char *text, size_t length)
{
    size_t count = 0;
    if (!scan->escaped && scan->bytes_owed == 0)
        while (count < length && (signed char)text[count] > '"' && text[count] != '\\')
            count++;
    if (count == 0) {
        guchar byte = text[count++];
        if ((scan->bytes_owed > 0) != ((byte & 0xC0) == 0x80))
            scan->outline->is_utf8 = FALSE;
        scan->bytes_owed = scan->bytes_owed > 0 ? scan->bytes_owed - 1 : g_utf8_skip[byte] - 1;
        scan->in_string = scan->escaped || byte != '"';
        scan->escaped = !scan->escaped && byte == '\\';
    }
    if (scan->in_string && scan->may_be_key)
        g_string_append_len(scan->string, text,
                            (gssize)MIN(count, LONGEST_KEY - scan->string->len));
    return count;
}

static void take_number_byte(Scan *scan, char byte)
{
    scan->in_number = TRUE;
    scan->has_point |= byte == '.';
    scan->in_exponent |= byte == 'e' || byte == 'E';
    if (scan->in_exponent || !g_ascii_isdigit(byte))
        return;
    if (byte == '0') {
        scan->zeros += scan->digits > 0 && scan->zeros < G_MAXINT16;
    } else {
        scan->digits = MIN(scan->digits + scan->zeros + 1, G_MAXINT16);
        scan->zeros = 0;
    }
}

static void end_number(Scan *scan)
{
    gboolean is_whole = !scan->has_point && !scan->in_exponent;
    see(scan, is_whole ? SMEW_HOLDS_WHOLE : SMEW_HOLDS_FRACTION);
    if (is_whole ? scan->digits + scan->zeros > WHOLE_DIGITS : scan->digits > FRACTION_DIGITS) {
        see(scan, is_whole ? SMEW_HOLDS_LONG_WHOLE : SMEW_HOLDS_LONG_FRACTION);
        scan->outline->has_long_number = TRUE;
    }
    scan->digits = scan->zeros = 0;
    scan->in_number = scan->has_point = scan->in_exponent = FALSE;
}

static void open_bracket(Scan *scan, char byte)
{
    SmewOutline *outline = scan->outline;
    if (scan->depth == 0 && outline->values++ == 0)
        outline->is_array = byte == '[';
    if (++scan->depth == record_depth(scan))
        scan->record_start = scan->at;
    if (scan->depth > record_depth(scan))
        see(scan, SMEW_HOLDS_OTHER);
    else if (byte == '[' && (scan->depth > 1 || outline->values > 1))
        outline->is_irregular = TRUE;
    if (byte == '[' && scan->arrays++ == 0)
        scan->list_start = scan->at;
    if (byte == '{' && scan->previous == '[' && scan->arrays == 1 && !scan->in_list &&
        !outline->is_array && outline->values == 1 && outline->list_keys->len < MOST_KEYS) {
        scan->in_list = TRUE;
        g_ptr_array_add(outline->list_keys, unescaped(scan->string->str));
    }
}

static void close_bracket(Scan *scan, char byte)
{
    SmewOutline *outline = scan->outline;
    if (scan->depth == record_depth(scan))
        outline->longest_record = MAX(outline->longest_record, scan->at + 1 - scan->record_start);
    scan->depth -= scan->depth > 0;
    if (byte == ']' && scan->arrays > 0 && --scan->arrays == 0 && scan->in_list) {
        scan->in_list = FALSE;
        outline->list_start = scan->list_start;
        outline->list_end = scan->at + 1;
    }
}

static Spelling *add_spelling(Scan *scan)
{
    SmewOutline *outline = scan->outline;
    const GString *text = scan->string;
    g_autofree char *name = unescaped(text->str);
    outline->is_irregular |= text->len == LONGEST_KEY || strstr(text->str, "\\u0000") != NULL;
    Spelling *spelling = g_malloc0(sizeof *spelling + text->len + 1);
    memcpy(spelling->text, text->str, text->len);
    g_hash_table_insert(scan->spellings, spelling->text, spelling);
    spelling->key = g_hash_table_lookup(outline->by_name, name);
    if (spelling->key == NULL) {
        spelling->key = g_new0(SmewOutlineKey, 1);
        spelling->key->name = g_steal_pointer(&name);
        g_ptr_array_add(outline->keys, spelling->key);
        g_hash_table_insert(outline->by_name, spelling->key->name, spelling->key);
    }
    return spelling;
}

static void take_key(Scan *scan)
{
    Spelling *last = scan->spelling, *spelling = last ? last->next : NULL;
    if (spelling == NULL || strcmp(spelling->text, scan->string->str) != 0)
        spelling = g_hash_table_lookup(scan->spellings, scan->string->str);
    scan->spelling = spelling ? spelling : add_spelling(scan);
    if (last != NULL)
        last->next = scan->spelling;
}

static void start_string(Scan *scan)
{
    scan->in_string = TRUE;
    scan->may_be_key = scan->previous != ':' && scan->arrays <= scan->outline->is_array;
    if (scan->may_be_key)
        g_string_truncate(scan->string, 0);
    if (scan->previous == ':')
        see(scan, SMEW_HOLDS_TEXT);
}

/* Of true, false, null, or the engine's NaN and Infinity in any letter case. */
static void take_letter(Scan *scan, char letter)
{
    if (scan->previous == ':' && (letter == 't' || letter == 'f'))
        see(scan, SMEW_HOLDS_BOOL);
    else if (letter == 'i' || g_ascii_isupper(letter) || (scan->previous == 'n' && letter != 'u'))
        see(scan, SMEW_HOLDS_OTHER);
}

static void take_byte(Scan *scan, char byte)
{
    gboolean is_numeric =
        g_ascii_isdigit(byte) || (scan->in_number && (byte == '.' || byte == 'e' || byte == 'E' ||
                                                      byte == '+' || byte == '-'));
    if (!is_numeric && scan->in_number)
        end_number(scan);
    if (g_ascii_isspace(byte))
        return;
    if (byte == '{' || byte == '[') {
        open_bracket(scan, byte);
    } else if (byte == '}' || byte == ']') {
        close_bracket(scan, byte);
    } else if (byte != ',') {
        scan->outline->is_irregular |= scan->depth < record_depth(scan);
        if (is_numeric)
            take_number_byte(scan, byte);
        else if (byte == '"')
            start_string(scan);
        else if (byte != ':')
            take_letter(scan, byte);
        else if (scan->depth == record_depth(scan))
            take_key(scan);
    }
    scan->previous = byte;
}

static void take_block(Scan *scan, const char *block, size_t length)
{
    for (size_t i = 0; i < length && scan->depth <= MAX_DEPTH;) {
        size_t count = 1;
        if (scan->in_string)
            count = take_string(scan, block + i, length - i);
        else
            take_byte(scan, block[i]);
        i += count;
        scan->at += (gint64)count;
    }
}

static void free_key(gpointer data)
{
    g_free(((SmewOutlineKey *)data)->name);
    g_free(data);
}

gboolean smew_outline_scan(const SmewExtent *text, SmewOutline *outline, GError **error)
{
    *outline = (SmewOutline){.is_utf8 = TRUE,
                             .list_keys = g_ptr_array_new_with_free_func(g_free),
                             .keys = g_ptr_array_new_with_free_func(free_key),
                             .by_name = g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GString) string = g_string_new(NULL);
    g_autoptr(GHashTable) spellings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autofree char *block = g_malloc(BLOCK_BYTES);
    Scan scan = {.outline = outline, .at = text->start, .string = string, .spellings = spellings};
    while (scan.at < text->end) {
        size_t length = MIN(BLOCK_BYTES, text->end - scan.at);
        if (!smew_extent_read(text, scan.at, block, length, error))
            return FALSE;
        take_block(&scan, block, length);
        if (scan.depth > MAX_DEPTH)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "it is nested more than %d deep, which is the limit.", MAX_DEPTH);
        if (g_hash_table_size(spellings) > MOST_KEYS)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                             "its records have more than %d different keys, which is the limit for "
                             "columns. If the keys are ids, save it as an array of records.",
                             MOST_KEYS);
    }
    return TRUE;
}

void smew_outline_clear(SmewOutline *outline)
{
    g_clear_pointer(&outline->list_keys, g_ptr_array_unref);
    g_clear_pointer(&outline->by_name, g_hash_table_unref);
    g_clear_pointer(&outline->keys, g_ptr_array_unref);
}

guint smew_outline_holds(const SmewOutline *outline, const char *name)
{
    const SmewOutlineKey *key = g_hash_table_lookup(outline->by_name, name);
    return key ? key->holds : 0;
}
