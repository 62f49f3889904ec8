/* DuckDB files, attached read-only under a name that the gate refuses. Only base tables are
 * offered: a stored view or macro is SQL that no gate has seen. So is a generated column, which is
 * why its expression goes through the gate here. */
#include "base/notes.h"
#include "base/text.h"
#include "os/files.h"
#include "sql-worker/gate/gate.h"
#include "sql-worker/read/databases/database.h"
#include "sql-worker/read/engine_read.h"
#include "sql-worker/read/parts.h"
#include <fcntl.h>
#include <sys/stat.h>

enum { MAX_LISTED = 10 };

typedef struct {
    SmewDb db;
    const SmewInputFile *file;
    char *catalog;
    gboolean detach; /* at the end; never what an earlier view needs */
    char *table;     /* the chosen one, qualified and quoted */
    char *filter;    /* picks its rows out of duckdb_columns() and the like */
} Attached;

static void clear_attached(Attached *attached)
{
    if (attached->detach)
        smew_db_run(attached->db, NULL, "DETACH %s", attached->catalog);
    /* The engine's lock would keep the file's owner from writing for as long as this worker rests.
     * The host notices a changed file before each query. */
    fcntl(attached->file->fd, F_SETLK, &(struct flock){.l_type = F_UNLCK});
    g_free(attached->catalog);
    g_free(attached->table);
    g_free(attached->filter);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attached, clear_attached)

/* Turns the engine's failure into one that names the file. */
static gboolean fail(const SmewInputFile *file, const GError *failure, GError **error)
{
    g_autofree char *cause = g_strndup(failure->message, strcspn(failure->message, "\n"));
    if (failure->code == SMEW_ERROR_LOCKED)
        return smew_database_locked(file, error);
    if (failure->code != SMEW_ERROR_QUERY_FAILED && failure->code != SMEW_ERROR_ENGINE_DAMAGED &&
        failure->code != SMEW_ERROR_ENGINE_BROKEN) {
        g_propagate_error(error, g_error_copy(failure));
        return FALSE;
    }
    if (strstr(cause, "encrypted database"))
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s is encrypted with a password. Give smew a plain copy.", file->label);
    if (strstr(cause, "version number") || strstr(cause, "extension"))
        return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                         "%s needs another version or an extension of DuckDB (%s). Export its "
                         "tables as Parquet.",
                         file->label, cause);
    return smew_database_damaged(file, cause, error);
}

static gboolean attach(Attached *attached, GError **error)
{
    struct stat status = {0};
    fstat(attached->file->fd, &status);
    attached->catalog = g_strdup_printf(SMEW_ATTACHED "%ju_%ju", (uintmax_t)status.st_dev,
                                        (uintmax_t)status.st_ino);
    g_autoptr(json_object) known = smew_db_select(
        attached->db, error, "SELECT 1 FROM duckdb_databases() WHERE database_name = '%s'",
        attached->catalog);
    if (known == NULL || smew_json_length(known) > 0)
        return known != NULL;
    /* The engine resolves this path, and so finds NAME.wal. */
    g_autofree char *path = smew_fd_path(attached->file->fd);
    attached->detach = smew_db_run(
        attached->db, error, "ATTACH '%s' AS %s (TYPE duckdb, READ_ONLY)", path, attached->catalog);
    return attached->detach;
}

static json_object *list_parts(Attached *attached, GError **error)
{
    if (!attach(attached, error))
        return NULL;
    g_autoptr(json_object) rows =
        smew_db_select(attached->db, error,
                       "SELECT schema_name, table_name FROM duckdb_tables() WHERE database_name = "
                       "'%s' ORDER BY schema_name <> 'main', schema_name, table_name",
                       attached->catalog);
    json_object *parts = rows ? json_object_new_array() : NULL;
    SMEW_JSON_EACH (row, rows) {
        const char *schema = smew_json_text_at(row, 0), *table = smew_json_text_at(row, 1);
        g_autofree char *qualified = g_strconcat(schema, ".", table, NULL);
        gboolean in_main = strcmp(schema, "main") == 0;
        json_object *part = smew_parts_add(parts, in_main ? table : qualified);
        smew_json_set_text(part, "schema", schema);
        smew_json_set_text(part, "table", table);
    }
    return parts;
}

static void choose(Attached *attached, json_object *part)
{
    const char *schema = smew_json_text(part, "schema"), *table = smew_json_text(part, "table");
    g_autofree char *schema_name = smew_sql_name(schema);
    g_autofree char *table_name = smew_sql_name(table);
    g_autofree char *schema_text = smew_sql_text(schema);
    g_autofree char *table_text = smew_sql_text(table);
    attached->table = g_strjoin(".", attached->catalog, schema_name, table_name, NULL);
    attached->filter =
        g_strdup_printf("database_name = '%s' AND schema_name = %s AND table_name = %s",
                        attached->catalog, schema_text, table_text);
}

/* [[name, expression]]. The catalog shows an expression as it does a default, so a generated column
 * is told by having no storage. An empty table has none at all, and runs no expression either. */
static json_object *list_generated(const Attached *attached, GError **error)
{
    g_autoptr(json_object) any = smew_db_select(
        attached->db, error, "SELECT 1 FROM duckdb_tables() WHERE %s AND sql LIKE '%%GENERATED%%'",
        attached->filter);
    if (smew_json_length(any) == 0)
        return g_steal_pointer(&any);
    g_autofree char *table = smew_sql_text(attached->table);
    return smew_db_select(
        attached->db, error,
        "SELECT column_name, column_default FROM duckdb_columns() WHERE %s "
        "AND column_default IS NOT NULL AND (column_default LIKE 'CAST(%%' OR (SELECT count(*) "
        "FROM %s) > 0) "
        "AND column_name NOT IN (SELECT column_name FROM pragma_storage_info(%s))",
        attached->filter, attached->table, table);
}

static gboolean may_generate(const Attached *attached, json_object *generated)
{
    SMEW_JSON_EACH (column, generated) {
        g_autofree char *sql = g_strconcat("SELECT ", smew_json_text_at(column, 1), NULL);
        if (!smew_gate_is_pure(sql))
            return FALSE;
    }
    /* A stored macro is not on the search path, so a call of one does not bind. */
    return smew_json_length(generated) == 0 ||
           smew_db_run(attached->db, NULL, "FROM %s LIMIT 0", attached->table);
}

/* One generated column may be made of another, so they stay or go together. */
static char *select_of(const Attached *attached, json_object *generated, SmewLoad *load)
{
    if (may_generate(attached, generated))
        return g_strconcat("SELECT * FROM ", attached->table, NULL);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    SMEW_JSON_EACH (column, generated)
        g_ptr_array_add(names, smew_sql_name(smew_json_text_at(column, 0)));
    g_autofree char *listed = smew_text_list(names, MAX_LISTED);
    smew_notes_add(smew_notes_of(load->facts), "columns_left_out",
                   "%s: left out the generated columns (%s), since they call a stored macro or a "
                   "function that queries may not use.",
                   load->name, listed);
    g_ptr_array_add(names, NULL);
    g_autofree char *all = g_strjoinv(", ", (char **)names->pdata);
    return g_strdup_printf("SELECT * EXCLUDE (%s) FROM %s", all, attached->table);
}

/* A foreign key of several columns is left out, since none of them is a key by itself. */
static gboolean read_keys(const Attached *attached, json_object *facts, GError **error)
{
    g_autoptr(json_object) rows =
        smew_db_select(attached->db, error,
                       "SELECT unnest(constraint_column_names), "
                       "if(schema_name = 'main', '', schema_name || '.') || referenced_table, "
                       "referenced_column_names[1] FROM duckdb_constraints() WHERE %s "
                       "AND (constraint_type = 'PRIMARY KEY' OR len(referenced_column_names) = 1)",
                       attached->filter);
    SMEW_JSON_EACH (row, rows) {
        if (smew_json_text_at(row, 1) == NULL)
            smew_database_add_key(facts, smew_json_text_at(row, 0));
        else
            smew_database_add_reference(facts, smew_json_text_at(row, 0), smew_json_text_at(row, 1),
                                        smew_json_text_at(row, 2));
    }
    return rows != NULL;
}

static gboolean load_part(Attached *attached, SmewLoad *load, GError **error)
{
    g_autoptr(json_object) parts = list_parts(attached, error);
    json_object *part = parts ? smew_parts_choose(parts, load->input, attached->file, "base table",
                                                  smew_notes_of(load->facts), error)
                              : NULL;
    if (part == NULL)
        return FALSE;
    choose(attached, part);
    g_autoptr(json_object) generated = list_generated(attached, error);
    if (generated == NULL || !read_keys(attached, load->facts, error))
        return FALSE;
    g_autoptr(GPtrArray) queries = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(queries, select_of(attached, generated, load));
    if (!smew_engine_read_create(load, queries, load->copy, error))
        return FALSE;
    attached->detach &= load->copy;
    return TRUE;
}

gboolean smew_duckdb_load(SmewLoad *load, GError **error)
{
    g_auto(Attached) attached = {load->db, .file = load->input->files};
    g_autoptr(GError) failure = NULL;
    json_object_object_del(load->facts, "primary_key");
    json_object_object_del(load->facts, "references");
    return load_part(&attached, load, &failure) || fail(attached.file, failure, error);
}

json_object *smew_duckdb_inspect(const SmewInput *input, SmewDb db, GError **error)
{
    g_auto(Attached) attached = {db, .file = input->files};
    g_autoptr(GError) failure = NULL;
    json_object *parts = list_parts(&attached, &failure);
    if (parts == NULL)
        fail(attached.file, failure, error);
    return smew_parts_inspection(parts);
}
