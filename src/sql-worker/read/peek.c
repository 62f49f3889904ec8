#include "sql-worker/read/peek.h"

#include "sql-worker/read/grid/saved.h"

static gboolean has_cells(const char *kind)
{
    static const char *const others[] = {"parquet", "delta",  "json", "jsonl",
                                         "sqlite",  "duckdb", NULL};
    return !g_strv_contains(others, kind);
}

json_object *smew_peek(const SmewInput *input, SmewDb db, gint64 offset, gint64 limit,
                       GError **error)
{
    const SmewReader *reader = smew_reader_for(input->kind, error);
    if (reader == NULL)
        return NULL;
    if (!has_cells(input->kind))
        return smew_fail_null(error, SMEW_ERROR_INPUT,
                              "%s has no layout to look at: each of its rows is a record. Query "
                              "it instead.",
                              input->files[0].label);
    SmewInput first = *input;
    first.file_count = 1;
    first.merged = FALSE;
    g_autoptr(json_object) facts = json_object_new_object();
    g_autoptr(json_object) page = json_object_new_object();
    SmewPeek peek = {CLAMP(offset, 0, G_MAXUINT32), CLAMP(limit, 1, G_MAXINT32), page};
    first.peek = &peek;
    SmewLoad load = {&first, db, first.files->label, .facts = facts};
    return reader->load(&load, error) ? g_steal_pointer(&page) : NULL;
}
