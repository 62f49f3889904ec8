#include "sql-worker/write/sqlite_schema.h"

#include "base/text.h"
#include "sql-worker/read/databases/sqlite_file.h"

#define NAMED "COLLATE NOCASE = ?1"
#define KEYS "sqlite_schema s, pragma_foreign_key_list(s.name) k WHERE s.type = 'table'"

static sqlite3_stmt *ask(sqlite3 *target, const char *table, const char *sql)
{
    sqlite3_stmt *statement = smew_sqlite_prepare(target, sql);
    if (statement != NULL)
        sqlite3_bind_text(statement, 1, table, -1, SQLITE_STATIC);
    return statement;
}

static gboolean may_exist(sqlite3 *target, const char *table, const char *sql)
{
    g_autoptr(sqlite3_stmt) rows = ask(target, table, sql);
    return sqlite3_step(rows) != SQLITE_DONE;
}

/* SQLite fills in an INTEGER PRIMARY KEY by itself. ANY in a strict table converts nothing. */
json_object *smew_sqlite_columns(sqlite3 *target, const char *table)
{
    g_autoptr(sqlite3_stmt) rows =
        ask(target, table,
            "SELECT name, iif(upper(type) = 'ANY' AND (SELECT strict FROM pragma_table_list(?1)), "
            "'', upper(type)), dflt_value IS NOT NULL OR (upper(type) = 'INTEGER' AND pk AND "
            "max(pk) OVER () = 1) FROM pragma_table_info(?1)");
    g_autoptr(json_object) columns = json_object_new_array();
    int status = SQLITE_ERROR;
    while (rows != NULL && (status = sqlite3_step(rows)) == SQLITE_ROW) {
        json_object *column = smew_json_push(columns, json_object_new_array());
        smew_json_push_text(column, smew_sqlite_text(rows, 0));
        smew_json_push_text(column, smew_sqlite_text(rows, 1));
        smew_json_push(column, json_object_new_boolean(sqlite3_column_int(rows, 2)));
    }
    return status == SQLITE_DONE ? g_steal_pointer(&columns) : NULL;
}

/* No pragma tells of a CHECK, so the definition is searched, past its quoted names and comments. */
static gboolean declares_rules(const char *definition)
{
    return g_regex_match_simple(
        "(?:\"[^\"]*\"|'[^']*'|`[^`]*`|\\[[^]]*]|--[^\\n]*|/\\*.*?\\*/)(*SKIP)(*FAIL)|"
        "\\b(?:PRIMARY|UNIQUE|CHECK|REFERENCES|NOT|DEFAULT|COLLATE|AS|USING)\\b|\\)\\s*STRICT",
        definition, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0);
}

gboolean smew_sqlite_has_rules(sqlite3 *target, const char *table)
{
    g_autoptr(sqlite3_stmt) rows =
        ask(target, table, "SELECT type <> 'table', sql FROM sqlite_schema WHERE tbl_name " NAMED);
    int status = SQLITE_OK;
    while ((status = sqlite3_step(rows)) == SQLITE_ROW)
        if (sqlite3_column_int(rows, 0) || declares_rules(smew_sqlite_text(rows, 1)))
            return TRUE;
    return status != SQLITE_DONE ||
           may_exist(target, table, "SELECT 1 FROM " KEYS " AND k.\"table\" " NAMED);
}

gboolean smew_sqlite_is_view(sqlite3 *target, const char *table)
{
    return may_exist(target, table,
                     "SELECT 1 FROM sqlite_schema WHERE type = 'view' AND name " NAMED);
}

gint64 smew_sqlite_count_orphans(sqlite3 *target, const char *table)
{
    g_autoptr(sqlite3_stmt) children =
        ask(target, table,
            "SELECT DISTINCT s.name FROM " KEYS " AND (s.name " NAMED " OR k.\"table\" " NAMED ")");
    gint64 count = 0;
    while (sqlite3_step(children) == SQLITE_ROW) {
        g_autoptr(sqlite3_stmt) orphans = ask(target, smew_sqlite_text(children, 0),
                                              "SELECT count(*) FROM pragma_foreign_key_check(?1)");
        if (sqlite3_step(orphans) == SQLITE_ROW)
            count += sqlite3_column_int64(orphans, 0);
    }
    return count;
}

gint64 smew_sqlite_count_broken_views(sqlite3 *target)
{
    g_autoptr(sqlite3_stmt) views =
        smew_sqlite_prepare(target, "SELECT name FROM sqlite_schema WHERE type = 'view'");
    gint64 count = 0;
    while (sqlite3_step(views) == SQLITE_ROW) {
        g_autofree char *name = smew_sql_name(smew_sqlite_text(views, 0));
        g_autofree char *sql = g_strconcat("SELECT * FROM ", name, NULL);
        g_autoptr(sqlite3_stmt) select = smew_sqlite_prepare(target, sql);
        count += select == NULL;
    }
    return count;
}

typedef struct {
    const char *table;
    char *trigger;
} Search;

static int watch_triggers(void *data, int action, const char *table,
                          G_GNUC_UNUSED const char *column, G_GNUC_UNUSED const char *database,
                          const char *trigger)
{
    Search *search = data;
    if ((action == SQLITE_DELETE || action == SQLITE_UPDATE) && trigger != NULL &&
        search->trigger == NULL && g_ascii_strcasecmp(table, search->table) != 0)
        search->trigger = g_utf8_make_valid(trigger, -1);
    return SQLITE_OK;
}

char *smew_sqlite_cascading_trigger(sqlite3 *target, const char *table, const char *sql)
{
    Search search = {table, NULL};
    sqlite3_set_authorizer(target, watch_triggers, &search);
    sqlite3_finalize(smew_sqlite_prepare(target, sql));
    sqlite3_set_authorizer(target, NULL, NULL);
    return search.trigger;
}
