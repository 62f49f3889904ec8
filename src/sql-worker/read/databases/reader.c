/* The readers of databases. They go by the content, since .db is a usual name for either kind. */
#include "sql-worker/read/databases/database.h"

#include <unistd.h>

static json_object *list_in(json_object *facts, const char *key)
{
    json_object *list = smew_json_get(facts, key);
    return list ? list : smew_json_set(facts, key, json_object_new_array());
}

void smew_database_add_key(json_object *facts, const char *column)
{
    smew_json_push_text(list_in(facts, "primary_key"), column);
}

void smew_database_add_reference(json_object *facts, const char *column, const char *part,
                                 const char *to_column)
{
    json_object *reference = smew_json_push(list_in(facts, "references"), json_object_new_object());
    smew_json_set_text(reference, "column", column);
    smew_json_set_text(reference, "part", part);
    smew_json_set_text(reference, "to_column", to_column);
}

gboolean smew_database_damaged(const SmewInputFile *file, const char *cause, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE, "%s is damaged (%s). Get a new copy.",
                     file->label, cause);
}

gboolean smew_database_locked(const SmewInputFile *file, GError **error)
{
    return smew_fail(error, SMEW_ERROR_SOURCE_UNREADABLE,
                     "%s is locked by a program that has it open for writing. Close that program, "
                     "or read a copy of the file.",
                     file->label);
}

static gboolean is_duckdb(const SmewInputFile *file)
{
    enum { CHECKSUM_BYTES = 8 };
    char mark[4];
    return pread(file->fd, mark, sizeof mark, CHECKSUM_BYTES) == sizeof mark &&
           memcmp(mark, "DUCK", sizeof mark) == 0;
}

static json_object *inspect_database(const SmewInput *input, SmewDb db, GError **error)
{
    return (is_duckdb(input->files) ? smew_duckdb_inspect : smew_sqlite_inspect)(input, db, error);
}

static gboolean load_database(SmewLoad *load, GError **error)
{
    return (is_duckdb(load->input->files) ? smew_duckdb_load : smew_sqlite_load)(load, error);
}

const SmewReader smew_reader_sqlite = {"sqlite", inspect_database, load_database};
const SmewReader smew_reader_duckdb = {"duckdb", inspect_database, load_database};
