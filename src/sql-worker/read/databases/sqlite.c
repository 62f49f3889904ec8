/* SQLite's tables and views. A type there belongs to each value, not to the column, so the rows go
 * through the grid. A view runs inside SQLite, which can reach nothing but this database. */
#include "base/notes.h"
#include "base/text.h"
#include "sql-worker/read/databases/database.h"
#include "sql-worker/read/databases/sqlite_file.h"
#include "sql-worker/read/databases/sqlite_reads.h"
#include "sql-worker/read/grid.h"
#include "sql-worker/read/parts.h"
#include "sql-worker/read/utf8.h"

enum { MAX_ATTEMPTS = 5, MAX_VALUE_MB = 32 };

/* Of SmewSqlite. Each stays open after a load, so that its other tables are of the same commit. */
static GPtrArray *being_read;

typedef struct {
    const SmewInputFile *file;
    sqlite3 *handle;
    json_object *part;    /* borrowed; NULL until it is chosen */
    json_object *facts;   /* of this attempt */
    gint64 undecoded;     /* texts that are not UTF-8 */
    GPtrArray *stand_ins; /* the names of the collations that it made up */
} Reader;

static gboolean fail(const Reader *reader, GError **error)
{
    const char *label = reader->file->label, *cause = sqlite3_errmsg(reader->handle);
    switch (sqlite3_errcode(reader->handle)) {
    case SQLITE_NOTADB:
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s is not a SQLite or DuckDB database, or it is damaged, or encrypted "
                         "with a password. Give smew a plain copy.",
                         label);
    case SQLITE_CORRUPT:
        return smew_database_damaged(reader->file, cause, error);
    case SQLITE_FULL:
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s holds half of a write that was cut off, and smew's cache folder has "
                         "no room to undo it. Open the file once in SQLite.",
                         label);
    case SQLITE_NOMEM:
        return smew_fail(error, SMEW_ERROR_QUERY_MEMORY,
                         "Reading %s ran out of memory. Raise memory_mb.", label);
    case SQLITE_TOOBIG:
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s is too large, past a limit: it holds a value of more than %d MB. "
                         "Add a view that leaves its column out.",
                         label, MAX_VALUE_MB);
    default:
        if (reader->part == NULL)
            return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s cannot be read: %s.", label,
                             cause);
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "The %s \"%s\" of %s cannot be read: %s.",
                         smew_json_text(reader->part, "type"), smew_json_text(reader->part, "name"),
                         label, cause);
    }
}

/* ?1 is the name of the chosen part. NULL on failure, which sqlite3_step() takes as one. */
static sqlite3_stmt *prepare(const Reader *reader, const char *sql)
{
    sqlite3_stmt *statement = smew_sqlite_prepare(reader->handle, sql);
    if (sqlite3_bind_parameter_count(statement) > 0)
        sqlite3_bind_text(statement, 1, smew_json_text(reader->part, "name"), -1, SQLITE_STATIC);
    return statement;
}

/* Tables come before views. Shadow tables are the inner storage of a search index. */
static json_object *list_parts(const Reader *reader, GError **error)
{
    g_autoptr(sqlite3_stmt) rows = prepare(
        reader, "SELECT name, type FROM main.sqlite_schema WHERE type IN ('table', 'view') "
                "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' "
                "AND name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow') "
                "ORDER BY type, rowid");
    g_autoptr(json_object) parts = json_object_new_array();
    int status = 0;
    while ((status = sqlite3_step(rows)) == SQLITE_ROW)
        smew_json_set_text(smew_parts_add(parts, smew_sqlite_text(rows, 0)), "type",
                           smew_sqlite_text(rows, 1));
    return status == SQLITE_DONE || fail(reader, error) ? g_steal_pointer(&parts) : NULL;
}

/* A foreign key of several columns is left out, since none of them is a key by itself. */
static void read_keys(const Reader *reader)
{
    g_autoptr(sqlite3_stmt) key =
        prepare(reader, "SELECT name FROM pragma_table_info(?1) WHERE pk > 0 ORDER BY pk");
    while (sqlite3_step(key) == SQLITE_ROW)
        smew_database_add_key(reader->facts, smew_sqlite_text(key, 0));
    g_autoptr(sqlite3_stmt) foreign = prepare(
        reader, "SELECT \"from\", \"table\", coalesce(\"to\", "
                "(SELECT name FROM pragma_table_info(k.\"table\") WHERE pk = 1)) "
                "FROM pragma_foreign_key_list(?1) k GROUP BY id HAVING count(*) = 1 ORDER BY -id");
    while (sqlite3_step(foreign) == SQLITE_ROW)
        smew_database_add_reference(reader->facts, smew_sqlite_text(foreign, 0),
                                    smew_sqlite_text(foreign, 1), smew_sqlite_text(foreign, 2));
}

/* SQLite's own rules of affinity, and then the names that people use for dates. */
static SmewCellKind kind_declared(const char *type)
{
    static const struct {
        const char *word;
        SmewCellKind kind;
    } rules[] = {
        {"INT", SMEW_CELL_INTEGER},         {"CHAR", SMEW_CELL_TEXT},
        {"CLOB", SMEW_CELL_TEXT},           {"TEXT", SMEW_CELL_TEXT},
        {"BLOB", SMEW_CELL_BLOB},           {"REAL", SMEW_CELL_NUMBER},
        {"FLOA", SMEW_CELL_NUMBER},         {"DOUB", SMEW_CELL_NUMBER},
        {"NUM", SMEW_CELL_NUMBER},          {"DEC", SMEW_CELL_NUMBER},
        {"BOOL", SMEW_CELL_INTEGER},        {"DATETIME", SMEW_CELL_TIMESTAMP},
        {"TIMESTAMP", SMEW_CELL_TIMESTAMP}, {"DATE", SMEW_CELL_DATE},
        {"TIME", SMEW_CELL_TIME},
    };
    g_autofree char *upper = g_ascii_strup(type ? type : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++)
        if (strstr(upper, rules[i].word) != NULL)
            return rules[i].kind;
    return SMEW_CELL_TEXT;
}

static SmewCell cell_of_value(Reader *reader, sqlite3_value *value)
{
    int type = sqlite3_value_type(value);
    if (type == SQLITE_NULL)
        return (SmewCell){.kind = SMEW_CELL_EMPTY};
    if (type == SQLITE_INTEGER)
        return (SmewCell){SMEW_CELL_INTEGER, .whole = sqlite3_value_int64(value)};
    if (type == SQLITE_FLOAT)
        return (SmewCell){SMEW_CELL_NUMBER, .real = sqlite3_value_double(value)};
    const char *bytes = type == SQLITE_TEXT ? (const char *)sqlite3_value_text(value)
                                            : (const char *)sqlite3_value_blob(value);
    SmewCell cell = {SMEW_CELL_BLOB, sqlite3_value_bytes(value), .text = bytes ? bytes : ""};
    if (type == SQLITE_TEXT && smew_is_utf8(cell.text, cell.length))
        cell.kind = SMEW_CELL_TEXT;
    else
        reader->undecoded += type == SQLITE_TEXT;
    return cell;
}

static gboolean put_header(sqlite3_stmt *rows, SmewCell *cells, SmewGrid *grid, GError **error)
{
    int width = sqlite3_column_count(rows);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int i = 0; i < width; i++) {
        char *name = g_utf8_make_valid(sqlite3_column_name(rows, i), -1);
        g_ptr_array_add(names, name);
        cells[i] = (SmewCell){SMEW_CELL_TEXT, strlen(name), .text = name};
        smew_grid_declare(grid, i, kind_declared(sqlite3_column_decltype(rows, i)));
    }
    return smew_grid_row(grid, 1, cells, width, error);
}

static int compare_bytes(G_GNUC_UNUSED void *data, int a_length, const void *a, int b_length,
                         const void *b)
{
    int order = memcmp(a, b, MIN(a_length, b_length));
    return order != 0 ? order : a_length - b_length;
}

static void stand_in_collation(void *reader, sqlite3 *handle, G_GNUC_UNUSED int encoding,
                               const char *name)
{
    sqlite3_create_collation(handle, name, SQLITE_UTF8, NULL, compare_bytes);
    g_ptr_array_add(((Reader *)reader)->stand_ins, g_strdup(name));
}

static void remove_stand_ins(const Reader *reader)
{
    sqlite3_collation_needed(reader->handle, NULL, NULL);
    for (guint i = 0; i < reader->stand_ins->len; i++)
        sqlite3_create_collation(reader->handle, reader->stand_ins->pdata[i], SQLITE_UTF8, NULL,
                                 NULL);
}

static gboolean is_understood(const Reader *reader, GError **error)
{
    g_autoptr(sqlite3_stmt) known = prepare(reader, "SELECT 1 FROM pragma_table_list(?1)");
    return sqlite3_step(known) != SQLITE_DONE ||
           smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "The %s \"%s\" of %s is defined in SQL that SQLite %s cannot parse, perhaps "
                     "that of a later version. The rest of the file can be read.",
                     smew_json_text(reader->part, "type"), smew_json_text(reader->part, "name"),
                     reader->file->label, sqlite3_libversion());
}

static gboolean read_rows(Reader *reader, SmewGrid *grid, GError **error)
{
    /* Applications bring their own collations. Any will do for a scan, but not for a view. */
    gboolean is_table = smew_json_is(reader->part, "type", "table");
    if (!is_understood(reader, error))
        return FALSE;
    sqlite3_collation_needed(reader->handle, reader, is_table ? stand_in_collation : NULL);
    sqlite3_limit(reader->handle, SQLITE_LIMIT_LENGTH, MAX_VALUE_MB << 20);
    g_autofree char *name = smew_sql_name(smew_json_text(reader->part, "name"));
    g_autofree char *sql =
        g_strconcat("SELECT * FROM main.", name, is_table ? " NOT INDEXED" : "", NULL);
    g_autoptr(sqlite3_stmt) rows = prepare(reader, sql);
    if (rows == NULL)
        return fail(reader, error);

    int width = sqlite3_column_count(rows), status = 0;
    g_autofree SmewCell *cells = g_new(SmewCell, width);
    smew_grid_begin(grid, reader->file, NULL);
    if (!put_header(rows, cells, grid, error))
        return FALSE;
    for (gint64 row = 2; (status = sqlite3_step(rows)) == SQLITE_ROW; row++) {
        for (int i = 0; i < width; i++)
            cells[i] = cell_of_value(reader, sqlite3_column_value(rows, i));
        if (!smew_grid_row(grid, row, cells, width, error))
            return FALSE;
    }
    return status == SQLITE_DONE || fail(reader, error);
}

static void write_notes(const Reader *reader, const SmewSqlite *sqlite, const char *name)
{
    json_object *notes = smew_notes_of(reader->facts);
    if (reader->undecoded > 0)
        smew_notes_add(notes, "encoding",
                       "%s: %" G_GINT64_FORMAT " of its texts are not UTF-8, so their columns "
                       "were kept as bytes (BLOB).",
                       name, reader->undecoded);
    if (smew_sqlite_was_rolled_back(sqlite))
        smew_notes_add(notes, "unfinished_write",
                       "%s: a write to %s was cut off, so it was read as of its last commit. Keep "
                       "the -journal file with it.",
                       name, reader->file->label);
}

/* Everything that touches the file. The caller owns the grid, which is not yet finished. */
static SmewGrid *read_part(const SmewSqlite *sqlite, SmewLoad *load, json_object *facts,
                           GError **error)
{
    g_autoptr(GPtrArray) stand_ins = g_ptr_array_new_with_free_func(g_free);
    Reader reader = {load->input->files, smew_sqlite_handle(sqlite), .facts = facts,
                     .stand_ins = stand_ins};
    g_autoptr(json_object) parts = list_parts(&reader, error);
    if (parts != NULL)
        reader.part = smew_parts_choose(parts, load->input, reader.file, "table",
                                        smew_notes_of(facts), error);
    g_autoptr(SmewGrid) grid = reader.part ? smew_grid_new(load, SMEW_GRID_RECORDS, error) : NULL;
    gboolean is_read = grid != NULL && read_rows(&reader, grid, error);
    remove_stand_ins(&reader);
    if (!is_read)
        return NULL;
    read_keys(&reader);
    smew_json_set_bool(facts, "consistent", TRUE);
    write_notes(&reader, sqlite, load->name);
    return g_steal_pointer(&grid);
}

static gboolean finish(SmewGrid *grid, SmewLoad *load, json_object *facts, GError **error)
{
    if (!smew_grid_finish(grid, error))
        return FALSE;
    smew_notes_merge(smew_notes_of(load->facts), smew_notes_of(facts));
    json_object_object_del(facts, "notes");
    json_object_object_foreach (facts, key, value)
        smew_json_set(load->facts, key, json_object_get(value));
    return TRUE;
}

static gboolean fail_overtaken(const SmewInputFile *file, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "%s kept changing while it was read. Try again when its writer is quieter, or "
                     "read a copy made with SQLite's VACUUM INTO.",
                     file->label);
}

static SmewSqlite *find_open(const SmewInputFile *file)
{
    for (guint i = 0; being_read != NULL && i < being_read->len; i++)
        if (smew_sqlite_is_of(being_read->pdata[i], file))
            return being_read->pdata[i];
    return NULL;
}

void smew_databases_rest(void)
{
    g_clear_pointer(&being_read, g_ptr_array_unref);
}

gboolean smew_sqlite_load(SmewLoad *load, GError **error)
{
    const SmewInputFile *file = load->input->files;
    SmewSqlite *earlier = find_open(file);
    if (being_read == NULL)
        being_read = g_ptr_array_new_with_free_func((GDestroyNotify)smew_sqlite_free);
    /* The tables that were read before this one cannot start again here: the host sees to that. */
    for (int attempt = 0; attempt < (earlier ? 1 : MAX_ATTEMPTS); attempt++) {
        SmewSqlite *sqlite = earlier ? earlier : smew_sqlite_open(file, error);
        if (sqlite == NULL)
            return FALSE;
        if (earlier == NULL)
            g_ptr_array_add(being_read, sqlite);
        g_autoptr(json_object) facts = json_object_new_object();
        g_autoptr(SmewGrid) grid = read_part(sqlite, load, facts, error);
        if (!smew_sqlite_overtaken(sqlite))
            return grid != NULL && finish(grid, load, facts, error);
        g_clear_error(error);
        g_ptr_array_remove(being_read, sqlite);
    }
    return fail_overtaken(file, error);
}

json_object *smew_sqlite_inspect(const SmewInput *input, G_GNUC_UNUSED SmewDb db, GError **error)
{
    for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
        g_autoptr(SmewSqlite) sqlite = smew_sqlite_open(input->files, error);
        if (sqlite == NULL)
            return NULL;
        sqlite3 *handle = smew_sqlite_handle(sqlite);
        g_autoptr(json_object) parts = list_parts(&(Reader){input->files, .handle = handle}, error);
        if (parts != NULL)
            smew_sqlite_trace_reads(handle, parts);
        if (!smew_sqlite_overtaken(sqlite))
            return smew_parts_inspection(g_steal_pointer(&parts));
        g_clear_error(error);
    }
    return fail_overtaken(input->files, error), NULL;
}
