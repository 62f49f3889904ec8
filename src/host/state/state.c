#include "host/state/state.h"

#include "os/files.h"
#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>

/* A later format raises FORMAT, and adds its row to `records_of`. */
enum { FORMAT = 2, APPLICATION_ID = 0x736d6577, BUSY_MS = 30000, MAX_DEPTH = 1200 };

#define NO_PATH "[]"

/* The records of each format, in the shape of the newest. Sources never were another project's. */
static const char *const records_of[FORMAT + 1] = {
    [1] = "(SELECT '" NO_PATH "' AS project, kind, id, body, updated,"
          " kind <> 'source' AS adoptable, rowid AS rowid FROM records)",
    [2] = "records",
};

struct SmewState {
    char *file;
    char *project; /* a JSON array of its paths, sorted */
    GRecMutex lock;
    sqlite3 *db; /* NULL until there is a file */
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static int by_text(const void *a, const void *b)
{
    return strcmp(json_object_get_string(*(json_object *const *)a),
                  json_object_get_string(*(json_object *const *)b));
}

static char *project_of(const char *const *paths)
{
    g_autoptr(json_object) set = json_object_new_array();
    for (; *paths != NULL; paths++)
        if (!g_strv_contains(paths + 1, *paths))
            smew_json_push(set, json_object_new_string(*paths));
    json_object_array_sort(set, by_text);
    return g_strdup(smew_json_print(set));
}

SmewState *smew_state_new(const char *file, const char *const *paths)
{
    SmewState *state = g_new0(SmewState, 1);
    state->file = g_strdup(file);
    state->project = project_of(paths);
    g_rec_mutex_init(&state->lock);
    return state;
}

void smew_state_free(SmewState *state)
{
    if (state == NULL)
        return;
    sqlite3_close(state->db);
    g_rec_mutex_clear(&state->lock);
    g_free(state->file);
    g_free(state->project);
    g_free(state);
}

static gboolean fail(SmewState *state, GError **error)
{
    return smew_fail(error, SMEW_ERROR_STATE, "The state in %s cannot be used: %s.", state->file,
                     sqlite3_errmsg(state->db));
}

static gboolean run(SmewState *state, const char *sql, GError **error)
{
    return sqlite3_exec(state->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail(state, error);
}

/* Binds `texts`, which ends with NULL and is borrowed until the statement is freed. */
static sqlite3_stmt *prepare(SmewState *state, const char *sql, const char *const *texts)
{
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(state->db, sql, -1, &statement, NULL);
    for (int i = 0; statement != NULL && texts[i] != NULL; i++)
        sqlite3_bind_text(statement, i + 1, texts[i], -1, SQLITE_STATIC);
    return statement;
}

/* A failure leaves no handle, so that the next call tries again. */
static gboolean open_file(SmewState *state, GError **error)
{
    if (sqlite3_open_v2(state->file, &state->db, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK) {
        sqlite3_busy_timeout(state->db, BUSY_MS);
        return TRUE;
    }
    fail(state, error);
    sqlite3_close(g_steal_pointer(&state->db));
    return FALSE;
}

/* The file's format: 0 when there is nothing in it yet, and -1 on failure. */
static int read_format(SmewState *state, GError **error)
{
    if (state->db == NULL && !g_file_test(state->file, G_FILE_TEST_EXISTS))
        return 0;
    if (state->db == NULL && !open_file(state, error))
        return -1;
    g_autoptr(sqlite3_stmt) statement =
        prepare(state, "PRAGMA user_version", (const char *[]){NULL});
    if (statement == NULL || sqlite3_step(statement) != SQLITE_ROW) {
        fail(state, error);
        return -1;
    }
    int format = sqlite3_column_int(statement, 0);
    if (format >= 0 && format <= FORMAT)
        return format;
    smew_fail(error, SMEW_ERROR_STATE,
              "%s was written by a newer smew (format %d; this one reads %d), and is left as it "
              "is. Upgrade smew, or set SMEW_HOME to another folder.",
              state->file, format, FORMAT);
    return -1;
}

static gboolean upgrade(SmewState *state, GError **error)
{
    int format = read_format(state, error);
    if (format < 0 || format == FORMAT)
        return format == FORMAT;
    g_autoptr(GString) sql = g_string_new(
        "CREATE TABLE upgraded (project TEXT NOT NULL, kind TEXT NOT NULL, id TEXT NOT NULL,"
        " body TEXT NOT NULL, updated INTEGER NOT NULL, adoptable INTEGER NOT NULL,"
        " PRIMARY KEY (project, kind, id));");
    if (format > 0)
        g_string_append_printf(sql,
                               "INSERT INTO upgraded SELECT project, kind, id, body, updated,"
                               " adoptable FROM %s ORDER BY rowid; DROP TABLE records;",
                               records_of[format]);
    g_string_append_printf(sql,
                           "ALTER TABLE upgraded RENAME TO records;"
                           "PRAGMA application_id = %d; PRAGMA user_version = %d",
                           APPLICATION_ID, FORMAT);
    return run(state, sql->str, error);
}

/* SQLite would make the file readable by all. */
static gboolean make_file(SmewState *state, GError **error)
{
    if (g_file_test(state->file, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *folder = g_path_get_dirname(state->file);
    g_auto(SmewFd) fd = g_mkdir_with_parents(folder, 0700) != 0
                            ? -1
                            : open(state->file, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return fd >= 0 || smew_fail(error, SMEW_ERROR_STATE, "Nothing can be stored in %s: %s.",
                                state->file, g_strerror(errno));
}

gboolean smew_state_transact(SmewState *state, SmewStateWork work, gpointer data, GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&state->lock);
    if (state->db != NULL && !sqlite3_get_autocommit(state->db))
        return work(state, data, error);
    if (!make_file(state, error) || read_format(state, error) < 0 ||
        !run(state, "BEGIN IMMEDIATE", error))
        return FALSE;
    if (upgrade(state, error) && work(state, data, error) && run(state, "COMMIT", error))
        return TRUE;
    run(state, "ROLLBACK", NULL);
    return FALSE;
}

static json_object *only(json_object *body, const char *const *members)
{
    json_object *kept = json_object_new_object();
    for (; *members; members++)
        if (smew_json_get(body, *members) != NULL)
            smew_json_set(kept, *members, json_object_get(smew_json_get(body, *members)));
    return kept;
}

/* `columns` are an id, a time and a JSON body; `rest` follows the table's name. */
static json_object *select_records(SmewState *state, const char *columns, const char *rest,
                                   const char *const *texts, const char *const *members,
                                   GError **error)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&state->lock);
    int format = read_format(state, error), step = SQLITE_ERROR;
    if (format <= 0)
        return format < 0 ? NULL : json_object_new_array();
    g_autoptr(json_object) records = json_object_new_array();
    g_autofree char *sql =
        g_strjoin(" ", "SELECT", columns, "FROM", records_of[format], rest, NULL);
    g_autoptr(sqlite3_stmt) statement = prepare(state, sql, texts);
    while (statement != NULL && (step = sqlite3_step(statement)) == SQLITE_ROW) {
        const char *id = (const char *)sqlite3_column_text(statement, 0);
        g_autoptr(json_object) body =
            smew_json_parse_own((const char *)sqlite3_column_text(statement, 2), MAX_DEPTH);
        if (body == NULL)
            return smew_fail_null(error, SMEW_ERROR_STATE, "The %s %s in %s is damaged.", texts[0],
                                  id, state->file);
        json_object *record = smew_json_push(records, json_object_new_object());
        smew_json_set(record, "id", json_object_new_string(id)); /* a path need not be UTF-8 */
        smew_json_set_int(record, "updated", sqlite3_column_int64(statement, 1));
        smew_json_set(record, "body", members ? only(body, members) : json_object_get(body));
    }
    return step == SQLITE_DONE || fail(state, error) ? g_steal_pointer(&records) : NULL;
}

json_object *smew_state_get(SmewState *state, const char *kind, const char *id, GError **error)
{
    g_autoptr(json_object) records =
        select_records(state, "id, updated, body", "WHERE kind = ? AND id = ? AND project = ?",
                       (const char *[]){kind, id, state->project, NULL}, NULL, error);
    return json_object_get(smew_json_get(smew_json_at(records, 0), "body"));
}

json_object *smew_state_list(SmewState *state, const char *kind, const char *const *members,
                             GError **error)
{
    /* A replaced row gets a new, highest rowid. */
    return select_records(state, "id, updated, body",
                          "WHERE kind = ? AND project = ? ORDER BY rowid",
                          (const char *[]){kind, state->project, NULL}, members, error);
}

/* `data` is the SQL, then the texts to bind. */
static gboolean change(SmewState *state, gpointer data, GError **error)
{
    const char *const *texts = data;
    g_autoptr(sqlite3_stmt) statement = prepare(state, texts[0], texts + 1);
    return (statement != NULL && sqlite3_step(statement) == SQLITE_DONE) || fail(state, error);
}

gboolean smew_state_put(SmewState *state, const char *kind, const char *id, json_object *body,
                        GError **error)
{
    g_autofree char *now = g_strdup_printf("%ld", g_get_real_time() / 1000);
    const char *sql = "REPLACE INTO records SELECT ?1, ?2, ?3, ?4, ?5, coalesce(max(adoptable), 0)"
                      " FROM records WHERE project = ?1 AND kind = ?2 AND id = ?3";
    const char *texts[] = {sql, state->project, kind, id, smew_json_print(body), now, NULL};
    return smew_state_transact(state, change, texts, error);
}

gboolean smew_state_remove(SmewState *state, const char *kind, const char *id, GError **error)
{
    const char *texts[] = {"DELETE FROM records WHERE project = ? AND kind = ? AND id = ?",
                           state->project, kind, id, NULL};
    return smew_state_transact(state, change, texts, error);
}

json_object *smew_state_adoptable(SmewState *state, GError **error)
{
    g_autoptr(json_object) kinds =
        select_records(state, "kind, 0, json_array(count(*))",
                       "WHERE project = '" NO_PATH "' AND project <> ? AND adoptable"
                       " AND NOT instr(kind || id, '/') GROUP BY kind",
                       (const char *[]){state->project, NULL}, NULL, error);
    json_object *counts = kinds ? json_object_new_object() : NULL;
    SMEW_JSON_EACH (kind, kinds)
        smew_json_set(counts, smew_json_text(kind, "id"),
                      json_object_get(smew_json_at(smew_json_get(kind, "body"), 0)));
    return counts;
}

static gboolean adopt(SmewState *state, G_GNUC_UNUSED gpointer unused, GError **error)
{
    const char *sql =
        "WITH wholes AS (SELECT id FROM records WHERE adoptable)"
        " UPDATE OR IGNORE records SET project = ? WHERE project = '" NO_PATH "' AND (adoptable"
        " OR substr(kind, instr(kind, '/') + 1) IN wholes"
        " OR substr(id, 1, instr(id, '/') - 1) IN wholes)";
    const char *move[] = {sql, state->project, NULL};
    return change(state, move, error) &&
           run(state, "UPDATE records SET adoptable = 0 WHERE adoptable", error);
}

gboolean smew_state_adopt(SmewState *state, GError **error)
{
    return g_str_equal(state->project, NO_PATH) || smew_state_transact(state, adopt, NULL, error);
}
