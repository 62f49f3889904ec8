/* reader.c: JSON and JSON Lines. The outline types flat records and the engine the others, and this
 * mends the types that would lose or hide something. */
#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/engine_read.h"
#include "sql-worker/read/json/records.h"
#include "sql-worker/read/json/retype.h"
#include "sql-worker/read/keys.h"

enum { USUAL_RECORD_BYTES = 16 << 20 };
enum { HOLDS_LONG = SMEW_HOLDS_LONG_WHOLE | SMEW_HOLDS_LONG_FRACTION };

typedef struct {
    SmewDb db;
    const SmewInputFile *file;
    const SmewKeys *keys;
    const SmewRecords *records;
    json_object *notes;
    json_object *columns; /* [[name, type]] */
    char *guess;          /* the call of read_json that found those, if one did */
} Reading;

static char *call_reader(const SmewRecords *records, const char *options)
{
    g_autofree char *path = smew_sql_text(records->path);
    gboolean is_array = records->outline.is_array && records->outline.values == 1;
    return g_strdup_printf(
        "read_json(%s, format = '%s', compression = 'uncompressed', "
        "hive_partitioning = false, maximum_object_size = %ld, dateformat = 'iso', "
        "timestampformat = 'iso', %s)",
        path, is_array ? "array" : "unstructured",
        MAX(USUAL_RECORD_BYTES, records->outline.longest_record), options);
}

static gboolean describe(Reading *reading, const char *options, GError **error)
{
    g_free(reading->guess);
    json_object_put(reading->columns);
    reading->guess = call_reader(reading->records, options);
    reading->columns = smew_db_select(reading->db, error, "DESCRIBE FROM %s", reading->guess);
    return reading->columns != NULL;
}

static const char *plain_type(guint holds)
{
    switch (holds & ~HOLDS_LONG) {
    case SMEW_HOLDS_TEXT:
        return "VARCHAR";
    case SMEW_HOLDS_BOOL:
        return "BOOLEAN";
    case SMEW_HOLDS_WHOLE:
        return "BIGINT";
    case SMEW_HOLDS_FRACTION:
    case SMEW_HOLDS_FRACTION | SMEW_HOLDS_WHOLE:
        return "DOUBLE";
    default:
        return "JSON";
    }
}

/* The engine looks at every record on one thread, which takes longer than reading them. This spares
 * it when they hold only plain values, under names that it would keep. Else it gives NULL. */
static json_object *flat_columns(const SmewOutline *outline)
{
    g_autoptr(json_object) columns = json_object_new_array();
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < outline->keys->len; i++) {
        const SmewOutlineKey *key = outline->keys->pdata[i];
        if (key->holds & SMEW_HOLDS_OTHER || *key->name == '\0' ||
            !g_hash_table_add(seen, g_ascii_strdown(key->name, -1)))
            return NULL;
        json_object *column = smew_json_push(columns, json_object_new_array());
        smew_json_push_text(column, key->name);
        smew_json_push_text(column, plain_type(key->holds));
    }
    return outline->keys->len > 0 && !outline->is_irregular ? g_steal_pointer(&columns) : NULL;
}

static gboolean find_columns(Reading *reading, GError **error)
{
    reading->columns = flat_columns(&reading->records->outline);
    if (reading->columns != NULL)
        return TRUE;
    if (!describe(reading, "sample_size = -1", error))
        return FALSE;
    /* The engine takes records with many keys, or sparse ones, for a single map. */
    json_object *first = smew_json_at(reading->columns, 0);
    gboolean is_map = smew_json_length(reading->columns) == 1 &&
                      g_str_equal(smew_json_text_at(first, 0), "json") &&
                      g_str_has_prefix(smew_json_text_at(first, 1), "MAP");
    return !is_map ||
           describe(
               reading,
               "sample_size = -1, map_inference_threshold = -1, field_appearance_threshold = 0",
               error);
}

/* The engine renames an empty key, and one that differs from another only by case. Asked for by its
 * new name, such a column would be all NULL. */
static gboolean names_are_keys(json_object *columns, GHashTable *keys)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SMEW_JSON_EACH (column, columns) {
        const char *name = smew_json_text_at(column, 0), *last = strrchr(name, '_');
        g_autofree char *stem =
            last && g_ascii_isdigit(last[1]) ? g_ascii_strdown(name, last - name) : NULL;
        g_autofree char *unnamed = g_strdup_printf("C%zu", column_index);
        if (!g_hash_table_contains(keys, name) &&
            ((stem != NULL && g_hash_table_contains(seen, stem)) || g_str_equal(name, unnamed) ||
             (g_str_equal(name, "json") && smew_json_length(columns) == 1)))
            return FALSE;
        g_hash_table_add(seen, g_ascii_strdown(name, -1));
    }
    return TRUE;
}

/* Gives JSON as the type of each column that the grid is to judge. */
static void mark_doubt(const Reading *reading, json_object *column)
{
    const char *name = smew_json_text_at(column, 0), *type = smew_json_text_at(column, 1);
    gboolean is_long = smew_outline_holds(&reading->records->outline, name) & SMEW_HOLDS_LONG_WHOLE;
    gboolean is_number = g_str_equal(type, "DOUBLE") || g_str_has_suffix(type, "INT");
    gboolean is_moment = g_str_has_prefix(type, "DATE") || g_str_has_prefix(type, "TIME");
    if ((is_long && is_number) || (is_moment && !g_str_has_suffix(type, "]")) ||
        smew_keys_type(reading->keys, name) != NULL)
        json_object_array_put_idx(column, 1, json_object_new_string("JSON"));
}

static const char *mend_type(const Reading *reading, const char *name, const char *type)
{
    guint holds = smew_outline_holds(&reading->records->outline, name);
    const char *label = reading->file->label;
    if (strstr(type, "DOUBLE") && holds & SMEW_HOLDS_LONG_WHOLE) {
        smew_notes_add(
            reading->notes, "kept_as_text",
            "%s: \"%s\" has whole numbers that a DOUBLE would round, so it is JSON text.", label,
            name);
        return "JSON";
    }
    if (holds & SMEW_HOLDS_LONG_FRACTION)
        smew_notes_add(reading->notes, "digits_rounded",
                       "%s: \"%s\" has fractions of over 17 digits, which are rounded to a DOUBLE.",
                       label, name);
    /* The engine widens any mix of signs. A column with a long number is in doubt by now. */
    if (g_str_equal(type, "HUGEINT"))
        return "BIGINT";
    return g_str_equal(type, "UUID") || g_str_equal(type, "JSON") ? "VARCHAR" : type;
}

/* For columns that cannot be asked for by name, and so keep the engine's types. */
static void note_rounding(const Reading *reading)
{
    const SmewOutline *outline = &reading->records->outline;
    SMEW_JSON_EACH (column, reading->columns) {
        const char *name = smew_json_text_at(column, 0);
        const SmewOutlineKey *key = g_hash_table_lookup(outline->by_name, name);
        gboolean is_long = key ? (key->holds & HOLDS_LONG) != 0 : outline->has_long_number;
        if (is_long && strstr(smew_json_text_at(column, 1), "DOUBLE"))
            smew_notes_add(reading->notes, "digits_rounded",
                           "%s: \"%s\" is a DOUBLE, which rounds its long numbers. Rename the keys "
                           "that are empty or differ only in case, and whole numbers stay exact.",
                           reading->file->label, name);
    }
}

static void note_shape(const Reading *reading)
{
    const SmewOutline *outline = &reading->records->outline;
    size_t count = smew_json_length(reading->columns), nested = 0;
    SMEW_JSON_EACH (column, reading->columns)
        nested += strpbrk(smew_json_text_at(column, 1), "([") != NULL;
    gboolean is_one = outline->values == 1 && !outline->is_array && outline->list_keys->len == 0;
    gboolean is_bare =
        count == 1 && g_str_equal(smew_json_text_at(smew_json_at(reading->columns, 0), 0), "json");
    if ((is_one || is_bare) && nested * 2 > count)
        smew_notes_add(reading->notes, "json_no_records",
                       "%s holds no array of records, so its lists and objects are single values. "
                       "Open them with unnest(COLUMN).",
                       reading->file->label);
}

static char *pinned_call(const Reading *reading)
{
    note_shape(reading);
    gboolean can_pin = names_are_keys(reading->columns, reading->records->outline.by_name);
    if (!can_pin)
        note_rounding(reading);
    SMEW_JSON_EACH (column, reading->columns)
        mark_doubt(reading, column);
    if (!can_pin)
        return g_strdup(reading->guess);
    g_autoptr(GString) options = g_string_new("records = true, columns = {");
    SMEW_JSON_EACH (column, reading->columns) {
        g_autofree char *name = smew_sql_text(smew_json_text_at(column, 0));
        g_autofree char *type = smew_sql_text(
            mend_type(reading, smew_json_text_at(column, 0), smew_json_text_at(column, 1)));
        g_string_append_printf(options, "%s: %s, ", name, type);
    }
    return call_reader(reading->records, g_string_append_c(options, '}')->str);
}

/* Reads one file into `table`, and gives its columns, with the doubtful ones marked. */
static json_object *stage(const SmewLoad *load, const SmewInputFile *file, const char *table,
                          GError **error)
{
    g_auto(SmewKeys) keys = {0};
    json_object *notes = smew_notes_of(load->facts);
    g_autoptr(SmewRecords) records =
        smew_keys_read(load->input->options, &keys, error)
            ? smew_records_find(file, keys.encoding, g_str_equal(load->input->kind, "json"), notes,
                                error)
            : NULL;
    Reading reading = {load->db, file, &keys, records, notes, NULL, NULL};
    g_autofree char *call = records && find_columns(&reading, error) ? pinned_call(&reading) : NULL;
    g_free(reading.guess);
    if (call && smew_db_run(load->db, error, "CREATE TEMP TABLE %s AS FROM %s", table, call))
        return reading.columns;
    json_object_put(reading.columns);
    if (records != NULL && error != NULL) {
        GString *message = g_string_new((*error)->message);
        g_string_replace(message, records->path, file->label, 0);
        g_free((*error)->message);
        (*error)->message = g_string_free(message, FALSE);
    }
    smew_engine_read_blame(file, error);
    return NULL;
}

static json_object *inspect(const SmewInput *input, SmewDb db, GError **error)
{
    g_autoptr(json_object) facts = json_object_new_object();
    const SmewLoad load = {input, db, .facts = facts};
    g_autoptr(json_object) columns = stage(&load, input->files, "smew_records", error);
    return columns ? smew_engine_read_inspect(db, input->files, "FROM smew_records", error) : NULL;
}

static gboolean load(SmewLoad *load, GError **error)
{
    g_autoptr(json_object) files = json_object_new_array();
    for (size_t i = 0; i < load->input->file_count; i++) {
        g_autofree char *table = g_strdup_printf(SMEW_JSON_STAGED, i);
        json_object *columns = stage(load, &load->input->files[i], table, error);
        if (columns == NULL)
            return FALSE;
        smew_json_push(files, columns);
    }
    g_autoptr(GPtrArray) queries = smew_json_retype(load, files, error);
    return queries != NULL && smew_engine_read_copy_typed(load, queries, error);
}

const SmewReader smew_reader_json = {"json", inspect, load};
const SmewReader smew_reader_jsonl = {"jsonl", inspect, load};
