/* change.c: a what-if change, and what it made. */
#include "sql-worker/write/jobs.h"

#include "base/text.h"
#include "sql-worker/duckdb/statement.h"
#include "sql-worker/duckdb/watch.h"

/* Every table and view. One that replaces another has a new oid. */
#define RELATIONS                                                                                  \
    "(SELECT table_oid AS oid, database_name, schema_name, table_name, temporary "                 \
    "FROM duckdb_tables() UNION ALL SELECT view_oid, database_name, schema_name, view_name, "      \
    "temporary FROM duckdb_views() WHERE NOT internal)"

static gboolean report_created(SmewDb db, json_object *oids_before, SmewChanged *reply,
                               GError **error)
{
    g_autoptr(json_object) rows =
        smew_db_select(db, error, "FROM " RELATIONS " WHERE NOT list_contains(%s, oid)",
                       smew_json_print(oids_before));
    json_object *row = smew_json_at(rows, 0);
    if (row == NULL)
        return rows != NULL;
    g_autofree char *database = smew_sql_name(smew_json_text_at(row, 1));
    g_autofree char *schema = smew_sql_name(smew_json_text_at(row, 2));
    g_autofree char *name = smew_sql_name(smew_json_text_at(row, 3));
    g_autofree char *select = g_strdup_printf("FROM %s.%s.%s", database, schema, name);
    /* The rows are read on another connection, which sees nothing temporary of this one. */
    gboolean is_temporary = json_object_get_boolean(smew_json_at(row, 4));
    reply->created = g_strdup(smew_json_text_at(row, 3));
    reply->select = g_strdup(is_temporary ? "FROM \"what-if\"" : select);
    return !is_temporary || smew_db_run(db, error, "CREATE TABLE \"what-if\" AS %s", select);
}

gboolean smew_change_job(const SmewSql *job, SmewChanged *reply, GError **error)
{
    g_auto(SmewDb) db = smew_db_connect();
    g_autoptr(SmewWatch) watch G_GNUC_UNUSED = smew_watch_new(db);
    g_autoptr(json_object) before = smew_db_select(db, error, "SELECT list(oid) FROM " RELATIONS);
    gint64 affected = before ? smew_statement_change(db, job->sql, error) : -1;
    if (affected < 0)
        return FALSE;

    reply->affected = affected;
    return report_created(db, smew_json_at(smew_json_at(before, 0), 0), reply, error);
}
