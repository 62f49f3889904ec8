#include "sql-worker/write/sqlite_values.h"

#include "base/kinds.h"
#include "base/text.h"
#include <math.h>

/* Conditions on a value `v`. */
#define SPELLS_INTEGER "v::VARCHAR = TRY_CAST(v::VARCHAR AS BIGINT)::VARCHAR"
#define FITS_DOUBLE "TRY_CAST(TRY_CAST(v AS BIGINT)::DOUBLE AS BIGINT) = TRY_CAST(v AS BIGINT)"
#define SPELLS_NO_NUMBER                                                                           \
    "NOT regexp_full_match(v::VARCHAR, "                                                           \
    "'[\\s\\v]*[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?[\\s\\v]*')"

typedef enum { KEEPS_ALL, MAKES_TEXT, MAKES_REAL, MAKES_NUMBER } Affinity;

static gboolean always(const SmewStore *store, json_object *column, const char *condition)
{
    g_autofree char *value = smew_sql_name(smew_json_text_at(column, 0));
    g_autoptr(json_object) others = smew_db_select(
        store->db, NULL,
        "SELECT 1 FROM (SELECT %s AS v FROM " SMEW_STAGED_ROWS ") WHERE v IS NOT NULL AND (%s) IS "
        "NOT TRUE LIMIT 1",
        value, condition);
    return others != NULL && smew_json_length(others) == 0;
}

/* Numbers that 64 bits would change are kept as text, and so are all the others of their column. */
SmewStorage smew_storage_of(const SmewStore *store, json_object *column)
{
    const char *type = smew_json_text_at(column, 1);
    if (smew_type_is(type, SMEW_IS_INTEGER))
        return always(store, column, "TRY_CAST(v AS BIGINT) IS NOT NULL") ? SMEW_STORED_INTEGER
                                                                          : SMEW_STORED_TEXT;
    if (smew_type_is(type, SMEW_IS_DECIMAL)) {
        g_autofree char *same =
            g_strdup_printf("TRY_CAST(v::VARCHAR::DOUBLE::VARCHAR AS %s) = v", type);
        return always(store, column, same) ? SMEW_STORED_REAL : SMEW_STORED_TEXT;
    }
    return smew_type_is(type, SMEW_IS_REAL)    ? SMEW_STORED_REAL
           : smew_type_is(type, SMEW_IS_BOOL)  ? SMEW_STORED_BOOLEAN
           : smew_type_is(type, SMEW_IS_BLOB)  ? SMEW_STORED_BLOB
           : smew_type_is(type, SMEW_IS_DAY)   ? SMEW_STORED_DATE
           : smew_type_is(type, SMEW_IS_DATED) ? SMEW_STORED_TIMESTAMP
                                               : SMEW_STORED_TEXT;
}

const char *smew_storage_name(SmewStorage storage)
{
    static const char *const names[] = {"TEXT", "INTEGER", "REAL",     "BOOLEAN",
                                        "BLOB", "DATE",    "TIMESTAMP"};
    return names[storage];
}

static gboolean has(const char *declared, const char *words)
{
    return g_regex_match_simple(words, declared, G_REGEX_RAW, 0);
}

/* The rules of "Datatypes In SQLite", in their order. */
static Affinity affinity_of(const char *declared)
{
    return has(declared, "INT")              ? MAKES_NUMBER
           : has(declared, "CHAR|CLOB|TEXT") ? MAKES_TEXT
           : has(declared, "BLOB|^$")        ? KEEPS_ALL
           : has(declared, "REAL|FLOA|DOUB") ? MAKES_REAL
                                             : MAKES_NUMBER;
}

gboolean smew_storage_fits(const SmewStore *store, json_object *column, const char *declared,
                           SmewStorage *storage)
{
    Affinity affinity = affinity_of(declared);
    if (affinity == MAKES_TEXT && *storage == SMEW_STORED_REAL)
        *storage = SMEW_STORED_TEXT; /* SQLite would spell it with 15 digits */
    if (affinity == KEEPS_ALL || affinity == MAKES_TEXT || *storage == SMEW_STORED_REAL ||
        *storage == SMEW_STORED_BOOLEAN)
        return TRUE;
    if (*storage == SMEW_STORED_INTEGER)
        return affinity != MAKES_REAL || always(store, column, FITS_DOUBLE);
    /* Text that spells a number becomes that number. Any other stays, which suits a column of
     * dates, and is a mistake in one of numbers. */
    if (!has(declared, "INT|REAL|FLOA|DOUB|NUM|DEC"))
        return *storage == SMEW_STORED_BLOB ||
               always(store, column, SPELLS_NO_NUMBER " OR " SPELLS_INTEGER);
    return always(store, column,
                  affinity == MAKES_REAL ? SPELLS_INTEGER " AND " FITS_DOUBLE : SPELLS_INTEGER);
}

int smew_storage_bind(sqlite3_stmt *insert, int place, SmewStorage storage, GString *text)
{
    double real = storage == SMEW_STORED_REAL ? g_ascii_strtod(text->str, NULL) : NAN;
    if (!isnan(real)) /* SQLite would store NaN as NULL, so it stays text */
        return sqlite3_bind_double(insert, place, real);
    if (storage == SMEW_STORED_INTEGER)
        return sqlite3_bind_int64(insert, place, g_ascii_strtoll(text->str, NULL, 10));
    if (storage == SMEW_STORED_BOOLEAN)
        return sqlite3_bind_int(insert, place, text->str[0] == 't');
    /* As SQLite's own functions spell it, so that the two compare. */
    if (storage == SMEW_STORED_TIMESTAMP)
        g_strdelimit(text->str, "T", ' ');
    if (storage != SMEW_STORED_BLOB)
        return sqlite3_bind_text64(insert, place, text->str, text->len, SQLITE_TRANSIENT,
                                   SQLITE_UTF8);
    gsize length = 0;
    if (text->len > 0)
        g_base64_decode_inplace(text->str, &length);
    return sqlite3_bind_blob64(insert, place, text->str, length, SQLITE_TRANSIENT);
}
