#include "sql-worker/read/reader.h"

extern const SmewReader smew_reader_csv;
extern const SmewReader smew_reader_tsv;
extern const SmewReader smew_reader_json;
extern const SmewReader smew_reader_jsonl;
extern const SmewReader smew_reader_parquet;
extern const SmewReader smew_reader_delta;
extern const SmewReader smew_reader_xlsx;
extern const SmewReader smew_reader_xls;
extern const SmewReader smew_reader_ods;
extern const SmewReader smew_reader_sqlite;
extern const SmewReader smew_reader_duckdb;
extern const SmewReader smew_reader_zip;

static const SmewReader *const readers[] = {
    &smew_reader_csv,     &smew_reader_tsv,    &smew_reader_json, &smew_reader_jsonl,
    &smew_reader_parquet, &smew_reader_xlsx,   &smew_reader_xls,  &smew_reader_ods,
    &smew_reader_sqlite,  &smew_reader_duckdb, &smew_reader_zip,  &smew_reader_delta,
};

const SmewReader *smew_reader_for(const char *kind, GError **error)
{
    /* The reader of workbooks goes by the content, and so takes a web page too. */
    kind = g_strcmp0(kind, "html") == 0 ? "xls" : kind;
    for (size_t i = 0; i < G_N_ELEMENTS(readers); i++)
        if (g_strcmp0(readers[i]->kind, kind) == 0)
            return readers[i];
    return smew_fail_null(error, SMEW_ERROR_SOURCE_UNREADABLE, "There is no reader for %s files.",
                          kind);
}

json_object *smew_reader_inspection(json_object *columns)
{
    if (columns == NULL)
        return NULL;
    json_object *inspection = json_object_new_object();
    json_object *names = smew_json_set(inspection, "columns", json_object_new_array());
    SMEW_JSON_EACH (column, columns)
        smew_json_push_text(names, smew_json_text(column, "name"));
    json_object_put(columns);
    return inspection;
}
