/* JSON and JSON Lines.
 *
 *   bytes -> UTF-8 -> the outline: where the rows lie -> their shape, learnt from the first ones
 *         -> the grid's census, in parallel, which checks every other row against that shape
 *
 * If a row surprises it, the shape is learnt from all the rows and the census is taken again. Lists
 * and objects pass through the grid as text, and the engine opens those that a query reads. */
#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/grid/text.h"
#include "sql-worker/read/held.h"
#include "sql-worker/read/json/outline.h"
#include "sql-worker/read/json/records.h"
#include "sql-worker/read/parts.h"
#include "sql-worker/read/text/decode.h"
#include "sql-worker/read/text/grown.h"

enum { HEAD_BYTES = 3 << 20, KEYS_NAMED = 8, SHOWN_BYTES = 24 };

static const SmewTypeKey as_text = {.names = "text", .sense = SMEW_SENSE_WORDS};
static const SmewTypeKey as_numbers = {
    .names = "number", .type = SMEW_TYPE_DOUBLE, .by_values = TRUE, .ways = SMEW_WAY_POINT};

typedef struct {
    const SmewInput *input;
    const SmewInputFile *file;
    SmewJsonColumns *columns;
    SmewDecoder decoder;
    SmewOutline outline;
    SmewRecords *records; /* the spool keeps it */
} Source;

static void clear_source(gpointer source)
{
    smew_outline_clear(&((Source *)source)->outline);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Source, clear_source)

static gboolean fail_at(const SmewExtent *text, const SmewRecordsFault *fault, GError **error)
{
    if (fault->is_limit)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%c%s.",
                         g_ascii_toupper(*fault->problem), fault->problem + 1);
    gint64 line = 1, column = 1;
    char block[8192];
    for (gint64 at = text->start; at < fault->offset; at += sizeof block) {
        size_t length = MIN((gint64)sizeof block, fault->offset - at);
        if (!smew_extent_read(text, at, block, length, error))
            return FALSE;
        for (size_t i = 0; i < length; i++) {
            line += block[i] == '\n';
            column = block[i] == '\n' ? 1 : column + ((block[i] & 0xC0) != 0x80);
        }
    }
    char shown[SHOWN_BYTES + 1] = {0};
    smew_extent_read(text, fault->offset, shown, MIN(SHOWN_BYTES, text->end - fault->offset), NULL);
    const char *end = NULL;
    g_utf8_validate(shown, (gssize)strcspn(shown, "\r\n"), &end);
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "It is not valid JSON at line %" G_GINT64_FORMAT ", column %" G_GINT64_FORMAT
                     "%s%.*s%s: %s.",
                     line, column, end > shown ? " (`" : "", (int)(end - shown), shown,
                     end > shown ? "`)" : "", fault->problem);
}

static gboolean find_records(Source *source, GError **error)
{
    const SmewInputFile *file = source->file;
    gboolean unwraps = !g_str_equal(file->kind ? file->kind : source->input->kind, "jsonl");
    smew_outline_clear(&source->outline);
    if (!smew_outline_find(&source->decoder.text, unwraps, source->input->part, &source->outline,
                           error))
        return FALSE;
    source->records = smew_records_new(&source->outline.rows, source->columns);
    smew_spool_keep(source->decoder.spool, source->records, smew_records_free);
    return TRUE;
}

/* Learns the rows in the first `bytes`. */
static gboolean learn(Source *source, gint64 bytes, GError **error)
{
    const SmewExtent *rows = &source->outline.rows;
    gint64 until = source->outline.is_open ? rows->end : rows->start + MIN(bytes, rows->end);
    SmewRecordsFault fault;
    g_autoptr(GError) failure = NULL;
    if (smew_records_learn(source->records, until, &fault, &failure)) {
        if (!source->outline.is_open)
            return TRUE;
        fault = (SmewRecordsFault){rows->end, SMEW_JSON_CUT_SHORT, FALSE};
    }
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return FALSE;
    }
    if (fault.problem != NULL)
        return fail_at(&source->decoder.text, &fault, error);
    if (source->decoder.is_known)
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "It is not UTF-8 text.");
    return smew_decode_again(&source->decoder, error) && find_records(source, error) &&
           learn(source, bytes, error);
}

static gboolean open_source(Source *source, const SmewKeys *keys, SmewSpool *spool, gint64 bytes,
                            GError **error)
{
    g_auto(SmewHeld) held = smew_file_hold(source->file, NULL);
    source->decoder = smew_decoder_of(source->file, keys->encoding, spool);
    return (smew_decode_open(&source->decoder, error) && find_records(source, error) &&
            learn(source, bytes, error)) ||
           smew_grid_blame(source->file->label, error);
}

static const GPtrArray *names_of(const Source *source)
{
    return source->records->kind == SMEW_ROWS_OF_LISTS ? source->outline.names
                                                       : source->records->names;
}

/* Arrays with no names beside them are laid out as a sheet's rows are. */
static SmewSection *new_section(const Source *source, const SmewKeys *keys)
{
    SmewDialect dialect = {.separator = ',', .splitter = &source->records->splitter};
    const GPtrArray *names = names_of(source);
    SmewSection *section =
        smew_section_new(source->file, NULL, names ? SMEW_GRID_RECORDS : SMEW_GRID_LOOSE, keys,
                         smew_blocks_of_text(&source->records->text, dialect));
    section->names = names;
    return section;
}

static gboolean is_nested(const SmewJsonShape *shape)
{
    return shape != NULL && (shape->holds == SMEW_HOLDS_LIST || shape->holds == SMEW_HOLDS_OBJECT);
}

static const SmewJsonShape *shape_of(const SmewJsonColumns *columns, const char *name)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(columns->shapes, lower);
}

static void note_outline(const Source *source, const char *table, json_object *notes)
{
    const SmewOutline *outline = &source->outline;
    const GPtrArray *names = source->records->names;
    g_autofree char *keys = smew_text_list(outline->all_keys, KEYS_NAMED);
    guint nested = 0;
    for (guint i = 0; i < names->len; i++)
        nested += is_nested(shape_of(source->columns, names->pdata[i]));
    smew_decode_note(&source->decoder, "it", notes);
    if (outline->all_keys->len > 1 && source->input->part == NULL)
        smew_notes_add(notes, "json_wrapper",
                       "it is one object with several arrays of records (%s), so it is %s%s. Each "
                       "array is a table too, named %s_KEY.",
                       keys, outline->key ? "read as the largest, " : "one row",
                       outline->key ? outline->key : "", table);
    else if (outline->key != NULL && source->input->part == NULL)
        smew_notes_add(notes, "json_wrapper",
                       "the rows are the records in \"%s\". The rest of the object around them is "
                       "left out.",
                       outline->key);
    else if ((outline->is_one || source->records->kind == SMEW_ROWS_OF_VALUES) &&
             nested * 2 > names->len)
        smew_notes_add(notes, "json_no_records",
                       "it holds no array of records, so its lists and objects are single values. "
                       "Open them with unnest(COLUMN).");
    if (outline->lost_last && !source->decoder.is_growing)
        smew_notes_add(notes, "last_row_cut",
                       "left out its last line, which is only part of a record. The file is cut "
                       "short, or is still being written.");
}

/* JSON says which values are strings, so the grid judges only moments and mixed columns. */
static void declare_types(const Source *source, SmewKeys *keys)
{
    const GPtrArray *names = source->records->names;
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *name = g_ascii_strdown(names->pdata[i], -1);
        const SmewTypeKey *key = g_hash_table_lookup(keys->types, name);
        guint holds = shape_of(source->columns, name)->holds;
        gboolean is_text = holds & SMEW_HOLDS_NESTED ||
                           (holds != 0 && (holds & ~(SMEW_HOLDS_TEXT | SMEW_HOLDS_MISSING)) == 0);
        if (key != NULL && key != &as_text && key != &as_numbers)
            continue;
        if (is_text || (holds & ~SMEW_HOLDS_MISSING) == SMEW_HOLDS_WHOLE)
            g_hash_table_insert(keys->types, g_strdup(name),
                                (gpointer)(is_text ? &as_text : &as_numbers));
        else
            g_hash_table_remove(keys->types, name);
    }
}

/* Gives no section, and no error, when a file surprised the census and has been learnt whole. */
static GPtrArray *take_census(GArray *sources, SmewKeys *keys, GError **error)
{
    g_autoptr(GPtrArray) sections =
        g_ptr_array_new_with_free_func((GDestroyNotify)smew_section_free);
    gboolean surprised = FALSE;
    for (guint i = 0; i < sources->len; i++) {
        Source *source = &g_array_index(sources, Source, i);
        declare_types(source, keys);
        SmewSection *section = new_section(source, keys);
        g_ptr_array_add(sections, section);
        g_autoptr(GError) failure = NULL;
        if (smew_section_read(section, &failure) && !source->records->surprised)
            continue;
        if (source->records->learnt < source->records->text.end) {
            surprised = TRUE;
            if (learn(source, G_MAXINT64, error))
                continue;
        } else if (failure != NULL) {
            g_propagate_error(error, g_steal_pointer(&failure));
        } else {
            smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "It changed meanwhile. Ask again.");
        }
        smew_grid_blame(source->file->label, error);
        return NULL;
    }
    if (surprised)
        g_ptr_array_set_size(sections, 0);
    return g_steal_pointer(&sections);
}

/* The select list that opens lists and objects. Owned; NULL when there are none. */
static char *open_nested(const SmewGridTable *table, const SmewJsonColumns *columns)
{
    g_autoptr(GString) casts = g_string_new(NULL);
    for (guint i = 0; i < table->columns->len; i++) {
        const SmewGridColumn *column = table->columns->pdata[i];
        const SmewJsonShape *shape = shape_of(columns, column->name);
        if (column->key != &as_text || !is_nested(shape))
            continue;
        g_autofree char *name = smew_sql_name(column->name),
                        *cast = smew_json_shape_cast(shape, name);
        g_string_append_printf(casts, "%s%s AS %s", casts->len ? ", " : "", cast, name);
        if (smew_json_shape_rounds(shape))
            smew_note_about(smew_notes_add(table->notes, "digits_rounded",
                                           "%s: %s holds fractions of over 17 digits, which are "
                                           "rounded to a DOUBLE.",
                                           table->load->name, column->name),
                            column->name);
    }
    return casts->len > 0 ? g_strdup_printf("* REPLACE (%s)", casts->str) : NULL;
}

static SmewJsonColumns *new_columns(SmewSpool *keeper)
{
    SmewJsonColumns *columns = smew_json_columns_new();
    smew_spool_keep(keeper, columns, smew_json_columns_free);
    return columns;
}

static gboolean load(SmewLoad *load, GError **error)
{
    const SmewInput *input = load->input;
    g_autoptr(SmewGrid) grid = smew_grid_new(load, SMEW_GRID_RECORDS, error);
    if (grid == NULL)
        return FALSE;
    SmewGridTable *table = smew_grid_table(grid);
    SmewJsonColumns *columns = new_columns(smew_grid_spool(grid));
    g_autoptr(GArray) sources = g_array_sized_new(FALSE, TRUE, sizeof(Source), input->file_count);
    g_array_set_clear_func(g_array_set_size(sources, input->file_count), clear_source);
    for (size_t i = 0; i < input->file_count; i++) {
        Source *source = &g_array_index(sources, Source, i);
        *source = (Source){input, &input->files[i], .columns = columns};
        if (!open_source(source, &table->keys, smew_grid_spool(grid),
                         input->peek ? G_MAXINT64 : HEAD_BYTES, error))
            return FALSE;
    }
    g_autoptr(GPtrArray) sections = NULL;
    do {
        g_clear_pointer(&sections, g_ptr_array_unref);
        if ((sections = take_census(sources, &table->keys, error)) == NULL)
            return FALSE;
    } while (sections->len == 0);
    for (guint i = 0; i < sources->len; i++) {
        const Source *source = &g_array_index(sources, Source, i);
        SmewSection *section = g_steal_pointer(&sections->pdata[i]);
        source->records->is_checked = TRUE;
        note_outline(source, load->name, section->notes);
        smew_grown_mark(load, &source->outline.lines);
        smew_grid_add_section(grid, section);
    }
    if (!smew_grid_settle(grid, error))
        return FALSE;
    g_autofree char *select = open_nested(table, columns);
    table->select = select;
    return smew_grid_write(grid, error);
}

static json_object *inspect(const SmewInput *input, G_GNUC_UNUSED SmewDb db, GError **error)
{
    g_autoptr(SmewSpool) spool = smew_spool_new();
    g_auto(SmewKeys) keys = {0};
    g_auto(Source) source = {input, input->files, .columns = new_columns(spool)};
    if (!smew_keys_read(input->options, &keys, error) ||
        !open_source(&source, &keys, spool, HEAD_BYTES, error))
        return NULL;
    smew_keys_drop_range(&keys);
    g_autoptr(SmewSection) section = new_section(&source, &keys);
    if (!smew_section_read_header(section, error)) {
        smew_grid_blame(input->files->label, error);
        return NULL;
    }
    json_object *reply = smew_section_inspection(section, NULL);
    json_object *parts = smew_json_set(reply, "parts", json_object_new_array());
    const GPtrArray *arrays = source.outline.all_keys;
    for (guint i = 0; arrays->len > 1 && i < arrays->len; i++)
        smew_json_set_text(smew_parts_add(parts, arrays->pdata[i]), "title", arrays->pdata[i]);
    json_object *held = smew_json_set(reply, "main_titles", json_object_new_array());
    for (guint i = 0; i < arrays->len; i++)
        if (source.outline.key == NULL || g_str_equal(source.outline.key, arrays->pdata[i]))
            smew_json_push_text(held, arrays->pdata[i]);
    return reply;
}

const SmewReader smew_reader_json = {"json", inspect, load};
const SmewReader smew_reader_jsonl = {"jsonl", inspect, load};
